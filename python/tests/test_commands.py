import dataclasses
import logging
import os
import pickle
import subprocess
import sys
from pathlib import Path

import plyforge
import pytest
from plyforge import Game, InputError, PlyforgeWarning, Record


def assert_same(result, answer):
    """A result has the command's fields and values, but for the times."""
    if dataclasses.is_dataclass(result):
        result = dataclasses.asdict(result)
    if isinstance(result, dict):
        assert answer.keys() - result.keys() <= {"over", "payoffs", "to_move", "line"}
        for key in result.keys() - {"seconds", "think_seconds"}:
            assert_same(result[key], answer.get(key))
    elif isinstance(result, list | tuple):
        for pair in zip(result, answer, strict=True):
            assert_same(*pair)
    else:
        assert result == answer


def test_the_package_installs_the_command():
    script = Path(sys.executable).with_name("plyforge") if os.name != "nt" else "plyforge"
    assert subprocess.check_output([script, "--version"], text=True).split() == ["plyforge", plyforge.__version__]


def test_solve_takes_a_position_a_state_or_moves():
    state = Game("connect4").state("226744515337")
    assert plyforge.solve("connect4", "226744515337").score == 7
    assert plyforge.solve(state, weak=True).score == 1
    assert plyforge.solve("connect4", "2267445153", moves="3 7", no_book=True, threads=1).score == 7


def test_many_positions_are_solved_in_their_order():
    positions = ["xx.oo....", ".........", Game("tictactoe").state(moves="b2 b1")]
    assert [solution.score for solution in plyforge.solve_all("tictactoe", positions)] == [1, 0, 1]
    assert plyforge.solve_all("tictactoe", []) == []
    with pytest.raises(InputError, match="^position 1: "):
        plyforge.solve_all("tictactoe", [".........", "xxx"])
    with pytest.raises(InputError, match="not of connect4"):
        plyforge.solve_all("connect4", positions[2:])


@pytest.mark.parametrize("player", ["alphabeta:depth=4", "mcts:sims=200", "net"])
def test_an_analysis_is_the_commands(command, player):
    analysis = plyforge.analyse("connect4", "4453", player=player, all_moves=True)
    assert_same(analysis, command("analyse", "connect4", "--position=4453", "-p", player, "--all-moves")[0])
    assert pickle.loads(pickle.dumps(analysis)) == analysis


def test_a_finished_game_has_a_score_and_no_move():
    analysis = plyforge.analyse("connect4", "1212121")
    assert (analysis.move, analysis.score, analysis.depths) == (None, -18, [])


def test_a_trace_shows_what_was_pruned():
    analysis = plyforge.analyse("tree", "[[3,12,8],[2,4,6]]", player="alphabeta:plain=yes", trace=True)
    assert [leaf["kind"] for leaf in analysis.trace["children"][1]["children"]] == ["end", "cut", "cut"]


def test_a_tournament_is_the_commands_and_its_file_gives_it_back(command):
    players = ["random", "greedy", "mcts:sims=20"]
    standings = plyforge.tournament("othello:size=6", players, games=60, seed=3, db="cup.db")
    assert_same(standings, command("tournament", "othello:size=6", *players, "--games=60", "--seed=3")[0])
    assert plyforge.report(Path("cup.db"), export="cup.txt").players == standings.players
    assert len(plyforge.read_records("othello:size=6", "cup.txt")) == 60
    assert str(standings).splitlines()[-1].startswith("random ")


def test_a_match_begins_from_a_list_of_openings():
    with pytest.warns(PlyforgeWarning, match="differ") as caught:
        standings = plyforge.match("connect4", "greedy", "greedy", games=10, openings=["121212"], time=0.5)
    assert [seat.wins for seat in standings.seats] == [10, 0]
    assert caught[0].filename == __file__


def test_a_sequential_test_takes_its_bounds_as_numbers():
    standings = plyforge.match("connect4", "alphabeta:depth=4", "random", sprt=(-5, 20), seed=1)
    assert (standings.sprt.elo0, standings.sprt.accepted) == (-5, "H1")


def test_adjudication_takes_its_rule_as_numbers():
    standings = plyforge.match("othello", "greedy", "minimax:depth=2", games=2, seed=1, adjudicate_win=(0.01, 1))
    assert standings.adjudicated_wins == 2


def test_tuning_is_the_commands_and_its_state_file_gives_it_back(command):
    options = ["c=1.4:0.1..4", "sims=5:1..50"]
    tuning = plyforge.tune("tictactoe", "mcts", options, games=40, seed=3, state="run.json")
    words = [f"--option={option}" for option in options]
    assert_same(tuning, command("tune", "tictactoe", "mcts", *words, "--games=40", "--seed=3")[0])
    assert plyforge.tune("tictactoe", "mcts", options, state=Path("run.json")) == tuning
    with pytest.raises(InputError, match="for option: the start"):
        plyforge.tune("tictactoe", "mcts", "c=9:0..4")


