"""A game's `Rules` as the native code meets them.

The native code calls the four methods itself, and comes here for all that is rare: an answer of an unusual kind, a
fault, a name or a board. It knows a move by its index in `Adapter.moves`.
"""

import inspect
import math
import re
import statistics
import threading
import zlib
from dataclasses import dataclass
from typing import Any

from . import _board, _plain_data
from ._checked import CheckedRules
from ._errors import InputError, RulesError
from ._features import Features
from ._rules import CHANCE, Rules
from ._survey import Survey, fingerprint

# The random games that check a game when it is opened, and those that lay out a network's inputs and outputs. Each
# is a number of games and of moves, whichever comes first. Stored results and weights depend on these numbers.
_OPENING_SURVEY = (50, 1000)
_NETWORK_SURVEY = (1000, 10_000)
_MOST_DISTINCT_MOVES = 1_000_000
# The random moves that begin a game of a match are enough for about this many openings.
_OPENINGS = 200
# The boards that are looked at to choose the labels.
_BOARDS = 50


@dataclass
class Layout:
    """A network's inputs and outputs."""

    inputs: int
    # The moves that have an action of their own, in order. The actions after those serve any other moves.
    listed: list[int]
    actions: int
    version: int
    features: Features | None


class Adapter:
    """Opens a game: checks its rules on random games, and describes it."""

    def __init__(self, rules: Rules, file: str | None) -> None:
        self.rules = rules
        # What another process opens the game from.
        self.source = file or rules
        self.checked = checked = CheckedRules(rules)
        self._check_attributes()
        self.title = type(rules).__name__
        self.name = rules.name or re.sub(r"\W", "-", self.title.lower())
        self.summary = inspect.cleandoc(type(rules).__doc__ or "a game written in Python").partition("\n")[0]
        self.moves: list[Any] = []
        # Python takes 1 for True, and one named tuple for another, so only its text tells a move from all others.
        self._indices_by_text: dict[str, int] = {}
        # For the native code. A move that is equal to a different one has None.
        self.indices: dict[Any, int | None] = {}
        self._lock = threading.Lock()
        self._layout: Layout | None = None

        survey = Survey(checked)
        games = list(survey.games(0, *_OPENING_SURVEY, checks_laws=True))
        steps = [step for game in games for step in game]
        # If every game was drawn by repetition, no payoffs have said how many seats there are.
        checked.seats = checked.seats or max([2, *(step.turn + 1 for step in steps if isinstance(step.turn, int))])
        for game in games:
            survey.check_afterwards(game)
        choices = [step for step in steps if isinstance(step.turn, int) and step.moves]
        if not choices:
            raise checked.broken("turn", [steps[0].state], "no seat ever gets to move")
        for step in steps:
            self._index_all(step.moves)

        names = rules.seats if isinstance(rules.seats, tuple | list) else ()
        self.seats = [str(name) for name in names] or [f"Player {seat + 1}" for seat in range(checked.seats)]
        self.start = steps[0].state
        self.has_chance, self.repetition_limit = survey.has_chance, survey.repetition_limit
        self.has_mutable_states, self.sorts_moves = survey.has_mutable_states, checked.sorts_moves
        self.largest_payoff = rules.largest_payoff
        self.start_text = checked.position(self.start)
        self.labels_columns_by_moves = checked.has("board") and _board.has_a_move_for_each_column(
            _board.cells(checked, step.state, step.moves) for step in choices[:: 1 + len(choices) // _BOARDS]
        )
        self.fingerprint = fingerprint(games)
        self.evaluation_scale = float(rules.evaluation_scale or self._typical_evaluation(choices))
        branching = max(1.1, statistics.fmean(len(step.moves) for step in choices))
        plies = min(math.ceil(math.log(_OPENINGS, branching)), len(choices) // len(games) // 5)
        self.opening_plies = max(1, plies)
        self._shape = _plain_data.Shape(step.state for step in steps)

    def _check_attributes(self) -> None:
        rules, checked = self.rules, self.checked
        if rules.name is not None and not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", str(rules.name)):
            raise checked.bad_attribute("name", "a word in lower case")
        for name, least, most in (("repetition_limit", 2, 1000), ("largest_payoff", 1, 1_000_000)):
            value = getattr(rules, name)
            if value is not None and not (isinstance(value, int) and least <= value <= most):
                raise checked.bad_attribute(name, f"a whole number from {least} to {most}")
        scale = rules.evaluation_scale
        if scale is not None and not (isinstance(scale, int | float) and 0 < scale < math.inf):
            raise checked.bad_attribute("evaluation_scale", "a number above 0")
        if checked.has("write_position") != checked.has("read_position"):
            raise RulesError(f"{type(rules).__name__} has to define both write_position and read_position, or neither")

    def _typical_evaluation(self, choices: list[Any]) -> float:
        if not self.checked.has("evaluate"):
            return 1
        sizes = [abs(self.checked.number("evaluate", step.state, step.turn)) for step in choices]
        return 2 * statistics.median([size for size in sizes if 0 < size < math.inf] or [0.5])

    def _index_all(self, moves: list[Any]) -> list[int]:
        texts = [_plain_data.write(move) for move in moves]
        with self._lock:
            for move, text in zip(moves, texts, strict=True):
                if text not in self._indices_by_text:
                    self.moves.append(move)
                    self._indices_by_text[text] = index = len(self.moves) - 1
                    self.indices[move] = None if move in self.indices else index
        return [self._indices_by_text[text] for text in texts]

    def turn(self, state: Any) -> int | tuple[float, ...] | None:
        """A seat, the payoffs, or None for chance."""
        turn = self.checked.turn(state)
        if turn is CHANCE and not self.has_chance:
            raise self.checked.broken("turn", [state], "chance is rare in this game, so set has_chance = True")
        return None if turn is CHANCE else turn

    def legal_moves(self, state: Any, is_chance: bool) -> tuple[list[int], list[float] | None]:
        """The moves' indices, and any probabilities."""
        moves, chances = self.checked.moves(state, is_chance)
        if len(self.moves) > _MOST_DISTINCT_MOVES:
            law = f"a game has at most {_MOST_DISTINCT_MOVES} different moves; let a move say only what changes"
            raise self.checked.broken("moves", [state], law)
        return self._index_all(moves), chances

    def number(self, method: str, *arguments: Any) -> float:
        """The answer of `evaluate` or `moves_left`."""
        return self.checked.number(method, *arguments)

    def position(self, state: Any) -> str:
        """A state's text."""
        return self.checked.position(state)

    def move_name(self, state: Any, move: int) -> str:
        """The name of the move with this index."""
        return self.checked.move_name(state, self.moves[move])

    def cells(self, state: Any, moves: list[int]) -> list[list[_board.Cell | None]]:
        """The board of a state that has these legal moves."""
        return _board.cells(self.checked, state, [self.moves[move] for move in moves])

    def read_position(self, text: str) -> Any:
        """The state that a user has typed, once the rules have shown that they can go on from it."""
        checked, example = self.checked, self.start_text
        try:
            state = checked.read_position(text)
        except RulesError as error:
            raise InputError(f"it is no position: {error}") from None
        except Exception:  # noqa: BLE001
            raise InputError(f"it is no position; the first of the game is written {example}") from None
        if not checked.has("read_position") and (misfit := self._shape.misfit(state)):
            advice = "if such a state can occur, define write_position and read_position"
            raise InputError(f"{misfit}; the first position of the game is written {example}; {advice}")
        if not isinstance(turn := self.turn(state), tuple):
            checked.moves(state, turn is None)
        return state

    def raise_failure(self, method: str, arguments: list[Any], exception: BaseException) -> None:
        """Raises the error for an exception that has come out of a method."""
        raise self.checked.failure(method, arguments, exception)

    def refuse_no_state(self, state: Any, move: int) -> None:
        """Raises the error for a `play` that has returned None."""
        raise self.checked.broken("play", [state, self.moves[move]], "play has to return a state, not None")

    def refuse_endless_game(self, state: Any, moves: int) -> None:
        """Raises the error for a game that has gone on for so many moves."""
        law = f"a game has to end, but this one has lasted {moves} moves; repetition_limit = 3 draws one that repeats"
        raise self.checked.broken("turn", [state], law)

    def refuse_changed_state(self, state: Any, move: int) -> None:
        """Raises the error for a state that `play` has changed."""
        raise self.checked.changed_state("play", [state, self.moves[move]])

    def refuse_unlisted_move(self, state: Any, move: int) -> None:
        """Raises the error for a move that has no action."""
        law = f"the attribute actions has to list every move that a seat can make, but lacks {self.moves[move]!r}"
        raise self.checked.broken("moves", [state], law)

    def network_layout(self) -> Layout:
        """A network's inputs and outputs, from what the author has declared and else from more random games."""
        self._layout = self._layout or self._lay_out()
        return self._layout

    def _lay_out(self) -> Layout:
        checked, listed = self.checked, self.rules.actions
        has_inputs = checked.has("encode")
        games = [] if has_inputs and listed else Survey(checked).games(1, *_NETWORK_SURVEY, checks_laws=False)
        steps = [step for game in games for step in game]
        spare = 0
        if not listed:
            choices = [step.moves for step in steps if isinstance(step.turn, int)]
            listed = sorted((move for moves in choices for move in moves), key=_plain_data.write)
            spare = max(map(len, choices))
        moves = list({_plain_data.write(move): move for move in listed}.values())
        features = None if has_inputs else Features((step.state for step in steps), len(self.seats))
        inputs = features.inputs if features else len(checked.inputs(self.start, 0, None))
        meaning = f"{_plain_data.write(moves)} {features.layout() if features else inputs}"
        return Layout(inputs, self._index_all(moves), len(moves) + spare, zlib.crc32(meaning.encode()), features)

    def inputs(self, state: Any, seat: int) -> list[tuple[int, float]]:
        """A network's inputs, each with its index."""
        layout = self.network_layout()
        if layout.features:
            return layout.features.encode(state, seat)
        return list(enumerate(self.checked.inputs(state, seat, layout.inputs)))
