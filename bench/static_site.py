"""The static site in Chromium: its speed against the command's, its downloads and its memory."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from typing import Any

from harness import HERE, Bench, Row
from serving import BROWSER

GAMES = ["connect4", "othello", "draughts", "chess", "backgammon:match=5", "kimble"]
# The chess of `plyforge bench` is over before a browser has optimised its code. This takes about a second.
CHESS_PLAYER = "alphabeta:depth=16,hash=8,threads=1"


def in_browser(*arguments: str) -> Any:
    return json.loads(subprocess.check_output(["node", BROWSER / "site-speed.js", *arguments]))


def speed(name: str, pairs: Sequence[tuple[Any, Any]], has_target: bool) -> Row:
    """Compares the browser's answer with the command's in each pair. They have to be of the same work."""
    own, native = (statistics.median(pair[side]["seconds"] for pair in pairs) for side in (0, 1))
    is_same = len({answer["nodes"] for pair in pairs for answer in pair}) == 1
    result = f"{own:.2f} s against {native:.2f} s: {native / own:.2f} of the speed"
    return Row(name, result if is_same else "the nodes differ", is_same and (native / own >= 0.5 or not has_target))


def site(bench: Bench) -> Iterator[Row]:
    """The work of `plyforge bench` takes turns in the browser and on the command's portable path."""
    environment = {**os.environ, "PLYFORGE_BINARY": str(bench.binary)}
    subprocess.run([HERE.parent / "scripts" / "site"], env=environment, check=True, stdout=subprocess.DEVNULL)
    rounds = [(in_browser("bench"), bench.run("bench", simd="portable")[0]) for _ in range(bench.repeats)]
    signatures = {answer["signature"] for answers in rounds for answer in answers}
    yield Row("the signature", ", ".join(map(str, signatures)), len(signatures) == 1)
    for index, work in enumerate(rounds[0][0]["results"]):
        pairs = [(own["results"][index], native["results"][index]) for own, native in rounds]
        yield speed(f"{work['game']}, {work['work']}", pairs, work["work"].startswith(("solve", "alphabeta")))
    analyse = ["analyse", "chess", "--player", CHESS_PLAYER]
    pairs = [
        (in_browser("move", "chess", CHESS_PLAYER), bench.run(*analyse, simd="portable")[0])
        for _ in range(bench.repeats)
    ]
    yield speed(f"chess, {CHESS_PLAYER}", pairs, has_target=True)
    megabytes = in_browser("downloads") / 1e6
    yield Row("downloads until the first move of Connect Four", f"{megabytes:.2f} MB", megabytes < 1.5)
    for game in GAMES:
        megabytes = in_browser("memory", game)
        yield Row(f"a tab's memory in {game}", f"{megabytes:.0f} MB", megabytes <= 256)
