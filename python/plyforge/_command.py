"""Running one of the command line's commands, so that Python has its options, its answers and its messages."""

import json
import logging
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeAlias

from . import _native, _ray
from ._errors import InputError, PlyforgeWarning
from ._native import Game, State
from ._players import Cast

Path: TypeAlias = str | os.PathLike[str]
Time: TypeAlias = str | float | timedelta
Answer: TypeAlias = dict[str, Any]

_LOG = logging.getLogger("plyforge")
# Progress is logged this often, in seconds.
_PERIOD = 5


def run(
    command: str,
    words: Sequence[Path],
    options: Mapping[str, object],
    *,
    cast: Cast | None = None,
    states: Sequence[State] | None = None,
    results: Sequence[Sequence[Sequence[str]]] | None = None,
    on_answer: Callable[[Answer], None] | None = None,
) -> list[Answer]:
    """The command's lines of JSON. The first that tells of an error is raised."""
    answers: list[Answer] = []
    guests, logged = cast.guests if cast else {}, time.monotonic()

    def hear(kind: str, text: str) -> None:
        nonlocal logged
        if kind == "answer":
            answers.append(_checked(json.loads(text)))
            if on_answer:
                on_answer(answers[-1])
        elif kind == "warning":
            warn(text)
        elif kind == "remark" or (text and time.monotonic() - logged > _PERIOD):
            _LOG.info("%s", text)
            logged = time.monotonic()

    flags = [word for name, value in options.items() for word in _flags(name, value)]
    # Ray is reached from this thread, because it wants to handle signals.
    cluster = None if options.get("ray") is None else _ray.connect(str(options["ray"]), guests)
    line = [command, *flags, "--", *(os.fsdecode(word) for word in words)]
    _native.call(line, guests, states, results, lambda _: cluster, hear)
    return answers


def _checked(answer: Answer) -> Answer:
    if answer.get("error"):
        raise InputError(f"line {answer['line']}: {answer['error']}" if "line" in answer else answer["error"])
    return answer


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if isinstance(value, list):
        return [word for item in value for word in _flags(name, item)]
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    return [f"{flag}={os.fsdecode(value) if isinstance(value, os.PathLike | bytes) else value}"]


def warn(text: str) -> None:
    """Warns as from the line that called the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, PlyforgeWarning, stacklevel=level)


def game_of(game: Game | str) -> Game:
    """A game, or the one that a spec names."""
    return game if isinstance(game, Game) else Game(game)


def state_of(game: Game, position: State | str) -> State:
    """A state of this game, or the one that a position's text gives."""
    if isinstance(position, str):
        return game.state(position)
    if not isinstance(position, State):
        raise TypeError(f"a position is a str or a State, not {position!r}")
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
    """A time as the command line writes it. A number is seconds."""
    if value is None or isinstance(value, str):
        return value
    return f"{1000 * (value.total_seconds() if isinstance(value, timedelta) else value):.3f}ms"


def several(value: Any) -> list[Any]:
    """The values of an option that may be repeated, of which one may be given bare."""
    is_one = isinstance(value, str) or callable(value) or not isinstance(value, Iterable)
    return [value] if is_one else list(value)
