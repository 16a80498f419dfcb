#!/usr/bin/env python3
"""Measures plyforge's speed, memory and strength, and checks every exact score on the way.

Run it on a quiet machine. It exits 1 if an answer is wrong or a target is missed.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from archives import archives
from backgammon import cube, error_rates, imports, match_play, match_wins, review_speed
from growth import growth
from harness import HERE, OPEN_SPIEL, Answer, Bench, Row, from_pypi, peer
from kimble_solution import kimble_fair, kimble_pop_o_matic
from matches import chess_threads, dame, glaurung, guinn, kestog, learned, levels, ntest, ntest_deep, parts, rhino, scan
from networks import az_kimble, net_backgammon, net_connect4, net_kimble
from openings import connect4_columns
from othello_solver import othello, othello_fresh, othello_hard
from package import ray, stepping
from python_rules import kalah, net_kalah
from serving import page
from solvers import boards, connect4, connect4_hard, empty_board, footprint, perfect, repeats
from static_site import site
from tables import draughts_tables


def mcts(bench: Bench) -> Iterator[Row]:
    """Simulations a second from the start, against OpenSpiel's, and the memory of a million."""
    python = from_pypi(OPEN_SPIEL) / "python"

    def compare(game: str, their_name: str, sims: int, target: int, *position: str) -> Row:
        def theirs() -> float:
            return float(subprocess.check_output([python, HERE / "open_spiel_mcts.py", their_name, str(sims)]))

        def ours() -> float:
            return float(bench.run("analyse", game, "--player", f"mcts:sims={sims},solver=no", *position)[0]["seconds"])

        own, other = bench.medians(ours, theirs)
        result = f"{sims / own:,.0f} a second against {sims / other:,.0f}: {other / own:.1f} times"
        return Row(f"{game}, {sims:,} simulations", result, other / own >= target)

    yield compare("connect4", "connect_four", 100_000, 15)
    yield compare("othello", "othello", 5_000, 100)
    yield compare("checkers", "checkers", 10_000, 25)
    yield compare("backgammon", "backgammon", 1_000, 5, "--roll=31")
    for game in ("connect4", "othello"):
        megabytes = bench.peak_megabytes("analyse", game, "--player", "mcts:sims=1000000")
        yield Row(f"{game}, a million simulations", f"{megabytes:.0f} MB at the peak", megabytes < 150)


def perft(bench: Bench) -> Iterator[Row]:
    """Every published count up to two billion, and international perft 11 against Moby Dam's."""
    rows = [line.split("\t") for line in bench.lines("draughts/perft.tsv")[1:]]
    work = [(f"draughts:rules={rules}", position, depth, int(count)) for rules, position, depth, count in rows]
    for line in bench.lines("chess/perft.epd"):
        work += [("chess", line.split(";")[0], depth, int(count)) for depth, count in re.findall(r"D(\d+) (\d+)", line)]
    for game in dict.fromkeys(row[0] for row in work):
        wanted = [row[1:] for row in work if row[0] == game and row[3] <= 2e9]
        found = [bench.run("perft", game, depth, "--position", position)[0] for position, depth, _ in wanted]
        right = [answer["nodes"] for answer in found] == [row[2] for row in wanted]
        speed = sum(answer["nodes"] for answer in found) / sum(answer["seconds"] for answer in found)
        yield Row(f"{game}, {len(wanted)} counts", f"{speed / 1e6:.0f} million leaves a second", right)

    def theirs() -> float:
        output = subprocess.check_output([*peer("mobydam-perft"), "-b", "-c", "11"], text=True)
        return float(re.findall(r"perft\(11\) 1665861398 nodes, ([\d.]+) sec", output)[0])

    if not peer("mobydam-perft"):
        yield Row("international perft 11", "not compared: bench/peers.toml has no mobydam-perft", False)
        return
    own, other = bench.medians(lambda: bench.run("perft", "draughts", "11")[0]["seconds"], theirs)
    yield Row("international perft 11", f"{own:.2f} s against {other:.2f} s: {other / own:.2f} times", own <= other)


