"""Prints the seconds of a minute's tournament on two local threads and on two Ray nodes, in turns."""

import json
import os
import subprocess
import sys
import tempfile
import time

from two_nodes import two_nodes

PLAYERS = ["mcts:sims=1000", "mcts:sims=300", "alphabeta:depth=6"]


def play(games: int, where: str) -> tuple[float, list[int]]:
    """The whole command's time, and each player's wins."""
    with tempfile.TemporaryDirectory() as folder:
        words = ["tournament", "connect4", *PLAYERS, f"--games={games}", "--seed=1", f"--db={folder}/cup.db", where]
        started = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "plyforge", *words, "--json"], capture_output=True, check=True)
        return time.perf_counter() - started, [player["wins"] for player in json.loads(done.stdout)["players"]]


def main(repeats: int) -> None:
    """The cluster is not running while the local run is timed."""
    games = 6 * round(60 / play(1200, "--threads=2")[0] * 200)
    for _ in range(repeats):
        here, wins = play(games, "--threads=2")
        with two_nodes() as cluster:
            os.environ.update(cluster.environment)
            there, same = play(games, f"--ray={cluster.address}")
        print(json.dumps({"games": games, "here": here, "there": there, "agree": wins == same}), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
