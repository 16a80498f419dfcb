"""Plays, analyses, solves, learns and ranks board games.

>>> import plyforge
>>> plyforge.solve("connect4", "226744515337").score
7
"""

from . import results
from ._analysis import analyse, games, review, solve, solve_all
from ._arena import match, rate, report, tournament
from ._errors import InputError, PlyforgeError, PlyforgeWarning
from ._native import VERSION as __version__
from ._native import Batch, Game, State
from ._players import Player
from ._records import Record, format_records, parse_records, read_records
from ._training import train

__all__ = [
    "Batch",
    "Game",
    "InputError",
    "Player",
    "PlyforgeError",
    "PlyforgeWarning",
    "Record",
    "State",
    "__version__",
    "analyse",
    "format_records",
    "games",
    "match",
    "parse_records",
    "rate",
    "read_records",
    "report",
    "results",
    "review",
    "solve",
    "solve_all",
    "tournament",
    "train",
]