def arena(bench: Bench) -> Iterator[Row]:
    """Connect Four games played and stored, start-up included."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "results.db"

        def match(player: str, games: int, cores: int) -> list[str]:
            file.unlink(missing_ok=True)
            return ["match", "connect4", player, player, f"--games={games}", f"--threads={cores}", f"--db={file}"]

        def speed(player: str, games: int, cores: int) -> float:
            arguments, started = match(player, games, cores), time.perf_counter()
            return float(bench.run(*arguments)[0]["games"] / (time.perf_counter() - started))

        [random] = bench.medians(lambda: speed("random", 1_000_000, 2))
        result = f"{random:,.0f} a second, {file.stat().st_size / 1e6:.0f} bytes each"
        yield Row("random games on two cores", result, random >= 200_000)
        one, two = bench.medians(lambda: speed("mcts:sims=300", 2000, 1), lambda: speed("mcts:sims=300", 2000, 2))
        result = f"{one:.0f} games a second on one core, {two:.0f} on two: {two / one:.2f} times"
        yield Row("mcts:sims=300", result, two / one >= 1.8)
        few, many = (bench.peak_megabytes(*match("random", games, 2)) for games in (100_000, 1_000_000))
        yield Row("peak memory", f"{few:.1f} MB for 100,000 games, {many:.1f} MB for a million", many < 1.2 * few)


def kimble(bench: Bench) -> Iterator[Row]:
    """The study's nine strategies, stored, on two cores; the whole study; and what the die's bias changes."""
    names = ["random", "capture", "runner", "release", "defensive", "rescue", "cautious", "guarded", "guarded2"]
    nine = [*names, "--games=102816", "--seed=1"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "study.db"

        def speed() -> float:
            file.unlink(missing_ok=True)
            started = time.perf_counter()
            [answer] = bench.run("tournament", "kimble", *nine, "--threads=2", f"--db={file}")
            return float(answer["games"] / (time.perf_counter() - started))

        [games] = bench.medians(speed)
        yield Row("the nine, stored", f"{games:,.0f} games a second", games >= 40_000)
    for player in bench.run("tournament", str(HERE.parent / "examples" / "kimble" / "study.toml"))[0]["players"]:
        places = " / ".join(f"{100 * count / player['games']:.1f}" for count in player["places"])
        rating = f"{player['rating']:+.0f} ({player['rating_low']:+.0f} to {player['rating_high']:+.0f})"
        yield Row(player["name"], f"{rating}; places {places}%")
    biased, even = (bench.run("tournament", game, *nine)[0]["players"] for game in ("kimble", "kimble:die=fair"))
    for player, other in zip(biased, even, strict=True):
        yield Row(f"{player['name']} among the nine", f"{player['score']:.1%}; with a fair die {other['score']:.1%}")
    for seats, die in [(seats, die) for die in ("popomatic", "fair") for seats in (2, 3, 4)]:
        game = f"kimble:players={seats},die={die}"
        [answer] = bench.run("match", game, *["guarded2"] * seats, "--games=120000", "--seed=1")
        rolls, shares = answer["mean_length"], answer["legal_moves"]
        minutes, choices = rolls * (10 - 8 * shares[0]) / 60, rolls * sum(shares[2:]) / seats
        moves = " / ".join(f"{100 * share:.2f}" for share in shares)
        yield Row(game, f"{rolls:.1f} rolls, {minutes:.1f} minutes, {choices:.1f} choices each; moves {moves}%")


def pruning(bench: Bench) -> Iterator[Row]:
    """Backgammon at depth 3, on every fifth position of one seeded game in which there is a choice."""
    events = bench.run("play", "backgammon", "greedy", "greedy", "--seed=1")
    rolled = "\n".join(event["position"] for event in events if "move" in event and event["seat"] is None)
    choices = [
        answer["position"] for answer in bench.run("moves", "backgammon", "-", text=rolled) if answer["moves"][1:]
    ]
    plain: list[Answer] = []
    for name in ("none", "star1", "star2"):
        found = bench.run(
            "analyse", "backgammon", "-", f"--player=expectimax:depth=3,prune={name}", text="\n".join(choices[::5])
        )
        plain = plain or found
        nodes, seconds, most = (
            sum(it["nodes"] for it in found),
            sum(it["seconds"] for it in found),
            sum(it["nodes"] for it in plain),
        )
        agrees = all(abs(a["score"] - b["score"]) < 1e-8 for a, b in zip(found, plain, strict=True))
        yield Row(
            f"{name}, {len(found)} positions", f"{nodes:,} nodes, {1 - nodes / most:.0%} saved; {seconds:.2f} s", agrees
        )


def wthor(bench: Bench) -> Iterator[Row]:
    """A book of all the WTHOR games, and what it says of White's three first moves."""
    files = sorted(str(path) for path in (bench.corpus / "othello" / "wthor").glob("*.wtb"))
    with tempfile.TemporaryDirectory() as folder:
        book, started = str(Path(folder) / "wthor.book"), time.perf_counter()
        megabytes = bench.peak_megabytes("book", "build", "othello", *files, f"--out={book}")
        seconds = time.perf_counter() - started
        yield Row("the book", f"{seconds:.1f} s, {megabytes:.0f} MB at the peak", seconds < 60 and megabytes < 1000)
        for move in bench.run("book", "show", "othello", book, "--moves=f5")[0]["moves"]:
            yield Row(move["name"], f"{move['games']:,} games; White scores {move['score']:.1%}")


