"""The part that scores every column of early Connect Four positions, against BitBully with its book."""

import json
import random
import subprocess
from collections.abc import Iterator

from harness import HERE, Answer, Bench, Row, from_pypi
from solvers import BITBULLY


def random_openings(bench: Bench, count: int) -> list[str]:
    """Games of 0 to 14 random moves that are not over."""
    rng = random.Random(2718)
    lines = ["".join(rng.choices("1234567", k=number % 15)) or "start" for number in range(2 * count)]
    command = [str(bench.binary), "moves", "connect4", "-", "--json"]
    # A line whose moves are illegal gets an error in place of moves.
    output = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=False).stdout
    return [lines[it["line"] - 1] for it in map(json.loads, output.splitlines()) if it.get("moves")][:count]


def connect4_columns(bench: Bench) -> Iterator[Row]:
    """Both programs use their books, and one thread."""
    text = "\n".join(random_openings(bench, 1000))
    ours: list[Answer] = []
    theirs: list[dict[str, int]] = []

    def own_seconds() -> float:
        ours[:] = bench.run("solve", "connect4", "-", "--all-moves", "--threads=1", text=text)
        return float(sum(it["seconds"] for it in ours))

    def other_seconds() -> float:
        command = [from_pypi(BITBULLY) / "python", HERE / "bitbully_columns.py"]
        *lines, seconds = subprocess.check_output(command, input=text, text=True).splitlines()
        theirs[:] = map(json.loads, lines)
        return float(seconds)

    own, other = bench.medians(own_seconds, other_seconds)
    scores = [{row["move"]: row["score"] for row in it["moves"]} for it in ours]
    same = sum(it == its for it, its in zip(scores, theirs, strict=True))
    yield Row("the same scores as BitBully", f"{same} of {len(scores)}", same == len(scores))
    yield Row("time", f"{own:.2f} s against {other:.2f} s: {own / other:.2f} times", own <= 1.5 * other)
    nodes = max(it["nodes"] for it in ours)
    yield Row("the most nodes for a position", f"{nodes:,}", nodes <= 10_000_000)
    chosen = bench.run("analyse", "connect4", "-", "--player=best:threads=1", text=text)
    kept = sum(row[it["move"]] == max(row.values()) for row, it in zip(scores, chosen, strict=True))
    yield Row("best keeps the score", f"{kept} of {len(scores)}", kept == len(scores))
