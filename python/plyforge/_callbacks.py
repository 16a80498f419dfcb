"""Python functions as the native code meets them."""

import atexit
import inspect
import os
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

from ._errors import InputError
from ._fingerprint import fingerprint
from ._native import Engine, Game, State, forget_threads, shut_down

atexit.register(shut_down)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=forget_threads)


@dataclass
class Seat:
    """A function's place in one game. The players that it calls there begin afresh, from the game's seed."""

    seeds: random.Random
    engines: dict[tuple[object, Game], Engine] = field(default_factory=dict)


class _Current(threading.local):
    seat: Seat | None = None


current = _Current()


class Callback:
    """A function that chooses moves or evaluates states."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        # It is taken here, and travels with the function to a cluster's workers.
        self.fingerprint = fingerprint(function)
        try:
            is_bound = "rng" in getattr(function, "keywords", ())
            self._takes_rng = "rng" in inspect.signature(function).parameters and not is_bound
        except ValueError:
            self._takes_rng = False

    def begin(self, seed: int) -> Callable[[State], str]:
        """The function as the player of one game."""
        extras = {"rng": random.Random(seed)} if self._takes_rng else {}
        seat = Seat(random.Random(~seed))

        def choose(state: State) -> str:
            before, current.seat = current.seat, seat
            try:
                move = self.function(state, **extras)
            finally:
                current.seat = before
            if not isinstance(move, str):
                raise TypeError(f"{name_of(self.function)} must return one of the state's legal moves, not {move!r}")
            return move

        return choose

    def refuse(self, value: object) -> NoReturn:
        """Says what is wrong with a value that the function gave as an evaluation."""
        message = f"{name_of(self.function)} must return a number, not {value!r}"
        raise InputError(message) if value != value else TypeError(message)  # noqa: PLR0124


def name_of(function: Callable[..., Any]) -> str:
    """What a function is called in reports."""
    named = getattr(function, "func", function)
    return str(getattr(named, "__name__", type(named).__name__)).strip("<>")
