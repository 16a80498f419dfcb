"""The parts that build and check the large endgame tables of draughts. They use the user's cache."""

import random
import time
from collections.abc import Iterator

from harness import SEED, Bench, Row

HOUR = 3600
SIZES = {"english": 6, "russian": 5, "brazilian": 5, "pool": 5, "international": 5}


def built(bench: Bench, game: str, pieces: int, hours: float, gigabytes: float) -> Iterator[Row]:
    """Builds what the cache lacks of a table, on two threads, and checks the whole table."""
    command = ["tables", "build", game, f"--pieces={pieces}", "--threads=2"]
    [estimate] = bench.run(*command, "--estimate")
    started = time.perf_counter()
    megabytes = bench.peak_megabytes(*command)
    seconds = time.perf_counter() - started
    [table] = [it for it in bench.run("tables", "list") if it["game"] == estimate["game"]]
    cost = (
        f"{estimate['parts']} parts in {seconds:.0f} s with {megabytes:,.0f} MB"
        if estimate["parts"]
        else "in the cache"
    )
    size = f"{table['positions']:,} positions in {table['bytes'] / 1e6:,.0f} MB, error {table['error']:.5f}"
    fits = seconds <= hours * HOUR and megabytes <= 1000 * gigabytes and table["error"] <= 0.001
    yield Row(f"{game}, {pieces} pieces", f"{cost}; {size}", fits)
    [check] = bench.run("tables", "check", game, f"--pieces={pieces}")
    yield Row("against their successors", f"{check['wrong']} of {check['positions']:,} wrong", check["wrong"] == 0)


def random_positions(rules: str, pieces: int, count: int) -> str:
    """A FEN on each line, in which White has no fewer pieces than Black and at most one more than half."""
    rng, squares = random.Random(2718), 50 if rules == "international" else 32
    row = 5 if squares == 50 else 4

    def army(places: list[int], far_row: range) -> str:
        return ",".join(f"K{it}" if it in far_row or rng.random() < 0.4 else str(it) for it in places)

    lines = []
    for _ in range(count):
        places, whites = rng.sample(range(1, squares + 1), pieces), pieces // 2 + 1
        white, black = army(places[:whites], range(1, row + 1)), army(places[whites:], range(squares - row + 1, 51))
        lines.append(f"{rng.choice('WB')}:W{white}:B{black}")
    return "\n".join(lines)


def agreement(bench: Bench, game: str, positions: str) -> Iterator[Row]:
    """The tables against a search that has none, and against `best` playing each proven win out."""
    solved = bench.run("solve", game, "-", "--threads=1", text=positions)
    searched = bench.run("analyse", game, "-", "--player=alphabeta:depth=11,reduce=no,eval=material", text=positions)
    signs = {"win": 1, "loss": -1}
    pairs = [
        (it["score"], signs[its["outcome"]])
        for it, its in zip(solved, searched, strict=True)
        if its["outcome"] in signs
    ]
    same, times = sum(table == search for table, search in pairs), [it["seconds"] for it in solved]
    result = (
        f"{same} of {len(pairs)} agree; solve takes {sum(times) / len(times):.3f} s, and at most {max(times):.1f} s"
    )
    yield Row("the results that a plain search proves", result, 0 < same == len(pairs))

    wins = [it for it in solved if it["score"] == 1][:20]
    players = ["best:time=100ms,threads=1"] * 2
    endings = [bench.run("play", game, *players, f"--position={it['position']}", SEED)[-1] for it in wins]
    won = sum(ending["payoffs"][it["to_move"]] > 0 for it, ending in zip(wins, endings, strict=True))
    yield Row("proven wins, played out at 100 ms a move", f"{won} of {len(wins)} won", 0 < won == len(wins))


def draughts_tables(bench: Bench) -> Iterator[Row]:
    """Five pieces in each rule set, and six in English."""
    for rules, pieces in SIZES.items():
        game = f"draughts:rules={rules}"
        yield from built(bench, game, pieces, hours=1, gigabytes=8)
        yield from agreement(bench, game, random_positions(rules, pieces, 200))
    [solved] = bench.run("solve", "checkers", "--position=W:WK1,K2,K3:BK31,K32")
    yield Row("three kings against two, in English", f"{solved['score']:+}", solved["score"] == 1)
