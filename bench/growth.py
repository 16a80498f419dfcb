"""The part that measures how rating and book building grow with their work."""

import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Bench, Row

# Ten times the work may take so many times as long.
MOST_GROWTH = 15


def games(players: int) -> str:
    """Twenty games for each player, between players of unequal strength who are paired at random."""
    rng = random.Random(1)
    elo = [rng.gauss(0, 200) for _ in range(players)]

    def row() -> str:
        a, b = rng.sample(range(players), 2)
        first_wins = rng.random() < 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400))
        return f"p{a},p{b}\n" if first_wins else f"p{b},p{a}\n"

    return "".join(row() for _ in range(20 * players))


def growth(bench: Bench) -> Iterator[Row]:
    """`rate` and `book build` at one size and at ten times that, and a tie of 500, start-up included."""

    def seconds(*arguments: str, text: str = "") -> float:
        started = time.perf_counter()
        bench.run(*arguments, text=text)
        return time.perf_counter() - started

    def compare(what: str, short: float, long: float) -> Row:
        return Row(what, f"{short:.3f} s and {long:.3f} s: {long / short:.1f} times", long <= MOST_GROWTH * short)

    few, many, most = bench.medians(*(partial(seconds, "rate", "-", text=games(size)) for size in (500, 5000, 50_000)))
    yield compare("rate, 500 and 5,000 players", few, many)
    # No processor's cache holds so many, so this has no target.
    yield Row("rate, 50,000 players", f"{most:.1f} s")
    [tie] = bench.medians(partial(seconds, "rate", "-", text="=".join(f"p{number}" for number in range(500))))
    yield Row("rate, 500 tied names", f"{tie:.3f} s", tie < 1)

    def book(positions: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            options = ["--player=alphabeta:depth=1", f"--positions={positions}", f"--out={Path(folder) / 'new.book'}"]
            return seconds("book", "build", "connect4", *options)

    yield compare("book build, 2,000 and 20,000 positions", *bench.medians(partial(book, 2000), partial(book, 20_000)))
