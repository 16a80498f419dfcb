"""The kinds of argument that the package's functions share."""

import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, TypeAlias

from ._errors import InputError
from ._native import Game, State
from ._rules import Rules

Path: TypeAlias = str | os.PathLike[str]
GameLike: TypeAlias = Game | Path | Rules | type[Rules]
Time: TypeAlias = str | float | timedelta


def game_of(game: GameLike) -> Game:
    """A game, or the one that a spec, a class of rules or its file gives."""
    game = game if isinstance(game, Game) else Game(game)
    game._make_current()
    return game


def state_of(game: Game, position: State | str) -> State:
    """A state of this game, or the one that a position's text gives."""
    if isinstance(position, str):
        return game.state(position)
    if not isinstance(position, State):
        raise TypeError(f"a position is a str or a State, not {position!r}")
    if position.game != game and position.game.spec == game.spec:
        raise InputError(f"the state is one of another version of {game.spec}; give its own game, state.game")
    if position.game != game:
        raise InputError(f"the state is one of {position.game.spec}, not of {game.spec}")
    return position


def states_of(game: Game, positions: Sequence[State | str]) -> list[State]:
    """Each as a state. An error says which is wrong, counting from 0."""
    states = []
    for index, position in enumerate(positions):
        try:
            states.append(state_of(game, position))
        except InputError as error:
            raise InputError(f"position {index}: {error}") from None
    return states


def duration(value: Time | None) -> str | None:
    """A time as text. A number is seconds."""
    if value is None or isinstance(value, str):
        return value
    return f"{1000 * (value.total_seconds() if isinstance(value, timedelta) else value):.3f}ms"


def several(value: Any) -> list[Any]:
    """The values of an option that may be repeated, of which one may be given bare."""
    if value is None:
        return []
    is_one = isinstance(value, str) or callable(value) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)
