"""The classes of `plyforge.results` are written by hand, so they are held against the native code's answers."""

import dataclasses
import types
import typing
from pathlib import Path

import pytest
from plyforge import results
from plyforge._reading import member

# The state, the call or the returned path says these already.
LEFT_OUT = {"over", "payoffs", "to_move", "number", "checkpoint"}

ANSWERS = [
    (results.About, "games"),
    (results.Solution, "solve tictactoe"),
    (results.Analysis, "analyse connect4 --moves 4 --all-moves -p alphabeta:depth=3 --trace json"),
    (results.Analysis, "analyse kimble --roll 6 -p mcts:sims=50"),
    (results.Analysis, "analyse connect4 --moves 1212121"),
    (results.Analysis, "analyse backgammon:match=5 --moves 31,8/4 -p rollout:trials=4"),
    (results.Analysis, "analyse backgammon:cube=yes --roll 31 -p best:depth=1 --lines 2"),
    (results.Review, "review backgammon:cube=yes money.txt --depth 1"),
    (results.Totals, "review backgammon:cube=yes money.txt --depth 1 --summary"),
    (results.Review, "review tictactoe game.txt --depth 2"),
    (results.Totals, "review tictactoe game.txt --depth 9 --summary"),
    (results.FoundGame, "find tictactoe game.txt --moves b2"),
    (results.Exploration, "explore tictactoe game.txt --moves b2 --depth 2"),
    (results.Ratings, "rate league.csv"),
    (results.Standings, "match backgammon greedy random --games 4 --sprt"),
    (results.Standings, "match tictactoe bot:cmd=crash.py random --games 2"),
    (results.Tuning, "tune tictactoe mcts:sims=10 --option c=1.4:0.1..4 --games 4"),
    (results.Checkpoint, "train tictactoe --games 20 --trials 2 --opponent random"),
]


def check(kind, value, place):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin is types.UnionType:
        if value is not None:
            check(member(arguments, value), value, place)
    elif dataclasses.is_dataclass(kind):
        fields = typing.get_type_hints(kind)
        assert value.keys() - fields.keys() <= LEFT_OUT, place
        for name, hint in fields.items():
            check(hint, value.get(name), f"{place}.{name}")
    elif origin in (list, tuple):
        for hint, item in zip(arguments if origin is tuple else arguments * len(value), value, strict=True):
            check(hint, item, f"{place}[]")
    else:
        assert isinstance(value, int | float if kind is float else origin or kind), place


@pytest.mark.parametrize(("kind", "line"), ANSWERS)
def test_an_answer_has_the_fields_and_types_of_its_class(command, kind, line):
    Path("game.txt").write_text("b2 b1 a1 c3 a3 c1 a2\n")
    Path("money.txt").write_text("31, 8/4, double, drop\n")
    Path("league.csv").write_text("Ann,Bo\nBo,Ann\n")
    Path("crash.py").write_text("raise SystemExit(3)\n")
    answers = command(*line.split())
    assert answers
    for answer in answers:
        check(kind, answer, kind.__name__)
