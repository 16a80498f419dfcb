"""The parts that measure a game whose rules are written in Python."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import HERE, OPEN_SPIEL, SEED, Answer, Bench, Row
from package import with_package

KALAH = HERE.parent / "examples" / "kalah.py"


def _answers(python: Path, *words: str | Path) -> list[Answer]:
    return [json.loads(line) for line in subprocess.check_output([python, *words], text=True).splitlines()]


def kalah(bench: Bench) -> Iterator[Row]:
    """Kalah's perft against OpenSpiel's, and our textbook alpha-beta against one in Python over the same rules."""
    python = with_package(bench, OPEN_SPIEL)
    [counts] = _answers(python, HERE / "kalah_searches.py", "perft")
    result = f"{counts['ours'][-1]:,} against {counts['theirs'][-1]:,}"
    yield Row(f"perft to depth {len(counts['ours'])}", result, counts["ours"] == counts["theirs"])

    found: dict[str, Answer] = {}

    def seconds(way: str) -> float:
        [found[way]] = _answers(python, HERE / "kalah_searches.py", way)
        return float(found[way]["seconds"])

    own, other = bench.medians(lambda: seconds("ours"), lambda: seconds("python"))
    agree = all(found["ours"][field] == found["python"][field] for field in ("moves", "nodes"))
    result = f"{own:.2f} s against {other:.2f} s: {own / other:.2f} times{'' if agree else ', with other answers'}"
    yield Row(f"alpha-beta, {found['ours']['nodes']:,} nodes", result, agree and own / other <= 1.5)


def net_kalah(bench: Bench) -> Iterator[Row]:
    """Five minutes of training on two threads, and then the network against MCTS, alone and with a search."""
    python = with_package(bench, OPEN_SPIEL)

    def run(command: str, *words: str) -> Answer:
        return _answers(python, "-m", "plyforge", command, KALAH, *words, SEED, "--json")[-1]

    with tempfile.TemporaryDirectory() as folder:
        trained = run("train", "--time=5m", "--threads=2", f"--out={folder}/run")
        for what, options in (("alone", ""), ("with 100 simulations", ",sims=100")):
            standings = run("match", f'net:model="{trained["model"]}"{options}', "mcts:sims=100", "--games=400")
            elo, score = standings["elo"], standings["players"][0]["score"]
            result = f"{score:.1%}, {elo['difference']:+.0f} Elo ({elo['low']:+.0f} to {elo['high']:+.0f})"
            yield Row(f"after {trained['games']:,} games, {what}, against mcts:sims=100", result, elo["low"] > 0)
