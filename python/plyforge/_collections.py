"""Finding, exploring and reviewing the games of many files."""

import os
from collections.abc import Iterable

from . import _native
from ._arguments import Path, Time, duration, game_of, several
from ._native import Game, State
from ._reading import read
from ._session import Session
from .results import Exploration, Found, Reviews


def _selection(files: Path | Iterable[Path], name: str | Iterable[str] | None) -> dict[str, object]:
    return {"files": [files] if isinstance(files, str | os.PathLike) else list(files), "names": several(name)}


def _position(position: State | str | None, moves: str | Iterable[str] | None) -> dict[str, object]:
    listed = moves if moves is None or isinstance(moves, str) else "".join(f"{move}, " for move in moves)
    return {"state" if isinstance(position, State) else "position": position, "moves": listed}


def find(
    game: Game | str,
    files: Path | Iterable[Path],
    *,
    position: State | str | None = None,
    moves: str | Iterable[str] | None = None,
    name: str | Iterable[str] | None = None,
    to: str | None = None,
    encoding: str | None = None,
) -> Found:
    """The games that reach a position, by any order of moves or any symmetry, and that the named players are in.

    With `to`, the answer's `text` has the games in that format. A damaged game gives a warning.
    """
    options = {**_selection(files, name), **_position(position, moves), "to": to}
    return read(Found, _native.find(Session(encoding=encoding), game_of(game), options))


def explore(
    game: Game | str,
    files: Path | Iterable[Path],
    *,
    position: State | str | None = None,
    moves: str | Iterable[str] | None = None,
    name: str | Iterable[str] | None = None,
    side: str | None = None,
    time: Time | None = None,
    depth: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    encoding: str | None = None,
) -> Exploration:
    """Each move's games and score in a position, beside the engine's value and the opening's name.

    With a `name`, only the games count in which that player had `side`, which by default is the side to move.
    """
    engine = {"time": duration(time), "depth": depth, "threads": threads, "seed": seed}
    options = {**_selection(files, name), **_position(position, moves), **engine, "side": side}
    return read(Exploration, _native.explore(Session(encoding=encoding), game_of(game), options))


def review_files(
    game: Game | str,
    files: Path | Iterable[Path],
    *,
    name: str | Iterable[str] | None = None,
    number: int | Iterable[int] | None = None,
    to: str | None = None,
    html: Path | None = None,
    force: bool = False,
    time: Time | None = None,
    depth: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    encoding: str | None = None,
) -> Reviews:
    """The review of each game in some files, and each player's totals.

    With `to`, the answer's `text` has the games in that format, with the reviews as comments and variations.
    """
    engine = {"time": duration(time), "depth": depth, "threads": threads, "seed": seed}
    options = {**_selection(files, name), **engine, "numbers": several(number), "to": to, "html": html, "force": force}
    return read(Reviews, _native.review_files(Session(encoding=encoding), game_of(game), options))
