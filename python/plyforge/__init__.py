"""Plays, analyses, solves, learns and ranks board games.

>>> import plyforge
>>> plyforge.solve("connect4", "226744515337").score
7
"""

from . import results
from ._analysis import analyse, games, review, solve, solve_all
from ._arena import match, rate, report, tournament, tune
from ._collections import explore, find, review_files
from ._errors import InputError, PlyforgeError, PlyforgeWarning, RulesError
from ._loading import check
from ._native import VERSION as __version__
from ._native import Batch, Game, State
from ._players import Player
from ._records import Record, format_records, parse_records, read_records
from ._rules import CHANCE, Rules, Square, Turn
from ._tables import build_tables, check_tables, estimate_tables, list_tables
from ._training import train
from ._tree import Line, Node

__all__ = [
    "CHANCE",
    "Batch",
    "Game",
    "InputError",
    "Line",
    "Node",
    "Player",
    "PlyforgeError",
    "PlyforgeWarning",
    "Record",
    "Rules",
    "RulesError",
    "Square",
    "State",
    "Turn",
    "__version__",
    "analyse",
    "build_tables",
    "check",
    "check_tables",
    "estimate_tables",
    "explore",
    "find",
    "format_records",
    "games",
    "list_tables",
    "match",
    "parse_records",
    "rate",
    "read_records",
    "report",
    "results",
    "review",
    "review_files",
    "solve",
    "solve_all",
    "tournament",
    "train",
    "tune",
]
