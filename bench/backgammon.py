"""Backgammon with the cube, with GNU Backgammon 1.07 at 2-ply as the judge."""

import math
import random
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import gnubg
from harness import SEED, Bench, Row, installed
from matches import tally

PLAYER = "best:time=100ms"
# The judge is asked about so many positions at a time, so that a larger sample can use the verdicts of a smaller one.
BATCH = 25


def as_mat(bench: Bench, results: Path, number: int) -> str:
    """One match of a results file."""
    command = [str(bench.binary), "replay", "backgammon", str(results), f"--game={number}", "--to=mat"]
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True)


def turned(xgid: str) -> str:
    """The same position with the player on roll at the bottom."""
    board, cube, owner, turn, dice, own, other, *rest = xgid.removeprefix("XGID=").split(":")
    if turn == "-1":
        board, owner, own, other = board[::-1].swapcase(), str(-int(owner)), other, own
    return "XGID=" + ":".join([board, cube, owner, "1", dice, own, other, *rest])


def near_doubles(bench: Bench) -> Iterator[str]:
    """Positions from seeded games, in turn for money and at a score, where a quick look finds either decision close.

    A game gives at most two, and they are picked without the judge.
    """
    lots = random.Random(2718)
    for seed in range(1_000_000):
        length = 0 if seed % 2 == 0 else lots.choice([3, 5, 7, 9, 11])
        scores = [lots.randrange(length - 1) if length else 0 for _ in range(2)]
        start = f"XGID=-b----E-C---eE---c-e----B-:0:0:1:{lots.choice(['21', '43', '52', '64', '31'])}"
        start += f":{scores[0]}:{scores[1]}:0:{length}:10"
        events = bench.run("play", "backgammon", *["best:depth=1"] * 2, f"--position={start}", f"--seed={seed}")
        pairs = pairwise(events[:-1])
        choices = "\n".join(before["position"] for before, event in pairs if event["move"] in ("roll", "double"))
        answers = bench.run("analyse", "backgammon", "-", "--player=best:depth=1", text=choices)
        close = [
            turned(it["facts"]["xgid"])
            for it in answers
            if it["facts"]["score"] == scores
            and it["cube"]["no_double"] - min(it["cube"]["take"], 1) < 0.1
            and it["cube"]["take"] < 1.3
        ]
        yield from lots.sample(close, min(len(close), 2))


def cube(bench: Bench) -> Iterator[Row]:
    """What our cube actions lose on 500 positions near a doubling decision."""
    xgids = [xgid for xgid, _ in zip(near_doubles(bench), range(bench.sample(500)), strict=False)]
    judged = [it for at in range(0, len(xgids), BATCH) for it in gnubg.cube_equities(xgids[at : at + BATCH])]
    doubled = [xgid.replace(":00:", ":D:") for xgid in xgids]
    doubles, takes = (
        [it["move"] for it in bench.run("analyse", "backgammon", "-", f"--player={PLAYER}", text="\n".join(lines))]
        for lines in (xgids, doubled)
    )
    doubler = [
        max(it.no_double, min(it.take, it.drop)) - (it.no_double if move == "roll" else min(it.take, it.drop))
        for it, move in zip(judged, doubles, strict=True)
    ]
    taker = [
        (it.take if move == "take" else it.drop) - min(it.take, it.drop) for it, move in zip(judged, takes, strict=True)
    ]
    for name, losses in (("doubler", doubler), ("taker", taker)):
        mean, margin = 1000 * statistics.mean(losses), 1960 * statistics.pstdev(losses) / math.sqrt(len(losses))
        kinds = [
            [loss for loss, xgid in zip(losses, xgids, strict=True) if (xgid.split(":")[8] == "0") == is_money] or [0]
            for is_money in (True, False)
        ]
        money, match = (1000 * statistics.mean(kind) for kind in kinds)
        result = f"{mean:.1f} ± {margin:.1f} thousandths: {money:.1f} for money, {match:.1f} at a score"
        yield Row(f"the {name}, {len(losses)} positions", result, mean < 8)


def against_gnubg(bench: Bench, matches: int, results: Path) -> Row:
    """Matches to 7 against GNU Backgammon at 2-ply, which must not forfeit."""
    players = [f"{PLAYER},name=best", f'bot:protocol=gnubg,name=gnubg,cmd="{installed("gnubg")}"']
    [answer] = bench.run("match", "backgammon:match=7", *players, f"--games={matches}", f"--db={results}", SEED)
    if any(player["forfeits"] for player in answer["players"]):
        raise RuntimeError(f"there were forfeits: {[player['faults'] for player in answer['players']]}")
    own, other = (player["think_seconds"] for player in answer["players"])
    return Row(f"{matches} matches to 7 against gnubg", f"{tally(answer)}; {own:.0f} s against {other:.0f} s")


