"""Players: ours by their specs, and Python's by their functions."""

import os
import random
import re
from collections.abc import Callable
from typing import Any, TypeAlias

from ._callbacks import Callback, Seat, current, name_of
from ._errors import InputError
from ._native import Engine, State

Chooser: TypeAlias = Callable[..., str]
Evaluation: TypeAlias = Callable[[State, int], float]


class Player:
    """A spec such as "mcts:sims=500", or a function from a state to a move. Called with a state, it gives its move.

    `eval` is a function of a state and a seat, which says how good the one is for the other, and takes the place
    of the search's own evaluation. `name` is for reports. `seed` repeats the moves of direct calls.
    """

    __module__ = "plyforge"

    def __init__(
        self,
        spec: str | Chooser,
        /,
        *,
        eval: Evaluation | None = None,
        name: str | None = None,
        seed: int | None = None,
    ) -> None:
        if not isinstance(spec, str) and not callable(spec):
            raise TypeError(f"a player is a spec, a function or a Player, not {spec!r}")
        if eval is not None and not (callable(eval) and isinstance(spec, str)):
            raise TypeError('eval is a function, and goes with the spec of a search, such as "alphabeta:depth=4"')
        if not isinstance(name, str | None):
            raise TypeError(f"a name is a str, not {name!r}")
        if name is not None and '"' in name:
            raise InputError(f"a name cannot hold a double quote: {name!r}")
        self._source, self._eval, self._name, self._seed = spec, eval, name, seed
        self._begin()

    def _begin(self) -> None:
        self._seat, self._process = Seat(random.Random(self._seed)), os.getpid()

    def __call__(self, state: State) -> str:
        """Its move. It keeps its tables from one call to the next, unless it has an `eval`, which may change."""
        if not isinstance(state, State):
            raise TypeError(f"a player is called with a State, not {state!r}")
        if self._process != os.getpid():
            # A fork leaves an engine without its threads.
            self._begin()
        seat = current.seat or self._seat
        # An engine that is at work is not there for another thread, and one that has raised is not put back.
        key = (self if current.seat else None, state.game)
        engine = seat.engines.pop(key, None)
        if engine is None:
            player_specs = PlayerSpecs()
            engine = Engine(state.game, player_specs.add(self), player_specs.callbacks, seat.seeds.getrandbits(64))
        move = engine.choose(state)
        if self._eval is None:
            seat.engines[key] = engine
        return move

    def __repr__(self) -> str:
        keywords = {"eval": self._eval, "name": self._name, "seed": self._seed}
        options = "".join(f", {key}={value!r}" for key, value in keywords.items() if value is not None)
        return f"Player({self._source!r}{options})"

    def __getstate__(self) -> dict[str, Any]:
        return {"given": self._source, "eval": self._eval, "name": self._name, "seed": self._seed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Player.__init__(self, state["given"], eval=state["eval"], name=state["name"], seed=state["seed"])

    def _spec(self) -> tuple[str, Callable[..., Any] | None]:
        """Its spec, and the function that the spec stands for."""
        name, function = self._name, self._source if callable(self._source) else self._eval
        kind, _, rest = self._source.partition(":") if isinstance(self._source, str) else ("python", "", "")
        if function is None and name is None:
            return str(self._source), None
        if name is None and function is not None and not re.search(r"(^|,)\s*name\s*=", rest, re.IGNORECASE):
            label = name_of(function).replace('"', "'")
            prefix = f"{kind}:{rest}{',' if rest else ''}eval=".replace('"', "") if self._eval else ""
            name = prefix + label
        # These go first, because a bot's `cmd` takes all that follows it.
        options = ["eval=python" if self._eval else "", "" if name is None else f'name="{name}"', rest]
        return f"{kind}:{','.join(filter(None, options))}", function


PlayerLike: TypeAlias = str | Player | Chooser


class PlayerSpecs:
    """The players of one job: their specs, and the functions that some of those stand for."""

    def __init__(self) -> None:
        self.callbacks: dict[str, Callback] = {}

    def add(self, player: PlayerLike) -> str:
        """The player's spec."""
        spec, function = (player if isinstance(player, Player) else Player(player))._spec()
        if function is not None:
            # A comma changes nothing in a spec, and tells two functions of one name apart.
            while spec in self.callbacks and self.callbacks[spec].function is not function:
                spec += ","
            self.callbacks[spec] = Callback(function)
        return spec
