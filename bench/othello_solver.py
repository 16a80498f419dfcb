"""The Othello solver: against Edax, on each vector path and on two threads. Every score is checked."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import count, islice

from harness import Bench, Row, peer
from solvers import FFO_40, Problem, Runner, ours, problems, vector_paths

# Edax's main table has 2 to this power of entries, of 24 bytes each. With its two smaller tables that makes 216 MB.
EDAX_TABLE = 23
MEGABYTES = 216

# Nothing was trained or tuned on the games of this seed, or of those just after it.
FIRST_SEED = 2718
FRESH_PLAYER = "best:level=5,eval=patterns"


def edax(text: str) -> tuple[list[int], float, int]:
    """The scores of the positions on these lines, and the seconds and nodes of the searches."""
    if not peer("edax"):
        raise RuntimeError("bench/peers.toml has no edax")
    with tempfile.NamedTemporaryFile("w", suffix=".obf") as file:
        file.write(text.replace("\n", ";\n"))
        file.flush()
        options = ["-book-usage", "off", "-n", "1", "-l", "60", "-h", str(EDAX_TABLE), "-solve", file.name]
        table = subprocess.check_output([*peer("edax"), *options], text=True, stderr=subprocess.DEVNULL)
    rows = re.findall(r"^ *\d+\| +\d+ +([-+]\d+) +(\d+):([\d.]+) +(\d+)", table, re.MULTILINE)
    seconds = sum(60 * int(row[1]) + float(row[2]) for row in rows)
    return [int(row[0]) for row in rows], seconds, sum(int(row[3]) for row in rows)


def fresh_positions(bench: Bench) -> Iterator[str]:
    """Positions with 22, 23 and 24 empty squares in turn, each from a seeded game of its own."""
    for seed in count(FIRST_SEED):
        for event in bench.run("play", "othello", FRESH_PLAYER, FRESH_PLAYER, f"--seed={seed}"):
            if event.get("position", "").count("-") == 22 + seed % 3:
                yield event["position"]
                break


def against_edax(bench: Bench, title: str, work: list[Problem], targets: dict[str, float]) -> Iterator[Row]:
    """Each of these vector paths has to be so many times as fast as Edax, and two threads 1.8 times as fast as one."""
    paths = [path for path in vector_paths(bench) if path in targets]
    if not paths:
        raise RuntimeError(f"this processor cannot run {min(targets)}")
    runners = [ours(bench, "othello", work, simd=path, megabytes=MEGABYTES) for path in paths]
    other, pair = Runner("Edax", work, edax), ours(bench, "othello", work, 2, megabytes=MEGABYTES)
    theirs, *seconds, two = bench.medians(other, *runners, pair)
    yield Row(title, other.cost(theirs))
    for runner, own in zip(runners, seconds, strict=True):
        result, passed = f"{runner.cost(own)}: {theirs / own:.2f} times Edax", theirs / own >= targets[runner.name]
        if paths[0] == "portable" and runner.name != "portable":
            result += f", {seconds[0] / own:.2f} times portable"
            passed = passed and seconds[0] / own >= 1.3
        yield Row(title, result, passed)
    yield Row(f"{title}, two threads", f"{pair.cost(two)}: {seconds[-1] / two:.2f} times", seconds[-1] / two >= 1.8)


def othello(bench: Bench) -> Iterator[Row]:
    """The FFO endgames 40 to 49."""
    targets = {"portable": 0.4, "avx2": 1.0, "avx512": 1.0}
    yield from against_edax(bench, "FFO 40-49", problems(bench, FFO_40, 10), targets)


def othello_fresh(bench: Bench) -> Iterator[Row]:
    """24 positions that no program was tuned on. Their scores have to be those that Edax finds."""
    positions = list(islice(fresh_positions(bench), 24))
    scores = edax("".join(f"{position}\n" for position in positions))[0]
    work = [Problem(position, score) for position, score in zip(positions, scores, strict=True)]
    yield from against_edax(bench, "24 fresh positions", work, {"avx2": 1.25, "avx512": 1.25})


def othello_hard(bench: Bench) -> Iterator[Row]:
    """FFO 20-39, and the rest of FFO 40-59 on two threads, once."""
    for title, work, threads in [
        ("FFO 20-39", problems(bench, "othello/endgames/fforum-20-39.obf", 20), 1),
        ("FFO 50-59", problems(bench, FFO_40, 20)[10:], 2),
    ]:
        runner = ours(bench, "othello", work, threads)
        yield Row(title, runner.cost(runner()))
