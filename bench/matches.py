"""Strength, by matches: among our own players, and against other programs."""

import math
from collections.abc import Iterator

from harness import SEED, Answer, Bench, Row, from_pypi, installed, peer

DAME = "dame-rs==0.2.0"
RUSSIAN = "draughts:rules=russian"
OPENINGS = {
    "othello": "othello/openings/xot-small.txt",
    "draughts": "draughts/openings/intl_3move_uniq.fen",
    RUSSIAN: "draughts/openings/150russian_and_brazilian.json",
    "checkers": "draughts/openings/3move_english.json",
}
# Each pair of chess games begins with random moves.
CHESS_START = "--random-plies=4"
# These end a game once both players agree on its result. Both have to count in pawns, or in men.
CHESS_ADJUDICATION = ("--adjudicate-win=4,4", "--adjudicate-draw=0.1,8,30")
DRAUGHTS_ADJUDICATION = ("--adjudicate-win=3,4", "--adjudicate-draw=0.08,8,30")
# GuiNN's scores stay further from zero in a drawn ending.
CHECKERS_ADJUDICATION = ("--adjudicate-win=3,4", "--adjudicate-draw=0.3,5,22")
# A match that needs the whole machine ends its games sooner.
THREADS_ADJUDICATION = ("--adjudicate-win=2,3", "--adjudicate-draw=0.25,4,20")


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
    """At equal time: each network of Othello and draughts against its patterns, and each draughts rule set's patterns
    against its hand-made evaluation, by a sequential test."""
    yield contest(bench, "othello", "best:time=2ms,book=no", "best:time=2ms,eval=patterns", 400)
    players = [f"alphabeta:time=1ms,eval={name}" for name in ("patterns", "positional")]
    for rules in ("international", "brazilian", "english", "russian", "pool"):
        yield contest(bench, f"draughts:rules={rules}", "best:time=2ms", "best:time=2ms,eval=patterns", 300)
        [answer] = bench.run("match", f"draughts:rules={rules}", *players, "--sprt=0,10", SEED)
        yield Row(rules, tally(answer), answer["sprt"]["accepted"] == "H1")


def without_forfeits(answer: Answer) -> Answer:
    """The answer of a match, which counts only if every game was decided on the board."""
    if any(player["forfeits"] for player in answer["players"]):
        faults = [player["faults"] for player in answer["players"]]
        raise RuntimeError(f"the score of {tally(answer)} includes forfeits: {faults}")
    return answer


def against(bench: Bench, game: str, milliseconds: float, bot: str, *rules: str, games: int = 400) -> Answer:
    """A match of `best`, on one thread and without its book, against a program that must not forfeit.

    The wide margin keeps a stall of the machine from costing the other program a game.
    """
    start = f"--openings={bench.corpus / OPENINGS[game]}" if game in OPENINGS else CHESS_START
    players = [f"best:time={milliseconds:.2f}ms,book=no", f"bot:margin=5s,{bot}"]
    [answer] = bench.run("match", game, *players, f"--games={games}", start, *rules, SEED)
    return without_forfeits(answer)


def command(name: str) -> str:
    """A peer's command, as a bot's spec has it."""
    if not peer(name):
        raise RuntimeError(f"bench/peers.toml has no {name}")
    return "cmd=" + " ".join(f'"{word}"' for word in peer(name))


def against_ntest(bench: Bench, depth: int, milliseconds: float) -> Row:
    """Two short matches correct a first guess at the time a move that stays below NTest's in all."""
    bot = f"protocol=nboard,depth={depth},{command('ntest')}"
    for games in (8, 24):
        own, other = against(bench, "othello", milliseconds, bot, games=games)["players"]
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
    answer = against(bench, "draughts", 100, f"protocol=hub,time=100ms,{command('scan')}", *DRAUGHTS_ADJUDICATION)
    yield Row("100 ms a move", tally(answer), answer["players"][0]["score"] >= 0.5)


def kestog(bench: Bench) -> Iterator[Row]:
    """Russian draughts against KestoG 1.4."""
    answer = against(bench, RUSSIAN, 100, f"protocol=hub,time=100ms,{command('kestog')}", *DRAUGHTS_ADJUDICATION)
    yield Row("100 ms a move", tally(answer), answer["players"][0]["score"] >= 0.55)


def guinn(bench: Bench) -> Iterator[Row]:
    """English draughts against GuiNN Checkers 2.06."""
    answer = against(bench, "checkers", 100, f"protocol=hub,time=100ms,{command('guinn')}", *CHECKERS_ADJUDICATION)
    yield Row("100 ms a move", tally(answer), answer["players"][0]["score"] >= 0.5)


def glaurung(bench: Bench) -> Iterator[Row]:
    """Chess against Glaurung 2.2."""
    options = "options=Threads=1;OwnBook=false;Ponder=false"
    bot = f'protocol=uci,time=100ms,{options},cmd="{installed("glaurung")}"'
    answer = against(bench, "chess", 100, bot, *CHESS_ADJUDICATION)
    yield Row("100 ms a move", tally(answer), answer["players"][0]["score"] >= 0.58)


def chess_threads(bench: Bench) -> Iterator[Row]:
    """Chess on two threads against chess on one, a game at a time."""
    players = [f"best:time=100ms,book=no,threads={threads}" for threads in (2, 1)]
    rules = ["--games=400", "--threads=1", CHESS_START, *THREADS_ADJUDICATION, SEED]
    [answer] = bench.run("match", "chess", *players, *rules)
    elo = without_forfeits(answer)["elo"]
    gain = f"{elo['difference']:+.0f} Elo ({elo['low']:+.0f} to {elo['high']:+.0f})"
    yield Row("100 ms a move", f"{tally(answer)}; {gain}", elo["difference"] >= 40)
