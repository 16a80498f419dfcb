import plyforge
import pytest

KIMBLE = "kimble:players=2,die=fair"


def test_a_table_is_built_listed_checked_and_then_used(desk, monkeypatch):
    monkeypatch.setenv("PLYFORGE_CACHE", str(desk / "cache"))
    game, position = plyforge.Game(KIMBLE), "27,30,31,32/28,30,31,32 red"
    with pytest.raises(plyforge.InputError, match="tables build"):
        plyforge.solve(game, position)
    assert plyforge.list_tables() == []
    estimate = plyforge.estimate_tables(game, pieces=1)
    built = plyforge.build_tables(game, pieces=1)
    assert (built.pieces, built.parts, built.positions) == (1, estimate.parts, estimate.positions)
    assert plyforge.list_tables() == [built]
    assert plyforge.check_tables(game).wrong == 0

    solved = plyforge.solve(game, position, all_moves=True)
    assert [row.move for row in solved.moves] == list("123456")
    assert solved.score == pytest.approx(sum(row.score for row in solved.moves) / 6, abs=4 * built.error)
    assert solved.chances == pytest.approx([(1 + solved.score) / 2, (1 - solved.score) / 2])
