"""The answer of a game's `board`, in the form that the terminal and the page are drawn from."""

import reprlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ._checked import MOST_SEATS, CheckedRules
from ._rules import Square

_LONGEST_SIDE = 26
_EMPTY = ("", ".")
# The letter of each seat's pieces, where a square names its owner and nothing else.
_LETTERS = "XOAB"


class Cell(NamedTuple):
    """A square that is no gap."""

    text: str
    seat: int | None
    # Whether the text is one letter, which is drawn on a piece.
    is_piece: bool
    # The index, among the legal moves, of the one that a click makes.
    move: int | None


def _cell(square: Square, moves: Sequence[Any]) -> Cell:
    text = "" if square.text is None else str(square.text).strip()
    if text in _EMPTY:
        text = "" if square.seat is None else _LETTERS[square.seat]
    is_piece = square.seat is not None and len(text) == 1 and not isinstance(square.text, int)
    move = moves.index(square.move) if square.move is not None and square.move in moves else None
    return Cell(text, square.seat, is_piece, move)


def cells(rules: CheckedRules, state: Any, moves: Sequence[Any]) -> list[list[Cell | None]]:
    """The rows of the board, all of one length, with None for a gap."""
    given, seats = rules.call("board", state), rules.seats or MOST_SEATS

    def broken(law: str) -> Exception:
        return rules.broken("board", [state], law)

    def read(item: Any) -> Cell | None:
        square = item if isinstance(item, Square) else Square(item)
        if square.seat is not None and not (isinstance(square.seat, int) and 0 <= square.seat < seats):
            raise broken(f"a square's seat is a number from 0 to {seats - 1}, not {reprlib.repr(square.seat)}")
        if not str(square.text).isprintable():
            raise broken(f"a square cannot show {reprlib.repr(square.text)}")
        return None if item is ... else _cell(square, moves)

    if not isinstance(given, Iterable) or isinstance(given, str) or not all(isinstance(it, Iterable) for it in given):
        raise broken(f"board has to return a list of rows, not {reprlib.repr(given)}")
    rows = [[read(item) for item in row] for row in given]
    width = max(map(len, rows), default=0)
    if not (0 < len(rows) <= _LONGEST_SIDE and 0 < width <= _LONGEST_SIDE):
        raise broken(f"a board has 1 to {_LONGEST_SIDE} rows and columns, not {len(rows)} by {width}")
    return [row + [None] * (width - len(row)) for row in rows]


def has_a_move_for_each_column(boards: Iterable[list[list[Cell | None]]]) -> bool:
    """Whether squares name moves on these boards, and no column ever has two different ones."""
    columns = (column for board in boards for column in zip(*board, strict=True))
    counts = (len({cell.move for cell in column if cell and cell.move is not None}) for column in columns)
    return max(counts, default=0) == 1
