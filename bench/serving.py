"""The page: how soon it shows, and how its server bears many players."""

import http.client
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

from harness import HERE, Answer, Bench, Row

GAMES = ["connect4", "othello", "draughts", "chess", "backgammon", "kimble", "tictactoe"]
CLIENTS = 50
SECONDS = 30
# Longer than the server keeps a thread that has no work.
REST = 12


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


def page(bench: Bench) -> Iterator[Row]:
    """The first board, and fifty clients at once: once so that every game's weights are loaded, and then again."""
    script = HERE.parent / "crates" / "server" / "browser" / "first-board.js"
    [seconds] = bench.medians(lambda: float(subprocess.check_output(["node", script, bench.binary])))
    yield Row("the first board", f"{seconds:.2f} s", seconds <= 1)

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
