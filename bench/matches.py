"""Strength, by matches: among our own players, and against other programs."""

import math
from collections.abc import Iterator

from harness import SEED, Answer, Bench, Row, from_pypi, installed, peer

DAME = "dame-rs==0.2.0"
OTHELLO_OPENINGS = "othello/openings/xot-small.txt"
DRAUGHTS_OPENINGS = "draughts/openings/intl_3move_uniq.fen"


def tally(answer: Answer) -> str:
    """The first player's score with its 95% interval, and its wins, draws and losses."""
    own, other = answer["players"]
    low, high = (1 / (1 + math.pow(10, -answer["elo"][end] / 400)) for end in ("low", "high"))
    return f"{own['score']:.1%} ({low:.1%} to {high:.1%}); +{own['wins']} ={own['draws']} -{other['wins']}"


def contest(bench: Bench, game: str, stronger: str, weaker: str, games: int, may_tie: bool = False) -> Row:
    """The stronger player has to score more than half or, if it may tie, not be shown to score less."""
    [answer] = bench.run("match", game, stronger, weaker, f"--games={games}", "--seed=1")
    passed = answer["elo"]["high"] >= 0 if may_tie else answer["players"][0]["score"] > 0.5
    return Row(f"{game}: {stronger} against {weaker}", tally(answer), passed)


def levels(bench: Bench) -> Iterator[Row]:
    """Each level of `best` against the one below, and level 1 against `random`."""
    must_gain = ["connect4", "othello", "draughts"]
    for game in [*must_gain, "tictactoe", "chess", "backgammon", "kimble:players=2"]:
        for level in range(1, 11):
            weaker = f"best:level={level - 1}" if level > 1 else "random"
            games = {8: 200, 9: 100, 10: 30}.get(level, 1000)
            yield contest(bench, game, f"best:level={level}", weaker, games, game not in must_gain)


def parts(bench: Bench) -> Iterator[Row]:
    """What each default evaluation is worth at an equal depth, and each part of the search at equal nodes."""
    for game, names in {"connect4": ["lines"], "othello": ["patterns", "mix", "squares", "mobility", "discs"]}.items():
        for name in names:
            yield contest(bench, game, "alphabeta:depth=4", f"alphabeta:depth=4,eval={name}", 1000)
    for game in ("draughts", "chess"):
        for change in ("quiesce=no", "reduce=no", "eval=material"):
            yield contest(bench, game, "alphabeta:nodes=5000", f"alphabeta:nodes=5000,{change}", 400)


def learned(bench: Bench) -> Iterator[Row]:
    """At equal time: Othello's network against its patterns, and then each draughts rule set's patterns against its
    hand-made evaluation, by a sequential test."""
    yield contest(bench, "othello", "best:time=2ms,book=no", "best:time=2ms,eval=patterns", 400)
    players = [f"alphabeta:time=1ms,eval={name}" for name in ("patterns", "positional")]
    for rules in ("international", "brazilian", "english", "russian", "pool"):
        [answer] = bench.run("match", f"draughts:rules={rules}", *players, "--sprt=0,10", SEED)
        yield Row(rules, tally(answer), answer["sprt"]["accepted"] == "H1")


def against(bench: Bench, game: str, milliseconds: float, bot: str, games: int = 400) -> Answer:
    """A match of `best`, on one thread and without its book, against a program that must not forfeit.

    The wide margin keeps a stall of the machine from costing the other program a game.
    """
    openings = bench.corpus / (OTHELLO_OPENINGS if game == "othello" else DRAUGHTS_OPENINGS)
    players = [f"best:time={milliseconds:.2f}ms,book=no", f"bot:margin=5s,{bot}"]
    [answer] = bench.run("match", game, *players, f"--games={games}", f"--openings={openings}", SEED)
    if any(player["forfeits"] for player in answer["players"]):
        faults = [player["faults"] for player in answer["players"]]
        raise RuntimeError(f"the score of {tally(answer)} includes forfeits: {faults}")
    return answer


def command(name: str) -> str:
    """A peer's command, as a bot's spec has it."""
    if not peer(name):
        raise RuntimeError(f"bench/peers.toml has no {name}")
    return "cmd=" + " ".join(f'"{word}"' for word in peer(name))


def against_ntest(bench: Bench, depth: int, milliseconds: float) -> Row:
    """Two short matches correct a first guess at the time a move that stays below NTest's in all."""
    bot = f"protocol=nboard,depth={depth},{command('ntest')}"
    for games in (8, 24):
        own, other = against(bench, "othello", milliseconds, bot, games)["players"]
        milliseconds *= 0.9 * other["think_seconds"] / own["think_seconds"]
    answer = against(bench, "othello", milliseconds, bot)
    own, other = answer["players"]
    times = f"{milliseconds:.1f} ms a move, {own['think_seconds']:.0f} s against {other['think_seconds']:.0f} s"
    return Row(times, tally(answer), own["score"] >= 0.65 and own["think_seconds"] <= other["think_seconds"])


def ntest(bench: Bench) -> Iterator[Row]:
    """Othello against NTest at depth 10."""
    yield against_ntest(bench, 10, 10)


def ntest_deep(bench: Bench) -> Iterator[Row]:
    """Othello against NTest at depth 14."""
    yield against_ntest(bench, 14, 50)


def rhino(bench: Bench) -> Iterator[Row]:
    """Othello against gtp-rhino at level 3."""
    answer = against(bench, "othello", 20, f'protocol=gtp,cmd="{installed("gtp-rhino")}" --level=3')
    yield Row("20 ms a move", tally(answer), answer["players"][0]["score"] >= 0.85)


def dame(bench: Bench) -> Iterator[Row]:
    """International draughts against dame-rs."""
    answer = against(bench, "draughts", 100, f'protocol=hub,time=100ms,cmd="{from_pypi(DAME) / "dame"}" hub')
    yield Row("100 ms a move", tally(answer), answer["players"][0]["score"] >= 0.8)


def scan(bench: Bench) -> Iterator[Row]:
    """International draughts against Scan 2.0."""
    answer = against(bench, "draughts", 100, f"protocol=hub,time=100ms,{command('scan')}")
    yield Row("100 ms a move", tally(answer), answer["players"][0]["score"] >= 0.4)
