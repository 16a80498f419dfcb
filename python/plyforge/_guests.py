"""Python functions as the native code meets them."""

import ctypes
import inspect
import random
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from ._errors import InputError
from ._fingerprint import fingerprint
from ._native import State


class Guest:
    """A function that chooses moves or evaluates states."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        # It is taken here, and travels with the function to a cluster's workers.
        self.fingerprint = fingerprint(function)
        try:
            self._takes_rng = "rng" in inspect.signature(function).parameters
        except ValueError:
            self._takes_rng = False

    def begin(self, seed: int) -> Callable[[State], str]:
        """The function as the player of one game."""
        extras = {"rng": random.Random(seed)} if self._takes_rng else {}

        def choose(state: State) -> str:
            move = self.function(state, **extras)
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


def interrupt(threads: Iterable[int]) -> None:
    """Raises KeyboardInterrupt in these threads, whose functions have not returned though their work was stopped."""
    for thread in threads:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))
