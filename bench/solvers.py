"""The exact solvers: against their peers, on each vector path and on two threads. Every score is checked."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from harness import HERE, Bench, Row, from_pypi, peer

BITBULLY = "bitbully==0.0.79"
FFO_40 = "othello/endgames/fforum-40-59.obf"
HASH = 256


@dataclass
class Problem:
    """A position, and its published score."""

    position: str
    score: int


EMPTY_BOARD = [Problem("", 1)]


def problems(bench: Bench, name: str, count: int) -> list[Problem]:
    """The first of a test set's lines."""
    found = (re.match(r"(\S+(?: [XO])?)(?:; \w+:| )([-+]?\d+)", line) for line in bench.lines(name)[:count])
    return [Problem(it[1], int(it[2])) for it in found if it]


@dataclass
class Runner:
    """One program at one set of problems. Calling it gives the seconds of a run, without start-up."""

    name: str
    work: list[Problem]
    solve: Callable[[str], tuple[list[int], float, int]]
    nodes: int = 0

    def __call__(self) -> float:
        scores, seconds, self.nodes = self.solve("".join(f"{it.position}\n" for it in self.work))
        if scores != [it.score for it in self.work]:
            raise RuntimeError(f"{self.name} gave a wrong score")
        return seconds

    def cost(self, seconds: float) -> str:
        """For the report."""
        return f"{self.name} {seconds:.3g} s, {self.nodes:,} nodes"


def ours(
    bench: Bench, game: str, work: list[Problem], threads: int = 1, simd: str = "", megabytes: int = HASH
) -> Runner:
    """Without the book."""

    def solve(text: str) -> tuple[list[int], float, int]:
        options = ["--no-book", f"--threads={threads}", f"--hash={megabytes}", *(["-"] if text.strip() else [])]
        answers = bench.run("solve", game, *options, text=text, simd=simd)
        return [it["score"] for it in answers], sum(it["seconds"] for it in answers), sum(it["nodes"] for it in answers)

    return Runner(simd or "plyforge", work, solve)


def theirs(name: str, work: list[Problem]) -> Runner | None:
    """A peer, if it is there. It reads a position on each line, and writes each score and then `SECONDS NODES`."""
    command = peer(name)
    if name == "bitbully":
        command = [str(from_pypi(BITBULLY) / "python"), str(HERE / "bitbully_solve.py")]

    def solve(text: str) -> tuple[list[int], float, int]:
        *scores, seconds, nodes = subprocess.check_output(command, input=text, text=True).split()
        return [int(score) for score in scores], float(seconds), int(nodes)

    return Runner(name, work, solve) if command else None


def vector_paths(bench: Bench) -> list[str]:
    """Those that this processor can run, slowest first."""
    paths = ["portable", "avx2", "avx512"]
    return paths[: paths.index(bench.run("bench")[0]["simd"]) + 1]


def race(bench: Bench, title: str, game: str, work: list[Problem], targets: dict[str, float]) -> Row:
    """We have to be so many times as fast as each peer."""
    own, peers = ours(bench, game, work), [it for name in targets if (it := theirs(name, work))]
    seconds, *others = bench.medians(own, *peers)
    ratios = {it.name: other / seconds for it, other in zip(peers, others, strict=True)}
    results = [f"{it.cost(other)}: {ratios[it.name]:.2f} times" for it, other in zip(peers, others, strict=True)]
    absent = [f"bench/peers.toml has no {name}" for name in targets if name not in ratios]
    passed = all(ratios.get(name, 0) >= target for name, target in targets.items())
    return Row(title, "; ".join([own.cost(seconds), *results, *absent]), passed)


def connect4(bench: Bench) -> Iterator[Row]:
    """Pons's easier sets, against three peers."""
    for name, count in [("L3_R1", 1000), ("L2_R1", 1000), ("L2_R2", 1000), ("L1_R1", 1000), ("L1_R2", 100)]:
        targets = {"steininger": 1.25 if name == "L1_R2" else 1.0, "pons": 1.0, "bitbully": 1.0}
        yield race(bench, f"{name}, {count}", "connect4", problems(bench, f"connect4/Test_{name}", count), targets)


