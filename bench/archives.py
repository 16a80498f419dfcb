"""The part that measures how reading grows with a file's size."""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Row

WTHOR_HEADER, WTHOR_GAME = 16, 68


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

    def seconds(*arguments: str) -> float:
        started = time.perf_counter()
        subprocess.run([bench.binary, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as folder:
        for ending, command, make in kinds:
            files = {times: Path(folder) / f"{times}.{ending}" for times in (1, 10)}
            sizes = [file.write_bytes(make(times)) / 1e6 for times, file in files.items()]
            runs = [(*command, str(file), "--json") for file in files.values()]
            short, long = bench.medians(*(partial(seconds, *run) for run in runs))
            little, much = (bench.peak_megabytes(*run) for run in runs)
            found = zip(sizes, (short, long), (little, much), strict=True)
            result = "; ".join("{:.2f} MB in {:.3f} s with {:.1f} MB".format(*row) for row in found)
            yield Row(f"{' '.join(command)} .{ending}", result, long <= 10 * short and much <= 1.25 * little)
