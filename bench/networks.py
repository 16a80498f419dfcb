"""How well the shipped networks play, against known answers and against GNU Backgammon."""

import math
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import SEED, Bench, Row, installed


def share(count: float, total: int) -> str:
    """A share, with its 95% interval."""
    part = count / total
    return f"{part:.2%} ± {1.96 * math.sqrt(part * (1 - part) / total):.2%} of {total:,}"


def net_kimble(bench: Bench) -> Iterator[Row]:
    """The bare network against guarded2 in every other seat."""
    for seats, target in [(4, 0.305), (3, 1 / 3), (2, 0.64)]:
        others = ["guarded2"] * (seats - 1)
        [answer] = bench.run("match", f"kimble:players={seats}", "net", *others, "--games=200000", SEED)
        wins = answer["players"][0]["wins"]
        yield Row(f"{seats} players", share(wins, 200_000), wins / 200_000 >= target)
        [answer] = bench.run("match", f"kimble:players={seats},mine=yes", "net", *others, "--games=200000", SEED)
        wins = answer["players"][0]["wins"]
        yield Row(f"{seats} players, with the mine", share(wins, 200_000), wins / 200_000 > 1 / seats)


def az_kimble(bench: Bench) -> Iterator[Row]:
    """What a change does to a short AlphaZero run: its bare network's wins against three guarded2."""
    runs = [(1, it) for it in ("", "--lambda=1", "--width=16", "--width=256", "--sims=8", "--sims=128")]
    for seed, change in [*runs, (2, ""), (2, "--lambda=1")]:
        with tempfile.TemporaryDirectory() as folder:
            options = ["--games=10000", "--trials=0", f"--seed={seed}", f"--out={folder}", *change.split()]
            model = bench.run("train", "kimble", "--method=alphazero", *options)[-1]["model"]
            players = [f'net:model="{model}"', *["guarded2"] * 3]
            [answer] = bench.run("match", "kimble", *players, "--games=100000", SEED)
        yield Row(f"seed {seed} {change}", share(answer["players"][0]["wins"], 100_000))


def net_connect4(bench: Bench) -> Iterator[Row]:
    """How often net:sims=600 turns a win into a draw or a loss, or a draw into a loss."""
    for name, target in [("L2_R2", 40), ("L1_R2", 40), ("L1_R3", 120)]:
        # A lost position cannot be made worse.
        rows = [line.split() for line in bench.lines(f"connect4/Test_{name}") if "-" not in line]
        chosen = bench.run("analyse", "connect4", "-", "-p", "net:sims=600", text="\n".join(row[0] for row in rows))
        after = "\n".join(row[0] + answer["move"] for row, answer in zip(rows, chosen, strict=True))
        replies = bench.run("solve", "connect4", "-", "--weak", "--hash=2048", text=after)
        worse = sum(-reply["score"] < min(int(row[1]), 1) for row, reply in zip(rows, replies, strict=True))
        yield Row(f"Test_{name}", share(worse, 1000), worse <= target)


def gnubg_errors(match: Path) -> list[tuple[float, int]]:
    """For each game, the points lost and the unforced moves, by gnubg at 2-ply without the cube."""
    program = installed("gnubg")
    settings = ["set cube use off", "set jacoby off", "set analysis cube off", "set analysis luck off"]
    settings += [f"set analysis chequerplay evaluation {it}" for it in ("plies 2", "cubeful off")]
    games = match.read_text().count(" Game ")
    script = [*settings, f"import mat {match}", "analyse match", f"previous game {games}"]
    script += ["show statistics game", "next game"] * games
    home = match.with_suffix("")
    home.mkdir()
    environment = {**os.environ, "HOME": str(home), "LC_ALL": "C"}
    output = subprocess.check_output([program, "-t", "-q"], input="\n".join(script), env=environment, text=True)
    found = re.findall(
        r"Unforced moves +(\d+) +(\d+).*?Error total EMG \(Points\) +(\S+) \(.*?\) +(\S+)", output, re.DOTALL
    )
    if len(found) != games:
        raise RuntimeError(f"gnubg rated {len(found)} of {games} games")
    return [(abs(float(first)) + abs(float(second)), int(a) + int(b)) for a, b, first, second in found]


def net_backgammon(bench: Bench) -> Iterator[Row]:
    """best:time=100ms on the test set's clear plays, and as GNU Backgammon rates its games."""
    player = "best:time=100ms"
    rows = [line.split("\t") for line in bench.lines("backgammon/moves.tsv")[1:]]
    clear = [row for row in rows if row[7] != "-" and float(row[4]) - float(row[7]) >= 0.02 - 1e-9]
    text = "\n".join(f"{row[0]} {row[1]}" for row in clear)
    chosen, legal = (bench.run(*it, "backgammon", "-", text=text) for it in (["analyse", "-p", player], ["moves"]))
    right = sum(
        any(it["move"] == answer["move"] and it["position"].startswith(row[6]) for it in moves["moves"])
        for row, answer, moves in zip(clear, chosen, legal, strict=True)
    )
    yield Row("the best play, where it leads by 0.02", share(right, len(clear)), right >= 0.8 * len(clear))
    with tempfile.TemporaryDirectory() as folder:
        halves = [Path(folder) / f"{half}.mat" for half in (1, 2)]
        for half, match in enumerate(halves):
            results = str(match.with_suffix(".db"))
            bench.run("match", "backgammon", player, player, "--games=50", f"--db={results}", f"{SEED}{half}")
            bench.run("report", results, f"--export={match}")
        with ThreadPoolExecutor() as pool:
            games = [game for half in pool.map(gnubg_errors, halves) for game in half]
    moves = sum(count for _, count in games)
    rate = sum(lost for lost, _ in games) / moves
    margin = 1.96 * math.hypot(*(lost - rate * count for lost, count in games)) / moves
    result = f"{1000 * rate:.1f} ± {1000 * margin:.1f} thousandths lost a move, over {moves:,} moves"
    yield Row("100 games, by gnubg", result, rate < 0.012)
