"""Prints, as JSON, Kalah's perft beside OpenSpiel's, or the time of an alpha-beta in the way that is named."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import plyforge
import pyspiel

GAME = plyforge.Game(Path(__file__).parents[1] / "examples" / "kalah.py")
PERFT_DEPTH = 7
DEPTH = 10
# An opening, and positions from the middle and the end of a game.
LINES = ["", "3 6 2 1", "5 2 3 6 3 1 2 2 5 3 5 4", "5 2 3 6 3 1 2 2 5 3 5 4 5 6 1 3 4 6 1 2 4 5"]
WIN = 1000


def perft() -> dict[str, Any]:
    """The counts for each depth."""

    def ours(state: plyforge.State, depth: int) -> int:
        return sum(ours(state.play(move), depth - 1) for move in state.legal_moves()) if depth else 1

    def theirs(state: Any, depth: int) -> int:
        return sum(theirs(state.child(action), depth - 1) for action in state.legal_actions()) if depth else 1

    start, depths = pyspiel.load_game("mancala").new_initial_state(), range(1, PERFT_DEPTH + 1)
    return {"ours": [ours(GAME.start(), it) for it in depths], "theirs": [theirs(start, it) for it in depths]}


def python() -> dict[str, Any]:
    """The textbook's alpha-beta, which prefers a faster win as ours does."""
    rules: Any = GAME.rules
    turn_of, moves_of, play, evaluate = rules.turn, rules.moves, rules.play, rules.evaluate
    nodes = 0

    def search(state: Any, depth: int, alpha: float, beta: float, me: int) -> float:
        nonlocal nodes
        nodes += 1
        turn = turn_of(state)
        if type(turn) is tuple:
            return turn[me] * (WIN + depth)  # type: ignore[no-any-return]
        if depth == 0:
            return evaluate(state, me)  # type: ignore[no-any-return]
        for move in moves_of(state):
            value = search(play(state, move), depth - 1, alpha, beta, me)
            if turn == me:
                if value > alpha:  # noqa: PLR1730 (max would make this search slower)
                    alpha = value
            elif value < beta:
                beta = value
            if alpha >= beta:
                break
        return alpha if turn == me else beta

    def choose(state: Any) -> str:
        best, alpha = None, -math.inf
        for move in moves_of(state):
            value = search(play(state, move), DEPTH - 1, alpha, math.inf, turn_of(state))
            if value > alpha:
                best, alpha = move, value
        return str(best)

    states, started = [GAME.state(moves=line).value for line in LINES], time.perf_counter()
    moves = [choose(state) for state in states]
    return {"seconds": time.perf_counter() - started, "moves": moves, "nodes": nodes + len(states)}


def ours() -> dict[str, Any]:
    """An analysis searches every lesser depth too, so it only counts the nodes, after the timed searches."""
    spec, states = f"alphabeta:plain=yes,depth={DEPTH}", [GAME.state(moves=line) for line in LINES]
    player, started = plyforge.Player(spec), time.perf_counter()
    moves = [player(state) for state in states]
    seconds = time.perf_counter() - started
    return {"seconds": seconds, "moves": moves, "nodes": sum(plyforge.analyse(it, player=spec).nodes for it in states)}


if __name__ == "__main__":
    print(json.dumps({way.__name__: way for way in (perft, python, ours)}[sys.argv[1]]()))
