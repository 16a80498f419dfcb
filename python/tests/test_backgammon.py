"""The cube and the score, from Python."""

import pickle

import plyforge
import pytest

REDOUBLE = "XGID=-b---BD-B---eE---c-e----B-:1:1:1:00:1:3:0:5:10"
MATCH = """5 point match
 Game 1
 Ann : 2                        Bo : 1
  1) 42: 8/5 6/5                 42: 8/4 6/4
  2)  Doubles => 2                Drops
"""


def test_a_state_knows_its_cube_and_its_score():
    state = plyforge.Game("backgammon").state(REDOUBLE)
    assert state.legal_moves() == ["roll", "double"]
    facts = state.play("double").play("take").facts
    assert (facts["cube"], facts["cube_owner"], facts["score"], facts["match_length"]) == (4, 1, [1, 3], 5)
    assert state.facts["xgid"] == REDOUBLE and plyforge.Game("backgammon").start().facts is None


def test_an_analysis_has_the_chances_and_the_cube_until_the_dice_are_rolled():
    before, after = (plyforge.analyse("backgammon", REDOUBLE, roll=it, player="best:depth=2") for it in (None, "42"))
    assert before.cube.drop == 1 < before.cube.take and 0.55 < before.chances.win < 0.65
    assert (after.cube, after.move) == (None, "8/4 6/4") and after.chances.win > before.chances.win


def test_a_match_with_an_illegal_play_is_reviewed_written_and_pickled():
    with pytest.warns(plyforge.PlyforgeWarning, match="not a legal play"):
        [record] = plyforge.parse_records("backgammon", MATCH)
    bo = plyforge.review(record, depth=1).players[1]
    assert (bo.name, bo.cube_decisions) == ("Bo", 1) and bo.cube_rate > 500
    assert "42: 8/5 6/5" in plyforge.format_records([record], "mat")
    assert pickle.loads(pickle.dumps(record.state)).moves == record.state.moves


def test_a_network_refuses_a_position_with_the_cube():
    with pytest.raises(plyforge.InputError, match="neither the cube nor the score"):
        plyforge.analyse("backgammon", REDOUBLE, player="net")