def match_play(bench: Bench) -> Iterator[Row]:
    """Our error rate in 50 matches to 7 against GNU Backgammon, which judges our side alone."""
    matches, found = 2 * math.ceil(bench.sample(50) / 2), []
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "matches.db"
        yield against_gnubg(bench, matches, results)
        for number in range(1, matches + 1):
            match = as_mat(bench, results, number)
            side = 0 if re.search(r"^ best :", match, re.MULTILINE) else 1
            commands = ["set analysis luck off", f"set analysis player {1 - side} analyse off", *gnubg.ANALYSIS]
            found.append(gnubg.errors(gnubg.run(commands, match))[side])
    total = gnubg.Errors(sum(it.decisions for it in found), sum(it.lost for it in found))
    margin = 1.96 * math.hypot(*(1000 * it.lost - total.rate * it.decisions for it in found)) / total.decisions
    result = f"{total.rate:.2f} ± {margin:.2f} over {total.decisions:,} decisions"
    yield Row(f"the error rate of {PLAYER}", result, total.rate < 4)


def match_wins(bench: Bench) -> Iterator[Row]:
    """The share of 1,000 matches to 7 that we win against GNU Backgammon. The aim is a half."""
    with tempfile.TemporaryDirectory() as folder:
        yield against_gnubg(bench, 2 * math.ceil(bench.sample(1000) / 2), Path(folder) / "matches.db")


def real_matches(bench: Bench) -> list[Path]:
    """Those of the test sets, the shortest first."""
    files = sorted((bench.corpus / "backgammon" / "matches").glob("*.mat"), key=lambda file: file.stat().st_size)
    return files[: bench.sample(len(files))]


def error_rates(bench: Bench) -> Iterator[Row]:
    """Each player's error rate in the real matches, beside the judge's."""
    for number, file in enumerate(real_matches(bench), 1):
        judged = gnubg.errors(gnubg.verdict(gnubg.ANALYSIS, file.read_text()))
        [answer] = bench.run("review", "backgammon", str(file), "--summary")
        for side, player, theirs in zip(("left", "right"), answer["players"], judged, strict=True):
            own, decisions = player["error_rate"], player["checker_decisions"] + player["cube_decisions"]
            result = f"{own:.1f} over {decisions} decisions, against {theirs.rate:.1f} over {theirs.decisions}"
            yield Row(f"match {number}, {side}", result, abs(own - theirs.rate) <= max(2.5, theirs.rate / 5))


def review_speed(bench: Bench) -> Iterator[Row]:
    """The processor time of reviewing the real matches on one thread, in turns with the judge, start-up included."""
    own = other = 0.0
    for file in real_matches(bench):
        started = gnubg.processor_seconds()
        bench.run("review", "backgammon", str(file), "--summary", "--threads=1")
        between = gnubg.processor_seconds()
        gnubg.errors(gnubg.run(gnubg.ANALYSIS, file.read_text()))
        own, other = own + between - started, other + gnubg.processor_seconds() - between
    yield Row("the review", f"{own:.1f} s against {other:.1f} s: {other / own:.1f} times", other / own >= 3)


def imports(bench: Bench) -> Iterator[Row]:
    """GNU Backgammon imports 100 of our matches. Careless players give them high cubes and many gammons."""
    matches, right = 2 * math.ceil(bench.sample(100) / 2), 0
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "matches.db"
        players = ["best:depth=1,name=strong", "best:level=6,name=weak"]
        bench.run("match", "backgammon:match=7", *players, f"--games={matches}", f"--db={results}", SEED)
        last = "\n".join(game["position"] for game in bench.run("replay", "backgammon", str(results)))
        for number, answer in enumerate(bench.run("moves", "backgammon", "-", text=last), 1):
            output = gnubg.run(["import mat match.mat", "show score"], as_mat(bench, results, number))
            scores = re.findall(r"score \(after \d+ games?\) is: \w+ (\d+), \w+ (\d+)", output)
            has_warning = re.search(r"warning|invalid|illegal|error|unrecogni", output, re.IGNORECASE)
            right += not has_warning and [[int(it) for it in last] for last in scores[-1:]] == [
                answer["facts"]["score"]
            ]
    yield Row(f"{matches} matches", f"{right} with the same final score and no warning", right == matches)
