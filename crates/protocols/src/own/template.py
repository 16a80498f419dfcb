#!/usr/bin/env python3
"""A plyforge bot for {GAME}. It plays as it is; make `evaluate` and `minimax` your own.

Standard output is for the protocol. Print your own notes with `print(..., file=sys.stderr)`, and
add `--log` to a match to see them beside every line sent and received.
"""

from __future__ import annotations

import json
import random
import sys
import time
from typing import Any

# A position is a dictionary, with these keys among others:
#   board     rows from the top; each square is a seat's number, or None if it is empty
#   to_move   the seat whose turn it is, or None if chance moves or the game is over
#   moves     the legal moves, as strings
#   over      whether the game has ended
#   payoffs   what each seat got, if it has
Position = dict[str, Any]

DEPTH = 2  # The moves to look ahead.
WIN = 1_000_000  # More than `evaluate` ever gives.


def evaluate(position: Position, me: int) -> float:
    """How good an unfinished position looks for seat `me`. This only counts pieces: improve it."""
    squares = [square for row in position["board"] or [] for square in row if square is not None]
    return sum(1 if square == me else -1 for square in squares)


def minimax(line: list[str], depth: int, me: int, deadline: float) -> float:
    """The value for `me` of playing the moves in `line`, if everybody else plays against `me`."""
    position = after(line)
    if position["over"]:
        return float(position["payoffs"][me] * (WIN + depth))  # A sooner win is better.
    if depth == 0 or time.monotonic() > deadline:
        return evaluate(position, me)
    values = [minimax([*line, move], depth - 1, me, deadline) for move in position["moves"]]
    if position["to_move"] is None:
        return float(sum(chance * value for chance, value in zip(position["probabilities"], values)))
    return max(values) if position["to_move"] == me else min(values)


def choose(turn: Position) -> str:
    """The move to play. `limit` is the seconds after which the game is lost on time."""
    deadline = time.monotonic() + turn["limit"] / (20 if turn["clock"] else 2)
    moves: list[str] = random.sample(turn["moves"], len(turn["moves"]))
    return max(moves, key=lambda move: minimax([move], DEPTH - 1, turn["to_move"], deadline))


# The rest speaks the protocol, and can stay as it is.


def send(message: dict[str, Any]) -> None:
    """Writes one line to plyforge."""
    print(json.dumps(message), flush=True)


def after(line: list[str]) -> Position:
    """Asks plyforge what these moves lead to, from the position of this turn."""
    send({"ask": line})
    position: Position = json.loads(sys.stdin.readline())
    if position["type"] == "error":
        raise ValueError(position["error"])
    return position


def main() -> None:
    """Plays one game."""
    for text in iter(sys.stdin.readline, ""):
        message = json.loads(text)
        if message["type"] == "hello":
            random.seed(message["seed"])
            send({"protocol": 1})
        elif message["type"] == "turn":
            send({"move": choose(message)})


if __name__ == "__main__":
    main()