def connect4_hard(bench: Bench) -> Iterator[Row]:
    """Pons's hardest set and the empty board, against the one peer that is quick enough."""
    for title, work in [("L1_R3, 50", problems(bench, "connect4/Test_L1_R3", 50)), ("empty board", EMPTY_BOARD)]:
        yield race(bench, title, "connect4", work, {"steininger": 1.25})


def empty_board(bench: Bench) -> Iterator[Row]:
    """Connect Four's empty board on each vector path, and on two threads."""
    runners = [ours(bench, "connect4", EMPTY_BOARD, simd=path) for path in vector_paths(bench)]
    pair = ours(bench, "connect4", EMPTY_BOARD, 2)
    two, *seconds = bench.medians(pair, *runners)
    yield from (Row("one thread", runner.cost(own)) for runner, own in zip(runners, seconds, strict=True))
    yield Row("two threads", f"{pair.cost(two)}: {seconds[-1] / two:.2f} times", seconds[-1] / two >= 1.7)


def repeats(bench: Bench) -> Iterator[Row]:
    """A hundred runs of smaller positions, each shared by two threads."""
    for game, name, count in [
        ("connect4", "connect4/Test_L1_R2", 4),
        ("othello", "othello/endgames/fforum-1-19.obf", 19),
    ]:
        runner = ours(bench, game, problems(bench, name, count), 2)
        yield Row(f"{game}, {count} positions", f"all right in {len([runner() for _ in range(100)])} runs")


def footprint(bench: Bench) -> Iterator[Row]:
    """The time from starting to the answer of an easy position, and the memory of a hard one."""
    easy = {"connect4": ("connect4/Test_L2_R1", 1), "othello": ("othello/endgames/fforum-1-19.obf", 1)}
    hard = {"connect4": "", "othello": problems(bench, FFO_40, 6)[-1].position}

    def milliseconds(game: str) -> float:
        position, started = problems(bench, *easy[game])[0].position, time.perf_counter()
        bench.run("solve", game, f"--position={position}")
        return 1000 * (time.perf_counter() - started)

    for game, took in zip(
        easy, bench.medians(lambda: milliseconds("connect4"), lambda: milliseconds("othello")), strict=True
    ):
        yield Row(f"{game}, an easy position", f"{took:.1f} ms", took <= 20)
        megabytes = bench.peak_megabytes("solve", game, f"--position={hard[game]}", "--no-book", "--hash=64")
        yield Row(f"{game}, --hash 64", f"{megabytes:.0f} MB at the peak", megabytes <= 1.1 * 64 + 64)


def perfect(bench: Bench) -> Iterator[Row]:
    """`best` moves first in Connect Four. It has to win, and to take at most 2 s for a move."""
    for other in ("best", "best:level=8", "best:level=6", "random"):
        won, longest = 0, 0.0
        for seed in range(25):
            events = bench.run("play", "connect4", "best:threads=1", other, f"--seed={seed}")
            won += events[-1]["payoffs"][0] > 0
            faced = "\n".join(event["position"] for event in events if event.get("seat") == 1)
            answers = bench.run("analyse", "connect4", "-", "--player=best:threads=1", text=faced)
            longest = max(longest, *(answer["seconds"] for answer in answers))
        yield Row(
            f"against {other}", f"won {won} of 25; {longest:.2f} s for a move at most", won == 25 and longest <= 2
        )


def boards(bench: Bench) -> Iterator[Row]:
    """The values of the empty Connect Four boards up to 6x6."""
    for line in bench.lines("connect4/values-by-size.txt"):
        width, height, winner, last_move = line.split()[:4]
        if int(width) <= 6 and int(height) <= 6:
            [answer] = bench.run("solve", f"connect4:width={width},height={height}", "--threads", "1")
            margin = 0 if winner == "=" else (int(width) * int(height) - int(last_move)) // 2 + 1
            right = answer["score"] == (-margin if winner == "-" else margin)
            yield Row(f"{width}x{height}", f"{answer['score']:+}; {answer['seconds']:.2f} s", right)
