"""Building, listing and checking endgame tables."""

from . import _native
from ._arguments import GameLike, game_of
from ._reading import read
from ._session import Session
from .results import TableCheck, TableEstimate, TableListing


def build_tables(game: GameLike, *, pieces: int | None = None, threads: int | None = None) -> TableListing:
    """Builds a game's tables in the cache, going on from the parts that are there."""
    return read(TableListing, _native.build_tables(Session(), game_of(game), {"pieces": pieces, "threads": threads}))


def estimate_tables(game: GameLike, *, pieces: int | None = None, threads: int | None = None) -> TableEstimate:
    """The time, disk and memory that `build_tables` would take."""
    keywords = {"pieces": pieces, "threads": threads}
    return read(TableEstimate, _native.estimate_tables(Session(), game_of(game), keywords))


def check_tables(game: GameLike, *, pieces: int | None = None, threads: int | None = None) -> TableCheck:
    """Compares a table's positions with those after their moves. By default it takes the largest that is there."""
    return read(TableCheck, _native.check_tables(Session(), game_of(game), {"pieces": pieces, "threads": threads}))


def list_tables() -> list[TableListing]:
    """The tables in the cache."""
    return read(list[TableListing], _native.list_tables(Session()))
