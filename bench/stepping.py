"""Prints the moves a second of random Connect Four games, stepped from Python in the way that is named."""

import random
import sys
import time
from collections.abc import Callable

import numpy as np
import plyforge
import pyspiel

SIZE = 1024


def open_spiel() -> int:
    """One game at a time, by OpenSpiel."""
    game, moves = pyspiel.load_game("connect_four"), 0
    for _ in range(50_000):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            moves += 1
    return moves


def single() -> int:
    """One game at a time."""
    game, moves = plyforge.Game("connect4"), 0
    for _ in range(50_000):
        state = game.start()
        while not state.over:
            state = state.play(random.choice(state.legal_moves()))
            moves += 1
    return moves


def batch() -> int:
    """Many at once, with actions that the batch draws."""
    games = plyforge.Batch("connect4", SIZE)
    for _ in range(30_000):
        games.step(games.random_actions())
    return 30_000 * SIZE


def learner() -> int:
    """Many at once, with the encodings and the masks fetched, and actions that NumPy draws."""
    games, rng = plyforge.Batch("connect4", SIZE), np.random.default_rng()
    for _ in range(5_000):
        games.encode()
        mask = games.action_mask()
        games.step((mask + rng.random(mask.shape)).argmax(axis=1))
    return 5_000 * SIZE


if __name__ == "__main__":
    ways: dict[str, Callable[[], int]] = {way.__name__: way for way in (open_spiel, single, batch, learner)}
    started = time.perf_counter()
    print(ways[sys.argv[1]]() / (time.perf_counter() - started))