SELF_CONTAINED = [
    empty_board,
    connect4_columns,
    draughts_tables,
    kimble_fair,
    kimble_pop_o_matic,
    glaurung,
    chess_threads,
    perfect,
    mcts,
    arena,
    growth,
    page,
    site,
    kimble,
    pruning,
    levels,
    parts,
    learned,
    net_kimble,
    az_kimble,
    stepping,
    ray,
    kalah,
    net_kalah,
    cube,
    match_play,
    match_wins,
    imports,
]
SOLVERS = [connect4, connect4_hard, boards, othello, othello_fresh, othello_hard, repeats, footprint]
ON_TEST_SETS = [
    *SOLVERS,
    perft,
    wthor,
    archives,
    net_connect4,
    net_backgammon,
    ntest,
    ntest_deep,
    rhino,
    dame,
    scan,
    kestog,
    guinn,
    error_rates,
    review_speed,
]
PARTS = {part.__name__: part for part in ON_TEST_SETS + SELF_CONTAINED}


def main() -> int:
    """Prints a Markdown table for each part that is asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--corpus", type=Path, default=os.environ.get("PLYFORGE_CORPUS"), help="the test sets")
    parser.add_argument("--binary", type=Path, help="the program to measure (default: a fresh release build)")
    parser.add_argument("--wheel", type=Path, help="the Python package to measure (default: a fresh build)")
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each ratio (default: 5)")
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the backgammon samples to run")
    options = parser.parse_args()
    names = options.parts or list(PARTS)
    if unknown := set(names) - set(PARTS):
        parser.error(f"unknown part {min(unknown)}; choose from {', '.join(PARTS)}")
    if options.corpus is None and any(PARTS[name] in ON_TEST_SETS for name in names):
        parser.error("give the folder of the test sets with --corpus or PLYFORGE_CORPUS")
    if options.binary is None and any(PARTS[name] not in (stepping, ray, kalah, net_kalah) for name in names):
        subprocess.run(["cargo", "build", "--release", "--target-dir", "target"], cwd=HERE.parent, check=True)
    binary = options.binary or HERE.parent / "target" / "release" / "plyforge"
    package = options.wheel or HERE.parent
    corpus, passed = options.corpus or Path(), True
    bench = Bench(binary.resolve(), package.resolve(), corpus, max(options.repeats, 1), options.scale)
    for name in names:
        print(f"\n| {name} | result |\n|---|---|")
        try:
            for row in PARTS[name](bench):
                print(f"| {row.what} | {row.result}{'' if row.passed else ' (MISSED)'} |", flush=True)
                passed &= row.passed
        except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
            print(f"error: {error}", file=sys.stderr)
            passed = False
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
