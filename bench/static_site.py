"""The static site in Chromium: its speed against the command's, its downloads and its memory."""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from typing import Any

from harness import HERE, Bench, Row
from serving import BROWSER

GAMES = ["connect4", "othello", "draughts", "chess", "backgammon:match=5", "kimble"]


def in_browser(*arguments: str) -> Any:
    return json.loads(subprocess.check_output(["node", BROWSER / "site-speed.js", *arguments]))


def site(bench: Bench) -> Iterator[Row]:
    """The work of `plyforge bench` takes turns in the browser and on the command's portable path."""
    environment = {**os.environ, "PLYFORGE_BINARY": str(bench.binary)}
    subprocess.run([HERE.parent / "scripts" / "site"], env=environment, check=True, stdout=subprocess.DEVNULL)
    rounds = [(in_browser("bench"), bench.run("bench", simd="portable")[0]) for _ in range(bench.repeats)]
    signatures = {answer["signature"] for answers in rounds for answer in answers}
    yield Row("the signature", ", ".join(map(str, signatures)), len(signatures) == 1)
    for index, work in enumerate(rounds[0][0]["results"]):
        own, native = (statistics.median(it[side]["results"][index]["seconds"] for it in rounds) for side in (0, 1))
        has_target = work["work"].startswith(("solve", "alphabeta"))
        result = f"{own:.2f} s against {native:.2f} s: {native / own:.2f} of the speed"
        yield Row(f"{work['game']}, {work['work']}", result, native / own >= 0.5 or not has_target)
    megabytes = in_browser("downloads") / 1e6
    yield Row("downloads until the first move of Connect Four", f"{megabytes:.2f} MB", megabytes < 1.5)
    for game in GAMES:
        megabytes = in_browser("memory", game)
        yield Row(f"a tab's memory in {game}", f"{megabytes:.0f} MB", megabytes <= 256)
