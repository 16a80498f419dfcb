"""Random games, which check the laws of a game's `Rules` and find what the author has not declared."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import _board, _plain_data
from ._checked import CheckedRules
from ._errors import RulesError
from ._rules import CHANCE, Chance

LONGEST_GAME = 20_000
_USUAL_REPETITION_LIMIT = 3


class Step(NamedTuple):
    """A state of a random game. In the last one there are no moves."""

    state: Any
    turn: int | Chance | tuple[float, ...]
    moves: list[Any]


class Survey:
    """Plays random games, which are the same in every process."""

    def __init__(self, rules: CheckedRules) -> None:
        self.rules = rules
        self.has_chance = bool(rules.rules.has_chance)
        self.repetition_limit = rules.rules.repetition_limit
        self.classes: set[type] = set()
        self._inputs: int | None = None

    @property
    def has_mutable_states(self) -> bool:
        """Whether a method could change the state that it is given."""
        return any(map(_plain_data.is_mutable, self.classes))

    def games(self, seed: int, most_games: int, most_moves: int | None, *, checks_laws: bool) -> Iterator[list[Step]]:
        """So many games, or as many as it takes to make so many moves."""
        rng, moves = random.Random(seed), 0
        for _ in range(most_games):
            game = list(self._game(rng, checks_laws))
            yield game
            moves += len(game)
            if most_moves is not None and moves >= most_moves:
                return

    def _game(self, rng: random.Random, checks_laws: bool) -> Iterator[Step]:
        rules, occurrences = self.rules, Counter[str]()
        state = self._next_state("start", checks_laws=checks_laws)
        for _ in range(LONGEST_GAME):
            text = _plain_data.write(state)
            turn = rules.turn(state)
            if checks_laws:
                self._check_unchanged("turn", [state], text)
            if isinstance(turn, tuple):
                rules.seats = len(turn)
            self._note_chance(state, turn)
            occurrences[text] += 1
            if occurrences[text] > 1 and not self.has_chance and self.repetition_limit is None:
                self.repetition_limit = _USUAL_REPETITION_LIMIT
            is_over = isinstance(turn, tuple) or occurrences[text] == self.repetition_limit
            moves, chances = ([], None) if is_over else rules.moves(state, turn is CHANCE)
            step = Step(state, turn, moves)
            if checks_laws:
                self._check(step, text)
            yield step
            if is_over:
                return
            # Only `random` is promised to give the same numbers in every version of Python.
            move = moves[int(rng.random() * len(moves))] if chances is None else rng.choices(moves, chances)[0]
            state = self._next_state("play", state, move, checks_laws=checks_laws)
        law = f"a game has to end, but a random one has lasted {LONGEST_GAME} moves"
        raise rules.broken("turn", [state], law)

    def _note_chance(self, state: Any, turn: object) -> None:
        if turn is CHANCE and self.rules.rules.has_chance is False:
            raise self.rules.broken("turn", [state], "has_chance is False, but turn returned CHANCE")
        self.has_chance |= turn is CHANCE

    def _next_state(self, method: str, *arguments: Any, checks_laws: bool) -> Any:
        rules = self.rules
        if not checks_laws:
            return rules.call(method, *arguments)
        before = _plain_data.write(arguments[0]) if arguments else ""
        state = rules.state_from(method, *arguments)
        text = _plain_data.write(state)
        if arguments:
            self._check_unchanged(method, arguments, before)
        if _plain_data.write(rules.state_from(method, *arguments)) != text:
            law = f"{method} has to give the same state each time; what is random is a move of plyforge.CHANCE"
            raise rules.broken(method, arguments, law)
        self.classes |= _plain_data.classes_in(state)
        rules.classes = set(filter(_plain_data.is_user_defined, self.classes))
        rules.sorts_moves |= bool(self.classes & {set, frozenset, dict})
        self._check_reads_back(method, arguments, state)
        return state

    def _check_unchanged(self, method: str, arguments: Any, before: str) -> None:
        if self.has_mutable_states and _plain_data.write(arguments[0]) != before:
            raise self.rules.changed_state(method, [_plain_data.read(before, self.rules.classes), *arguments[1:]])

    def _check_reads_back(self, method: str, arguments: Any, state: Any) -> None:
        rules = self.rules
        text = rules.position(state)
        try:
            is_same = rules.read_position(text) == state
        except RulesError as error:
            raise RulesError(f"{error}; the position is {text}") from error.__cause__
        except (TypeError, ValueError, KeyError, SyntaxError):
            is_same = False
        if is_same:
            return
        if rules.has("read_position"):
            raise rules.broken("write_position", [state], "read_position has to give back the state that was written")
        raise rules.broken(method, arguments, f"a state has to be equal to a copy of itself, unlike {text}")

    def _check(self, step: Step, text: str) -> None:
        """Checks all that is asked about a state, whose text this is."""
        rules, (state, turn, moves) = self.rules, step
        if moves:
            self._check_unchanged("moves", [state], text)
            if rules.moves(state, turn is CHANCE)[0] != moves:
                raise rules.broken("moves", [state], "moves has to give the same moves, in the same order, each time")
        [(name, count)] = Counter(rules.move_name(state, move) for move in moves).most_common(1) or [("", 0)]
        if count > 1:
            method = "write_move" if rules.has("write_move") else "moves"
            arguments = [state, *[move for move in moves if rules.move_name(state, move) == name][:1]]
            law = f"two moves are both written {name!r}; write_move has to tell them apart"
            raise rules.broken(method, arguments if method == "write_move" else [state], law)
        seat = turn if isinstance(turn, int) else 0
        if rules.has("board"):
            _board.cells(rules, state, moves)
            self._check_unchanged("board", [state], text)
        if rules.has("encode"):
            self._inputs = len(rules.inputs(state, seat, self._inputs))
            self._check_unchanged("encode", [state, seat], text)
        for method, more in (("evaluate", [seat]), ("moves_left", [])):
            if moves and rules.has(method):
                rules.number(method, state, *more)
                self._check_unchanged(method, [state, *more], text)

    def check_afterwards(self, game: list[Step]) -> None:
        """Asks again about the states of a finished game, which finds rules that keep a state of their own."""
        rules = self.rules
        for index, (state, turn, moves) in enumerate(game):
            if rules.turn(state) != turn:
                method = "turn"
            elif moves and set(rules.moves(state, turn is CHANCE)[0]) != set(moves):
                method = "moves"
            else:
                if moves and rules.has("moves_left"):
                    self._check_moves_left(state, sum(isinstance(it.turn, int) for it in game[index:-1]))
                continue
            law = f"{method} has to depend on the state alone, but it gave another answer later"
            raise rules.broken(method, [state], law)

    def _check_moves_left(self, state: Any, played: int) -> None:
        if (left := self.rules.number("moves_left", state)) < played:
            law = f"moves_left returned {left:g}, but the seats made {played} more moves"
            raise self.rules.broken("moves_left", [state], law)


def fingerprint(games: list[list[Step]]) -> str:
    """A hash of how the rules behave. It stays the same when only a comment, the board or the evaluation changes."""
    digest = hashlib.sha256()
    for game in games:
        for _, turn, moves in game:
            digest.update(f"{turn}{_plain_data.write(moves)}".encode())
    return digest.hexdigest()[:16]
