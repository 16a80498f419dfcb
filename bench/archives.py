"""The part that measures how reading grows with a file's size, and how fast games are found."""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Row, peer

WTHOR_HEADER, WTHOR_GAME = 16, 68

# The games of WTHOR that begin with the perpendicular opening, and a position that few reach late in the game.
PERPENDICULAR, PERPENDICULAR_GAMES = "f5d6", 89_713
LATE = "f5d6c3d3c4f4c5b3c2b4e3e6b6c6e7f2e2f3g3g4f1d7d2f6h4c1g5d1a4a3f7a5b5g6d8c8c7e1b1h6h5h3g2h7g7g8b2b8a8a2"


def seconds(binary: Path | str, *arguments: str) -> float:
    """The time that a command takes."""
    started = time.perf_counter()
    subprocess.run([binary, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def finding(bench: Bench) -> Iterator[Row]:
    """`find` over all of WTHOR, against `replay` of the same files and against ten times the games.

    If `peers.toml` names another build as `earlier`, its `replay` is timed in place of this build's.
    """
    files = [str(path) for path in sorted(bench.corpus.glob("othello/wthor/*.wtb"))]
    baseline = peer("earlier") or [str(bench.binary)]

    def replay() -> float:
        return sum(seconds(*baseline, "replay", "othello", file) for file in files)

    found = len(bench.run("find", "othello", *files, "--moves", PERPENDICULAR))
    yield Row(f"find othello, games after {PERPENDICULAR}", f"{found:,}", found == PERPENDICULAR_GAMES)
    for what, query in [
        (f"after {PERPENDICULAR}", ["--moves", PERPENDICULAR]),
        ("after 50 moves", ["--moves", LATE]),
        ("by name", ["--name", "takeshi murakami"]),
    ]:
        once, tenfold = (("find", "othello", *files * times, *query, "--json") for times in (1, 10))
        short, long, replayed = bench.medians(
            partial(seconds, bench.binary, *once), partial(seconds, bench.binary, *tenfold), replay
        )
        memory = max(bench.peak_megabytes(*run) for run in (once, tenfold))
        result = (
            f"{short:.2f} s, {short / replayed:.2f} of replay's {replayed:.2f} s; "
            f"ten times the games take {long / short:.1f} times as long; {memory:.1f} MB"
        )
        yield Row(
            f"find othello in WTHOR, {what}", result, short < replayed / 5 and long <= 11 * short and memory < 100
        )


def archives(bench: Bench) -> Iterator[Row]:
    """Each kind of file at the size of the test sets, and at ten times that."""

    def joined(pattern: str, times: int) -> bytes:
        return b"".join(path.read_bytes() + b"\n\n" for path in sorted(bench.corpus.glob(pattern))) * times

    def wthor(times: int) -> bytes:
        files = [path.read_bytes() for path in sorted(bench.corpus.glob("othello/wthor/*.wtb"))]
        games = b"".join(file[WTHOR_HEADER:] for file in files) * times
        return files[0][:4] + (len(games) // WTHOR_GAME).to_bytes(4, "little") + files[0][8:WTHOR_HEADER] + games

    def results(times: int) -> bytes:
        rng = random.Random(1)
        return "".join("p{},p{}\n".format(*rng.sample(range(50), 2)) for _ in range(100_000)).encode() * times

    kinds: list[tuple[str, list[str], Callable[[int], bytes]]] = [
        ("wtb", ["replay", "othello"], wthor),
        ("pgn", ["replay", "othello"], lambda times: joined("othello/games/*.pgn", times)),
        ("pdn", ["replay", "draughts"], lambda times: joined("draughts/games/tinsley_1.pdn", times)),
        ("txt", ["moves", "connect4"], lambda times: joined("connect4/Test_*", times)),
        ("csv", ["rate"], results),
    ]

    with tempfile.TemporaryDirectory() as folder:
        for ending, command, make in kinds:
            files = {times: Path(folder) / f"{times}.{ending}" for times in (1, 10)}
            sizes = [file.write_bytes(make(times)) / 1e6 for times, file in files.items()]
            runs = [(*command, str(file), "--json") for file in files.values()]
            short, long = bench.medians(*(partial(seconds, bench.binary, *run) for run in runs))
            little, much = (bench.peak_megabytes(*run) for run in runs)
            found = zip(sizes, (short, long), (little, much), strict=True)
            result = "; ".join("{:.2f} MB in {:.3f} s with {:.1f} MB".format(*row) for row in found)
            yield Row(f"{' '.join(command)} .{ending}", result, long <= 10 * short and much <= 1.25 * little)
    yield from finding(bench)
