"""The page: how soon it shows, how it bears large files, and how its server bears many players."""

import http.client
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from harness import HERE, SEED, Answer, Bench, Row

GAMES = ["connect4", "othello", "draughts", "chess", "backgammon", "kimble", "tictactoe"]
CLIENTS = 50
SECONDS = 30
# Longer than the server keeps a thread that has no work.
REST = 12
BROWSER = HERE.parent / "crates" / "server" / "browser"
LISTED = 10_000


def play(host: str, client: int) -> tuple[list[float], int]:
    """One client's games against `best`, with random moves and no pause. The times of its legal moves, and its searches."""
    connection, rng = http.client.HTTPConnection(host), random.Random(client)
    game, player, end = GAMES[client % len(GAMES)], f"best:level={client % 10 + 1}", time.monotonic() + SECONDS
    moves: list[str] = []
    times, searches = [], 0

    def ask(route: str) -> Answer:
        connection.request("POST", f"/api/v1/{route}", json.dumps({"game": game, "moves": moves, "player": player}))
        response = connection.getresponse()
        answer: Answer = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"{route} failed: {answer['error']}")
        return answer

    while time.monotonic() < end:
        started = time.perf_counter()
        position = ask("position")
        times.append(time.perf_counter() - started)
        if position["over"]:
            moves.clear()
        elif position["to_move"] and not position["must_pass"]:
            moves.append(ask("move")["move"])
            searches += 1
        else:
            moves.append(rng.choice(position["moves"])["move"])
    connection.close()
    return times, searches


def study(bench: Bench) -> Iterator[Row]:
    """Opening large files in Analyse, and stepping through a game with many variations."""

    def measure(*task: str | Path) -> list[float]:
        times: list[float] = json.loads(
            subprocess.check_output(["node", BROWSER / "study-speed.js", bench.binary, *task])
        )
        return times

    def listing(file: Path) -> float:
        return measure("list", file)[0]

    with tempfile.TemporaryDirectory() as folder:
        for game, ending in [("chess", "pgn"), ("draughts", "pdn")]:
            results, file = Path(folder, f"{game}.db"), Path(folder, f"games.{ending}")
            # Games end after 40 moves, which is about as long as people's are.
            players = [f"alphabeta:depth=1,name={name}" for name in ("One", "Two")]
            options = [f"--games={LISTED}", "--random-plies=8", "--adjudicate-draw=1000,1,40", f"--db={results}"]
            bench.run("match", game, *players, *options, SEED)
            with file.open("w") as output:
                subprocess.run([bench.binary, "replay", game, results, "--to", ending], stdout=output, check=True)
            [seconds] = bench.medians(partial(listing, file))
            what = f"listing {LISTED:,} games of {game}, {file.stat().st_size / 1e6:.1f} MB"
            yield Row(what, f"{seconds:.2f} s", seconds <= 2)
    steps = measure("step")
    slow = statistics.quantiles(steps, n=100)[-1]
    result = f"{statistics.median(steps):.0f} ms; {slow:.0f} ms at the 99th percentile, and {max(steps):.0f} ms at most"
    yield Row(f"each of {len(steps):,} steps through a game's variations", result, slow < 50)


def page(bench: Bench) -> Iterator[Row]:
    """The first board, the study board, and fifty clients at once: to load every game's weights, and then again."""
    script = BROWSER / "first-board.js"
    [seconds] = bench.medians(lambda: float(subprocess.check_output(["node", script, bench.binary])))
    yield Row("the first board", f"{seconds:.2f} s", seconds <= 1)
    yield from study(bench)

    command = [str(bench.binary), "serve", "--port=0", "--no-open", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(CLIENTS) as pool:

        def megabytes(field: str) -> float:
            return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) / 1024

        try:
            host = urlsplit(json.loads(next(iter(server.stdout or [])))["url"]).netloc
            resting = [megabytes("VmRSS")]
            for _ in range(2):
                clients = list(pool.map(play, [host] * CLIENTS, range(CLIENTS)))
                time.sleep(REST)
                resting.append(megabytes("VmRSS"))
            peak = megabytes("VmHWM")
        finally:
            server.terminate()
    times = [1000 * took for client in clients for took in client[0]]
    slow = statistics.quantiles(times, n=100)[-1]
    yield Row(
        f"{CLIENTS} clients", f"{len(times):,} positions and {sum(it[1] for it in clients):,} searches; none failed"
    )
    yield Row("legal moves", f"{statistics.median(times):.0f} ms; {slow:.0f} ms at the 99th percentile", slow < 100)
    new, before, after = resting
    result = f"{new:.0f} MB new, {before:.0f} MB before, {peak:.0f} MB at the peak, {after:.0f} MB after"
    yield Row("memory", result, after <= 1.1 * before)