def test_a_search_with_a_python_evaluation_is_tuned():
    player = plyforge.Player("alphabeta", eval=lambda state, seat: 0)
    tuning = plyforge.tune("tictactoe", player, "depth=1:1..4", games=200, rate=0.2, seed=1)
    assert tuning.options[0].value > 1


def test_an_option_that_does_not_exist_is_refused():
    with pytest.raises(TypeError, match="'gmes'"):
        plyforge.match("connect4", "random", "random", gmes=3)
    with pytest.raises(InputError, match="widht"):
        plyforge.train("tictactoe", widht=3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plyforge.train("tictactoe", width=-1), "^width: "),
        (lambda: plyforge.train("tictactoe", write_shard="new.shard"), "needs a number of games"),
        (lambda: plyforge.analyse("tictactoe", trace_depth=2), "needs the trace"),
        (lambda: plyforge.solve("tictactoe", threads=0), "for threads: .* from 1 to"),
        (lambda: plyforge.match("tictactoe", "random", "random", threads=1, ray="auto"), "not both"),
        (lambda: plyforge.solve_all("checkers", ["B:WK32:BK1", "start"]), "^position 1: "),
    ],
)
def test_a_wrong_option_is_refused_by_name(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_list_of_results_is_rated_as_its_file_is(command):
    Path("-league.csv").write_text('Ann,"Bo, Jr"\nAnn=Cy,"Bo, Jr"\n"Bo, Jr",Cy\n')
    ratings = plyforge.rate([["Ann", "Bo, Jr"], [("Ann", "Cy"), "Bo, Jr"], ["Bo, Jr", "Cy"]])
    assert ratings == plyforge.rate("-league.csv")
    assert_same(ratings, command("rate", "./-league.csv")[0])
    with pytest.raises(InputError, match="twice"):
        plyforge.rate([["Ann", "Ann"]])


def test_training_gives_a_model_that_plays(caplog):
    seen = []
    with caplog.at_level(logging.INFO, "plyforge"):
        last = plyforge.train("tictactoe", games=300, trials=10, opponents="random", seed=1, on_checkpoint=seen.append)
    assert (last, last.games, last.trials[0].opponent) == (seen[-1], 300, "random")
    assert "Learning tictactoe" in caplog.text
    assert plyforge.analyse("tictactoe", "xx.oo....", player=f"net:sims=100,model={last.model}").move == "c1"


@pytest.mark.parametrize(
    ("game", "moves", "format"),
    [
        ("othello", "f5d6c3", "ggf"),
        ("chess", "e4 e5 Nf3", "pgn"),
        ("draughts", "32-28 19-23", "pdn"),
        ("kimble", "6", "record"),
    ],
)
def test_records_come_back_as_they_were_written(game, moves, format):
    state = Game(game).state(moves=moves)
    players = [f"Zoë {seat}" for seat in state.game.seats]
    [record] = plyforge.parse_records(game, plyforge.format_records([Record(state, players)], format))
    assert (record.state.moves, record.players, record.error) == (state.moves, players, None)


@pytest.mark.parametrize(
    ("game", "text", "format", "kept"),
    [
        ("chess", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *", "pgn", '[Result "*"]'),
        ("othello", "(;GM[Othello]RE[+2:t]BO[4 O*-- OOOO OOOO OOOO O]W[c1];)", "ggf", "RE[+2.000:t]"),
        ("othello", "(;GM[Othello]KM[2.5]BO[4 ---- -O*- -*O- ---- *]B[b1/1.5/3.2];)", "ggf", "B[b1/1.5/3.2]"),
    ],
)
def test_a_record_keeps_its_result_and_its_times(game, text, format, kept):
    assert kept in plyforge.format_records(plyforge.parse_records(game, text), format)


def test_a_bad_record_is_raised_unless_it_is_asked_for():
    text = "f5 d6\nf5 a1\n"
    with pytest.raises(InputError, match="^game 2"):
        plyforge.parse_records("othello", text)
    good, bad = plyforge.parse_records("othello", text, strict=False)
    assert (good.error, bad.state.moves, "a1" in bad.error) == (None, ["f5"], True)


def test_a_review_finds_the_move_that_lost():
    review = plyforge.review(Game("tictactoe").state(moves="b2 b1 a1 c3 a3 a2 c1"), depth=9)
    assert [(choice.ply, choice.move) for choice in review.moves if choice.judgement] == [(review.turning_point, "b1")]


def test_functions_get_feedback_and_built_in_players_are_only_baselines():
    def leftmost(state):
        return state.legal_moves()[0]

    level = plyforge.Player("greedy", eval=lambda state, seat: 0, name="level")
    plyforge.tournament("tictactoe", leftmost, level, "random", games=6, seed=1, db="class.db")
    plyforge.report("class.db", feedback="out", depth=2)
    assert sorted(path.name for path in Path("out").iterdir()) == ["leftmost.html", "level.html", "marks.csv"]
