"""The parts that solve Kimble for two, and hold each strategy against perfect play."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import SEED, Answer, Bench, Row
from tables import built

FAIR, POP_O_MATIC = "kimble:players=2,die=fair", "kimble:players=2"
STRATEGIES = [
    "random",
    "capture",
    "runner",
    "release",
    "defensive",
    "rescue",
    "cautious",
    "guarded",
    "guarded2",
    "card",
]
PLAYERS = [*STRATEGIES, "best:level=8", "net"]
LAP = 28


def margin(games: int) -> float:
    """Half the 95% interval of a share of wins near a half."""
    return 0.98 / math.sqrt(games)


def kind_of_move(position: str, move: str) -> str:
    """What a move does, in a position such as `3,9/20 red rolled=5`."""
    board, mover = position.split()[:2]
    sides = [[int(square) for square in side.split(",") if square != "-"] for side in board.split("/")]
    own, other = sides if mover == "red" else reversed(sides)
    start, end = (0, 1) if move == "enter" else map(int, move.split("-"))
    if end <= LAP and (end + LAP // 2 - 1) % LAP + 1 in other:
        return "capture"
    if start == 0:
        return "enter"
    if end > LAP:
        return "move within the goal" if start > LAP else "reach the goal"
    return "advance the lead piece" if start == max(it for it in own if it <= LAP) else "advance another piece"


def reviewed_moves(bench: Bench, game: str, player: str, games: int) -> list[Answer]:
    """The review of each choice of a player, in games against itself."""
    with tempfile.TemporaryDirectory() as folder:
        results = str(Path(folder) / "games.db")
        bench.run("match", game, player, player, f"--games={games}", f"--db={results}", SEED)
        return [move for review in bench.run("review", game, results) for move in review["moves"]]


def against_perfect_play(bench: Bench, game: str) -> Iterator[Row]:
    """The value of the start, what each player wins, and the chance that each gives up at a choice."""
    [start] = bench.run("solve", game)
    games = 1_000_000
    [itself] = bench.run("match", game, "best", "best", f"--games={games}", SEED)
    first = itself["seats"][0]["wins"] / games
    result = f"{start['chances'][0]:.3%} by the table, and {first:.3%} in {games:,} games"
    yield Row("the first player's chance", result, abs(first - start["chances"][0]) <= margin(games))

    for player in PLAYERS:
        games = 200_000
        [standings] = bench.run("match", game, player, "best", f"--games={games}", SEED)
        moves, share = reviewed_moves(bench, game, player, 2000), standings["players"][0]["score"]
        # A payoff spans twice what a chance does.
        lost = sum(move["lost"] for move in moves) / len(moves) / 2
        result = f"wins {share:.1%} (±{margin(games):.1%}), and loses {lost:.3%} at each of {len(moves):,} choices"
        yield Row(player, result, share <= 0.5 + margin(games) and all(move["exact"] for move in moves))

    moves = reviewed_moves(bench, game, "guarded2", 10_000)
    losses: Counter[str] = Counter()
    times: Counter[str] = Counter()
    for move in (it for it in moves if it["lost"] > 0):
        kind = "{} in place of {}".format(*(kind_of_move(move["position"], move[it]) for it in ("move", "best")))
        losses[kind] += move["lost"]
        times[kind] += 1
    for kind, lost in losses.most_common(6):
        result = f"{lost / losses.total():.0%} of its losses; {times[kind] / len(moves):.1%} of its choices"
        yield Row(f"guarded2: {kind}", f"{result}, at {lost / times[kind] / 2:.1%} each")


def kimble_fair(bench: Bench) -> Iterator[Row]:
    """With the fair die."""
    yield from built(bench, FAIR, 4, hours=2, gigabytes=12)
    yield from against_perfect_play(bench, FAIR)


def kimble_pop_o_matic(bench: Bench) -> Iterator[Row]:
    """With the Pop-O-Matic."""
    yield from built(bench, POP_O_MATIC, 4, hours=2, gigabytes=20)
    yield from against_perfect_play(bench, POP_O_MATIC)
