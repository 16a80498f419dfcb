"""Questions about games, positions and played games."""

from collections.abc import Iterable, Sequence

from . import _native
from ._arguments import GameLike, Path, Time, duration, game_of, state_of, states_of
from ._errors import InputError
from ._native import State
from ._players import PlayerLike, PlayerSpecs
from ._reading import read
from ._records import Record, native_record
from ._session import Session
from .results import About, Analysis, Review, Solution


def games() -> list[About]:
    """Every game, with its options, evaluations and players."""
    return read(list[About], _native.games())


def _state_from(game: GameLike | State, position: State | str | None, moves: str | Sequence[str]) -> State:
    if isinstance(game, State):
        if position is not None or moves:
            raise TypeError("give a state, or a game with a position and moves, not both")
        return game
    if isinstance(position, State):
        return _state_from(state_of(game_of(game), position), None, moves)
    return game_of(game).state(position, moves)


def analyse(
    game: GameLike | State,
    position: State | str | None = None,
    *,
    moves: str | Sequence[str] = "",
    roll: str | None = None,
    player: PlayerLike = "best",
    all_moves: bool = False,
    lines: int | None = None,
    trace: bool = False,
    trace_depth: int | None = None,
    seed: int | None = None,
) -> Analysis:
    """Chooses a move and explains it, in a state or in a game's position after any moves."""
    state, player_specs = _state_from(game, position, moves), PlayerSpecs()
    if roll is not None and state.facts and "roll" in state.legal_moves():
        state = state.play("roll")
    if state.probabilities() is None and roll is not None:
        raise InputError("roll: there is nothing to roll in this position")
    state = state if roll is None else state.play(roll)
    options = {
        "player": player_specs.add(player),
        "all_moves": all_moves,
        "lines": lines,
        "trace": trace,
        "trace_depth": trace_depth,
        "seed": seed,
    }
    return read(Analysis, _native.analyse(Session(player_specs), state, options))


def solve(
    game: GameLike | State,
    position: State | str | None = None,
    *,
    moves: str | Sequence[str] = "",
    weak: bool = False,
    no_book: bool = False,
    all_moves: bool = False,
    threads: int | None = None,
    hash: int | None = None,
) -> Solution:
    """The exact value of a state, or of a game's position after any moves. `weak` finds only who wins, and
    `all_moves` also finds the value of each move."""
    state = _state_from(game, position, moves)
    return solve_all(state.game, [state], weak=weak, no_book=no_book, all_moves=all_moves, threads=threads, hash=hash)[
        0
    ]


def solve_all(
    game: GameLike,
    positions: Iterable[State | str],
    *,
    weak: bool = False,
    no_book: bool = False,
    all_moves: bool = False,
    threads: int | None = None,
    hash: int | None = None,
    ray: str | None = None,
) -> list[Solution]:
    """Solves many positions, in their order, on every core or on the Ray cluster at the address `ray`."""
    if isinstance(positions, str):
        raise TypeError("positions are a list; solve takes one")
    game = game_of(game)
    states = states_of(game, list(positions))
    options = {"weak": weak, "no_book": no_book, "all_moves": all_moves, "threads": threads, "hash": hash}
    return read(list[Solution], _native.solve(Session(ray=ray, game=game), game, states, options)) if states else []


def review(
    record: Record | State,
    *,
    time: Time | None = None,
    depth: int | None = None,
    threads: int | None = None,
    html: Path | None = None,
    force: bool = False,
    seed: int | None = None,
) -> Review:
    """What each move of a game lost. `time` is for each move, and `html` names a page to write."""
    if isinstance(record, Record) and record.error:
        raise InputError(record.error)
    options = {"time": duration(time), "depth": depth, "threads": threads, "html": html, "force": force, "seed": seed}
    return read(Review, _native.review(Session(), native_record(record), options))
