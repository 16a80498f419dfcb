"""Calls of a game's `Rules` that check each answer, and report a fault with the position and the author's line."""

import enum
import math
import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _plain_data
from ._blame import place_of_definition, place_of_exception, place_of_return, summary
from ._errors import RulesError
from ._rules import Chance, Rules

MOST_SEATS = 4
_PLAIN = "numbers, strings, None and enums, in tuples, lists, sets, dicts and dataclasses"
# Lists of moves and game records give these characters a meaning.
_NOT_IN_A_NAME = re.compile(r"""[\s\x00-\x1f,;"'()\[\]{}]+""")
_LONGEST_POSITION = 400


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and math.isfinite(value)


def _default_name(move: Any) -> str:
    if isinstance(move, enum.Enum):
        return (move.name or str(move.value)).lower()
    if isinstance(move, frozenset):
        return "-".join(sorted(map(_default_name, move)))
    if (parts := _plain_data.parts(move)) is not None:
        return "-".join(_default_name(part) for _, part in parts) or "pass"
    return "pass" if move is None else str(move)


class CheckedRules:
    """The methods of `Rules`, with their answers in one form."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.seats = self._declared_seats()
        # Equal sets and dicts may list their items in different orders, so moves that may come from one are sorted.
        self.sorts_moves = False
        # The classes that a position's text may name.
        self.classes: set[type] = set()

    def _declared_seats(self) -> int | None:
        seats = self.rules.seats
        count = len(seats) if isinstance(seats, tuple | list) else seats
        if count is not None and not (isinstance(count, int) and 2 <= count <= MOST_SEATS):
            raise self.bad_attribute("seats", f"a number from 2 to {MOST_SEATS}, or as many names")
        return count

    def has(self, method: str) -> bool:
        """Whether the author has defined an optional method."""
        return callable(getattr(self.rules, method, None))

    def bad_attribute(self, name: str, wanted: str) -> RulesError:
        """The error for an attribute with a wrong value."""
        value = reprlib.repr(getattr(self.rules, name))
        return RulesError(f"{type(self.rules).__name__}.{name} has to be {wanted}, not {value}")

    def _circumstances(self, method: str, arguments: Sequence[Any]) -> str:
        if method in ("start", "read_position"):
            return ""
        try:
            position = self.rules.write_position(arguments[0])  # type: ignore[attr-defined]
        except Exception:  # noqa: BLE001
            try:
                position = _plain_data.write(arguments[0])
            except _plain_data.NotPlainData:
                position = repr(arguments[0])
        position = str(position)
        position = position if len(position) <= _LONGEST_POSITION else position[:_LONGEST_POSITION] + "..."
        move = f", and the move is {reprlib.repr(arguments[1])}" if method in ("play", "write_move") else ""
        return f"; the position is {position}{move}"

    def failure(self, method: str, arguments: Sequence[Any], exception: BaseException) -> BaseException:
        """What to raise for an exception that has come out of a method."""
        if isinstance(exception, KeyboardInterrupt):
            return exception
        place = place_of_exception(exception) or place_of_definition(getattr(self.rules, method))
        error = RulesError(f"{place}: {summary(exception)}{self._circumstances(method, arguments)}")
        error.__cause__ = exception
        return error

    def broken(self, method: str, arguments: Sequence[Any], law: str, *, is_in_answer: bool = True) -> RulesError:
        """The error for a law that a method has broken, by its answer or else by what it did on the way."""
        function, circumstances = getattr(self.rules, method), self._circumstances(method, arguments)
        place = place_of_return(function, arguments) if is_in_answer else place_of_definition(function)
        return RulesError(f"{place}: {law}{circumstances}")

    def changed_state(self, method: str, arguments: Sequence[Any]) -> RulesError:
        """The error for a method that has changed the state that it was given."""
        law = f"{method} must not change the state that it is given; copy the parts that change"
        return self.broken(method, arguments, law, is_in_answer=False)

    def call(self, method: str, *arguments: Any) -> Any:
        """A method's answer. A generator is run to its end."""
        try:
            answer = getattr(self.rules, method)(*arguments)
            return list(answer) if hasattr(answer, "__next__") else answer
        except (Exception, SystemExit) as exception:
            raise self.failure(method, arguments, exception) from exception

    def state_from(self, method: str, *arguments: Any) -> Any:
        """The state that `start`, `play` or `read_position` returns."""
        state = self.call(method, *arguments)
        if state is None:
            raise self.broken(method, arguments, f"{method} has to return a state, not None")
        try:
            _plain_data.write(state)
        except (_plain_data.NotPlainData, RecursionError) as error:
            raise self.broken(method, arguments, f"a state is made of {_PLAIN}, but {error}") from None
        return state

    def turn(self, state: Any) -> int | Chance | tuple[float, ...]:
        """A seat, `CHANCE` or the payoffs."""
        turn, seats = self.call("turn", state), self.seats or MOST_SEATS
        if isinstance(turn, Chance):
            return turn
        if isinstance(turn, numbers.Integral):
            if 0 <= int(turn) < seats:
                return int(turn)
            law = f"seats are numbered from 0 to {seats - 1}, but turn returned {turn}"
        elif isinstance(turn, Iterable) and not isinstance(turn, Mapping | set) and all(map(_is_number, turn)):
            payoffs: tuple[float, ...] = tuple(map(float, turn))
            if (wanted := self._law_of_payoffs(payoffs)) is None:
                return payoffs
            law = f"{wanted}, but turn returned {reprlib.repr(turn)}"
        else:
            law = f"turn has to return a seat's number, plyforge.CHANCE or the payoffs, not {reprlib.repr(turn)}"
        raise self.broken("turn", [state], law)

    def _law_of_payoffs(self, payoffs: tuple[float, ...]) -> str | None:
        if len(payoffs) != (self.seats or len(payoffs)) or not 2 <= len(payoffs) <= MOST_SEATS:
            return f"a finished game has a payoff for each of {self.seats or f'2 to {MOST_SEATS}'} seats"
        if (largest := self.rules.largest_payoff) is None:
            return None
        if not all(payoff.is_integer() and abs(payoff) <= largest for payoff in payoffs):
            return f"with this largest_payoff, payoffs are whole numbers from {-largest} to {largest}"
        return (
            "in a game of two for points, the payoffs add up to 0" if len(payoffs) == 2 and math.fsum(payoffs) else None
        )

    def moves(self, state: Any, is_chance: bool) -> tuple[list[Any], list[float] | None]:
        """The legal moves, with their probabilities if the rules give any."""
        given = self.call("moves", state)

        def broken(law: str) -> RulesError:
            return self.broken("moves", [state], law)

        if not isinstance(given, Iterable) or isinstance(given, str | bytes):
            raise broken(f"moves has to return a list, not {reprlib.repr(given)}")
        moves, chances = list(given), given if is_chance and isinstance(given, Mapping) else None
        try:
            texts = {move: _plain_data.write(move) for move in moves}
        except TypeError as error:
            raise broken(f"a move has to be hashable plain data, such as a number or a tuple: {error}") from None
        if len(texts) < len(moves):
            twice = next(move for index, move in enumerate(moves) if move in moves[:index])
            advice = "; a dict gives chance's moves their probabilities" if is_chance else ""
            raise broken(f"the move {reprlib.repr(twice)} is listed twice{advice}")
        if chances is not None:
            if not all(_is_number(chance) and chance >= 0 for chance in chances.values()):
                raise broken("a probability has to be a number from 0 to 1")
            if abs((total := float(sum(chances.values()))) - 1) > 1e-6:
                raise broken(f"probabilities have to add up to 1, not {total:g}")
            moves = [move for move in moves if chances[move] > 0]
        if not moves:
            raise broken("a game that is not over has to have a move; list a pass, or let turn end the game")
        if self.sorts_moves or isinstance(given, set | frozenset):
            moves.sort(key=lambda move: (len(texts[move]), texts[move]))
        return moves, None if chances is None else [float(chances[move]) for move in moves]

    def number(self, method: str, *arguments: Any) -> float:
        """The answer of `evaluate` or `moves_left`."""
        value = self.call(method, *arguments)
        if not isinstance(value, numbers.Real) or math.isnan(value):
            raise self.broken(method, arguments, f"{method} has to return a number, not {reprlib.repr(value)}")
        return float(value)

    def inputs(self, state: Any, seat: int, length: int | None) -> list[float]:
        """The answer of `encode`, which has to be of this length if that is known."""
        given = self.call("encode", state, seat)
        try:
            inputs = [float(value) for value in given]
        except (TypeError, ValueError):
            inputs = []
        if not inputs or not all(map(math.isfinite, inputs)):
            law = f"encode has to return a flat list of numbers, not {reprlib.repr(given)}"
        elif len(inputs) != (length or len(inputs)):
            law = f"encode has to return {length} numbers in every position, not {len(inputs)}"
        else:
            return inputs
        raise self.broken("encode", [state, seat], law)

    def move_name(self, state: Any, move: Any) -> str:
        """One word."""
        name = str(self.call("write_move", state, move)) if self.has("write_move") else _default_name(move)
        return "-".join(filter(None, _NOT_IN_A_NAME.split(name))) or "pass"

    def position(self, state: Any) -> str:
        """One line."""
        if not self.has("write_position"):
            return _plain_data.write(state)
        text = self.call("write_position", state)
        if not isinstance(text, str) or not text.isprintable() or not text.strip():
            law = f"write_position has to return one line of text, not {reprlib.repr(text)}"
            raise self.broken("write_position", [state], law)
        return text.strip()

    def read_position(self, text: str) -> Any:
        """The state that `position` has written."""
        if self.has("read_position"):
            return self.state_from("read_position", text)
        return _plain_data.read(text, self.classes)
