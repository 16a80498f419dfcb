"""Annotated games, and the jobs over many files of them."""

import dataclasses
import io
from pathlib import Path

import plyforge
import pytest
from plyforge import Line, Node

ANNOTATED = """[Event "Club"]
[White "Zoë Lee"]
[Black "Bo"]
[Result "1-0"]

{A study
of two lines} 1. e4! {[%clk 0:03:00] my note} e5 $2 (1... c5 2. Nf3 ({or} 2. c3 d5!? $13) 2... -- 3. d4) {back}
2. Nf3 N ; aside
Nc6 (2... d6 +=) 3. Bb5 {[%eval 0.3] [%clk 0:02:51.5]} {twice} 1-0 {and wins}
"""


def test_a_record_has_its_tree_and_is_written_with_it():
    [record] = plyforge.parse_records("chess", ANNOTATED)
    first, second = record.tree.moves[:2]
    assert (first.move, first.marks, first.clock, record.tree.moves[4].clock) == ("e2e4", ["!"], 180, 171.5)
    assert [node.unplayable for node in second.variations[0].moves] == [False, False, True, True]
    for format in ("pgn", "record"):
        [again] = plyforge.parse_records("chess", plyforge.format_records([record], format))
        assert again.tree == record.tree
        assert again.tags.items() >= record.tags.items()


def test_a_tree_may_be_changed_and_a_bad_one_is_refused():
    [record] = plyforge.parse_records("chess", "1. e4 {a} e5 *")
    record.tree.moves[1].variations.append(Line([Node("c5", marks=["!"])]))
    assert "1. e4 {a} 1... e5 (1... c5!) *" in plyforge.format_records([record], "pgn")
    longer = dataclasses.replace(record, state=record.state.play("g1f3"))
    assert "(1... c5!) 2. Nf3 *" in plyforge.format_records([longer], "pgn")
    record.tree.variations.append(record.tree)
    with pytest.raises(plyforge.InputError, match="nest more than 127"):
        plyforge.format_records([record])


def test_a_format_that_leaves_something_out_warns():
    with pytest.warns(plyforge.PlyforgeWarning, match=r"comments \(1 game\)"):
        assert plyforge.format_records(plyforge.parse_records("othello", "f5 {a} d6"), "transcript") == "f5d6\n"


def test_python_chess_reads_our_pgn_as_it_reads_the_original():
    pgn = pytest.importorskip("chess.pgn")
    Path("a.pgn").write_text(ANNOTATED, encoding="utf-8")
    written = plyforge.find("chess", "a.pgn", to="pgn").text
    original, ours = (pgn.read_game(io.StringIO(text)) for text in (ANNOTATED, written))
    assert not ours.errors
    assert str(ours) == str(original)
    assert "my note" in str(ours)


@pytest.fixture
def club():
    Path("a.txt").write_text("f5d6c3\tAnn Lee\tBo\t40-24\nc4e3f6\tBo\tLee, Ann\t40-24\n")
    Path("b.txt").write_text("f5f6\tCy\tBo\t32-32\n")
    return ["a.txt", Path("b.txt")]


def test_games_are_found_by_position_and_by_name(club):
    found = plyforge.find("othello", club, moves=["f5", "d6"])
    assert [(game.file, game.number, game.ply) for game in found.games] == [("a.txt", 1, 2), ("a.txt", 2, 2)]
    state = plyforge.Game("othello").state("f5f6")
    assert plyforge.find("othello", club, position=state).games[0].players == ["Cy", "Bo"]
    assert plyforge.find("othello", club, name="CY", to="record").text.endswith("f5 f6\n\n")
    with pytest.raises(plyforge.InputError, match="did you mean 'Ann Lee'"):
        plyforge.find("othello", club, name="Anne Lee")
    Path("bad.txt").write_text("f5\nf5f5\n")
    with pytest.warns(plyforge.PlyforgeWarning, match="line 2"):
        assert len(plyforge.find("othello", "bad.txt").games) == 1


def test_the_explorer_has_the_games_and_the_engine_s_values(club):
    first = plyforge.explore("othello", club, moves="f5", depth=2).moves[0]
    assert (first.move, first.games, first.losses, first.name) == ("d6", 2, 2, "Perpendicular")
    assert isinstance(first.engine.score, float)
    assert plyforge.explore("othello", club, moves="f5", name="bo", side="black", depth=1).games == 1


def test_many_files_are_reviewed_and_added_up():
    Path("a.txt").write_text('[Name1 "Ann"]\n[Name2 "Bo"]\nb2 b1 a1 c3 a3 a2 c1\n')
    reviews = plyforge.review_files("tictactoe", ["a.txt", "a.txt"], depth=9, to="record", html="page.html")
    bo = reviews.summary.players[1]
    assert (bo.name, bo.games, bo.blunders, bo.phases.opening.lost, bo.worst[0].position) == (
        "Bo",
        2,
        2,
        2,
        "....x....",
    )
    assert reviews.games[1].review.turning_point == 2
    assert "b1 $??" in reviews.text
    assert Path("page.html").read_text().count("<figure>") == 2
