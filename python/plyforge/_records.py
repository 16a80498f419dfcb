"""Files of played games."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from . import _native
from ._arguments import Path, game_of
from ._errors import InputError
from ._native import Game, State
from ._session import warn
from ._tree import Line, read_line


@dataclass(frozen=True)
class Record:
    """A played game: its last state, which has its moves, and what is known about it.

    `payoffs` are there if it was finished, given up or agreed drawn. With an `error`, `state` is as far as it got.
    A game with comments, marks or variations has them in its `tree`.
    """

    __module__ = "plyforge"

    state: State
    players: list[str] = field(default_factory=list)
    payoffs: list[float] | None = None
    tags: dict[str, str] = field(default_factory=dict)
    error: str | None = None
    tree: Line | None = field(default=None, repr=False)


def read_records(game: Game | str, path: Path, *, strict: bool = True, encoding: str | None = None) -> list[Record]:
    """The games of a file in any format that `replay` reads. A bad game is raised if `strict`, or has an `error`."""
    return _read(game, path, "", strict, encoding)


def parse_records(game: Game | str, text: str, *, strict: bool = True) -> list[Record]:
    """As `read_records`, from the text of such a file."""
    return _read(game, None, text, strict, None)


def _read(game: Game | str, path: Path | None, text: str, strict: bool, encoding: str | None) -> list[Record]:
    records = []
    for number, found in enumerate(_native.read_records(game_of(game), path, text, {"encoding": encoding}), 1):
        state, players, payoffs, tags, tree, warnings, error = found
        if error and strict:
            raise InputError(f"game {number}, {error}")
        for warning in warnings:
            warn(f"game {number}, {warning}")
        records.append(
            Record(state, players, payoffs, dict(tags), error, read_line(json.loads(tree)) if tree else None)
        )
    return records


def format_records(records: Iterable[Record | State], format: str = "record") -> str:
    """The text of a file of these games: our own records, or the game's ggf, transcript, pdn, pgn, mat or sgf.

    A warning says what the format cannot hold.
    """
    text, warning = _native.write_records([native_record(record) for record in records], format)
    if warning:
        warn(warning)
    return text


def native_record(
    game: Record | State,
) -> tuple[State, list[str], list[float] | None, list[tuple[str, str]], Line | None]:
    """A game as the native code takes it."""
    record = game if isinstance(game, Record) else Record(game)
    return record.state, record.players, record.payoffs, list(record.tags.items()), record.tree
