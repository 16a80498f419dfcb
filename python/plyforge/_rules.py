"""What the author of a game writes: a subclass of `Rules`."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, TypeAlias


class Chance(enum.Enum):
    """The type of `CHANCE`."""

    CHANCE = "chance"

    def __repr__(self) -> str:
        return "CHANCE"


CHANCE: Final = Chance.CHANCE
"""What `Rules.turn` returns when a die is rolled or a card is drawn."""

Turn: TypeAlias = int | Chance | Sequence[float]


@dataclass(frozen=True)
class Square:
    """A square of a board: what it shows, whose that is, and the move that a click on it makes."""

    __module__ = "plyforge"

    text: str | int | None = None
    seat: int | None = None
    move: Any = None


class Rules(ABC):
    """The rules of a game for two to four players. A subclass defines `start`, `turn`, `moves` and `play`.

    A state is plain data: numbers, strings, None and enums, in tuples, lists, sets, dicts and dataclasses. It holds
    all that decides what can happen next, and is never changed. A move is such data too, and has to be hashable.

    A subclass may also define these methods:

    - `board(state)`: the rows of the board, from the top. Each item is None, a number, a string or a `Square`, and
      `...` leaves a gap.
    - `evaluate(state, seat)`: how good an unfinished game looks for a seat.
    - `encode(state, seat)`: a network's inputs, as a seat sees the state.
    - `write_move(state, move)`: a move's name.
    - `write_position(state)` and `read_position(text)`: a state as one line of text, and back.
    - `moves_left(state)`: the most moves that the game can still last. It lets a game with chance be solved.

    The attributes that are left as None are found by playing random games.
    """

    __module__ = "plyforge"

    name: str | None = None
    """The game's name in specs and in stored files. The default is the class's name in lower case."""
    seats: int | Sequence[str] | None = None
    """The number of players, or their names."""
    has_chance: bool | None = None
    """Whether `turn` ever returns `CHANCE`."""
    repetition_limit: int | None = None
    """The game is drawn when a state occurs this many times. The default is 3 if states recur without chance."""
    largest_payoff: int | None = None
    """If this is set, payoffs are points, and searches play for as many as they can get and not only to win."""
    evaluation_scale: float | None = None
    """The evaluation that is worth half the largest payoff."""
    actions: Iterable[Any] | None = None
    """Every move that a seat can ever make, in the order of a network's outputs."""

    @abstractmethod
    def start(self) -> Any:
        """The state that a game begins in."""

    @abstractmethod
    def turn(self, state: Any) -> Turn:
        """The seat to move, counted from 0; or `CHANCE`; or, if the game is over, each seat's payoff."""

    @abstractmethod
    def moves(self, state: Any) -> Iterable[Any]:
        """The legal moves, of which there is at least one. Chance's may be a dict that gives their probabilities."""

    @abstractmethod
    def play(self, state: Any, move: Any) -> Any:
        """The new state after a legal move."""
