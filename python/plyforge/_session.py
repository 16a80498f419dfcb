"""What a native job needs from Python while it runs: the user's functions, a cluster, and a handler for messages."""

import logging
import sys
import time
import warnings
from collections.abc import Callable

from . import _ray
from ._errors import PlyforgeWarning
from ._native import Game
from ._players import PlayerSpecs

_LOG = logging.getLogger("plyforge")
# Progress is logged this often, in seconds.
_PERIOD = 5


class Session:
    """The native code reads `functions`, `cluster` and `encoding`, and calls `on_message`.

    `on_checkpoint` is given the JSON of each checkpoint of training.
    """

    def __init__(
        self,
        player_specs: PlayerSpecs | None = None,
        ray: str | None = None,
        on_checkpoint: Callable[[str], None] | None = None,
        encoding: str | None = None,
        game: Game | None = None,
    ) -> None:
        self.encoding = encoding
        self.functions = player_specs.callbacks if player_specs else {}
        # Ray is reached from this thread, because it wants to handle signals.
        self.cluster = None if ray is None else _ray.connect(str(ray), self.functions, [game] if game else [])
        self._on_checkpoint = on_checkpoint
        self._logged = time.monotonic()

    def on_message(self, kind: str, text: str) -> None:
        """Takes a checkpoint, a warning, some information or a note of progress."""
        if kind == "checkpoint":
            if self._on_checkpoint:
                self._on_checkpoint(text)
        elif kind == "warning":
            warn(text)
        elif kind == "info" or (text and time.monotonic() - self._logged > _PERIOD):
            _LOG.info("%s", text)
            self._logged = time.monotonic()


def warn(text: str) -> None:
    """Issues a warning that points at the user's line, not at one inside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, PlyforgeWarning, stacklevel=level)
