"""The part that measures how reading grows with a file's size."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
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
        ("pdn", ["replay", "draughts"], lambda times: joined("draughts/games/lidraughts*.pdn", times)),
        ("txt", ["moves", "connect4"], lambda times: joined("connect4/Test_*", times)),
        ("csv", ["rate"], results),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for ending, command, make in kinds:
            file, found = Path(folder) / f"large.{ending}", []
            for times in (1, 10):
                size, started = file.write_bytes(make(times)) / 1e6, time.perf_counter()
                megabytes = bench.peak_megabytes(*command, str(file), "--json")
                found.append((size, time.perf_counter() - started, megabytes))
            (_, short, little), (_, long, much) = found
            result = "; ".join("{:.1f} MB in {:.2f} s with {:.1f} MB".format(*row) for row in found)
            yield Row(f"{' '.join(command)} .{ending}", result, long <= 10 * short and much <= 1.25 * little)
