"""Games that are written in Python."""

import dataclasses
import enum
import functools
import inspect
import json
import math
import os
import pickle
import random
import re
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path
from typing import NamedTuple

import plyforge
import pytest
from plyforge import CHANCE, Game, InputError, Rules, RulesError, Square
from plyforge._adapter import Adapter

KALAH = Path(__file__).parents[2] / "examples" / "kalah.py"
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Nim(Rules):
    def start(self):
        return (1, 2, 4), 0

    def turn(self, state):
        heaps, seat = state
        return seat if any(heaps) else [(-1, 1), (1, -1)][seat]

    def moves(self, state):
        return [(heap, take) for heap, size in enumerate(state[0]) for take in range(1, size + 1)]

    def play(self, state, move):
        heaps, (heap, take) = list(state[0]), move
        heaps[heap] -= take
        return tuple(heaps), 1 - state[1]


class TicTacToe(Rules):
    """It has a built-in game's name, lists for states, and 1 and 0 for payoffs."""

    def start(self):
        return [None] * 9

    def turn(self, state):
        for seat in (0, 1):
            if any(all(state[at] == seat for at in line) for line in LINES):
                return [1 - seat, seat]
        return (9 - state.count(None)) % 2 if None in state else [0.5, 0.5]

    def moves(self, state):
        return (at for at in range(9) if state[at] is None)

    def play(self, state, move):
        return [*state[:move], (9 - state.count(None)) % 2, *state[move + 1 :]]

    def board(self, state):
        return [[Square(seat=state[at], move=at) for at in range(row, row + 3)] for row in (0, 3, 6)]


class Step(enum.Enum):
    WALK = enum.auto()
    JUMP = enum.auto()


@dataclasses.dataclass(frozen=True)
class Track:
    places: tuple
    seat: int
    jumps: bool = False


class Race(Rules):
    """Walk two squares, or jump three with a chance of 0.4 and else one."""

    def __init__(self, players=2):
        self.players = players

    def start(self):
        return Track((0,) * self.players, 0)

    def turn(self, state):
        if max(state.places) >= 4:
            return tuple(1 if place >= 4 else -1 for place in state.places)
        return CHANCE if state.jumps else state.seat

    def moves(self, state):
        return {3: 0.4, 1: 0.6} if state.jumps else list(Step)

    def play(self, state, move):
        if move is Step.JUMP:
            return dataclasses.replace(state, jumps=True)
        places = list(state.places)
        places[state.seat] += 2 if move is Step.WALK else move
        return Track(tuple(places), (state.seat + 1) % self.players)

    def moves_left(self, state):
        return sum(4 - place for place in state.places)


def value(rules, state):
    """The first seat's expected payoff under the best play."""
    turn = rules.turn(state)
    if isinstance(turn, tuple):
        return turn[0]
    moves = rules.moves(state)
    values = [value(rules, rules.play(state, move)) for move in moves]
    if turn is CHANCE:
        return sum(chance * it for chance, it in zip(moves.values(), values, strict=True))
    return max(values) if turn == 0 else min(values)


def line_of(function, text):
    lines, first = inspect.getsourcelines(function)
    return first + next(index for index, line in enumerate(lines) if text in line)


def test_kalah_s_perft_is_that_of_open_spiel_s_mancala(command):
    counts = [command("perft", str(KALAH), str(depth))[0]["nodes"] for depth in range(1, 8)]
    assert counts == [6, 35, 185, 942, 4690, 23233, 114430]
    assert len(KALAH.read_text().splitlines()) < 80


@pytest.mark.parametrize(
    "player",
    ["minimax:depth=7", "alphabeta:plain=yes,depth=7", "alphabeta:depth=7,threads=2", "mcts:sims=3000", "best:depth=7"],
)
def test_every_search_finds_the_winning_move_of_nim(player):
    assert plyforge.analyse(Nim, player=player, seed=1).move == "2-1"


def test_the_solver_knows_nim_and_a_trace_shows_the_search():
    heaps = [(a, b, c) for a in range(3) for b in range(3) for c in range(1, 5)]
    scores = [it.score for it in plyforge.solve_all(Nim, [f"({it}, 1)" for it in heaps])]
    assert scores == [1 if a ^ b ^ c else -1 for a, b, c in heaps]
    analysis = plyforge.analyse(Nim, player="minimax:depth=1", trace=True)
    assert [child["move"] for child in analysis.trace["children"]] == Game(Nim).start().legal_moves()


def test_a_game_with_a_built_in_game_s_name_and_other_payoffs_agrees_with_that_game():
    own, built_in = Game(TicTacToe).start(), Game("tictactoe").start()
    assert (own.game.spec, built_in.game.rules) == ("my-tictactoe", None)
    for move in "418":
        own, built_in = own.play(move), built_in.play("abc"[int(move) % 3] + str(int(move) // 3 + 1))
        assert (own.board(), plyforge.solve(own).score) == (built_in.board(), plyforge.solve(built_in).score)
    assert own.value == [None, 1, None, None, 0, None, None, None, 0] and "<svg" in own._repr_svg_()
    assert own.game.state(moves="0 3 1 4 2").payoffs == [1, 0]
    for player in ("mcts:sims=2000", "expectimax:depth=4"):
        analysis = plyforge.analyse(TicTacToe, moves="4 0 8 2", player=player, seed=1)
        assert (analysis.move, round(analysis.score)) == ("1", 0)


def test_chance_has_its_probabilities_in_the_searches_and_the_solver():
    rules = Race()
    for state in (Track((0, 0), 0), Track((1, 2), 0), Track((1, 0), 0)):
        expected = pytest.approx(value(rules, state))
        assert plyforge.solve(rules, repr(state)).score == expected
        assert plyforge.analyse(rules, repr(state), player="expectimax:depth=12").score == expected
    assert Game(rules).state(moves="jump").probabilities() == [0.4, 0.6]


@pytest.mark.filterwarnings("ignore:only .* games differ")
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_game_with_chance_is_played_learned_and_stepped_by_any_number_of_seats(seats):
    from pettingzoo.test import api_test
    from plyforge.pettingzoo import env

    game = Game(Race(seats))
    players = ["best:level=2", "expectimax:depth=2", "mcts:sims=20", "random"][:seats]
    assert plyforge.match(game, players, games=24, seed=1).games == 24
    for method in ("td", "alphazero"):
        model = plyforge.train(game, method=method, games=8, trials=4, out=method).model
        assert plyforge.analyse(game, player=f"net:model={model}").move in ("walk", "jump")
    api_test(env(game), num_cycles=20)


def test_four_methods_are_enough_to_learn_a_game():
    model = plyforge.train(Nim, games=1500, width=32, batch=64, sims=16, trials=2, seed=1).model
    reached = [Game(Nim).start()]
    for state in reached:
        reached += [after for after in map(state.play, state.legal_moves()) if after not in reached]
    states = [state for state in reached if not state.over and plyforge.solve(state).score == 1]
    player = plyforge.Player(f"net:model={model}")
    kept = [plyforge.solve(state.play(player(state))) for state in states]
    assert sum(it.move is None or it.score == -1 for it in kept) >= 0.8 * len(kept)


def test_a_game_for_points_is_solved_for_its_margin():
    class Ends(Rules):
        largest_payoff = 30

        def start(self):
            return (3, 9, 1, 2, 7, 4), 0, 0

        def turn(self, state):
            return state[1] if state[0] else (state[2], -state[2])

        def moves(self, state):
            return ["left", "right"]

        def play(self, state, move):
            row, seat, lead = state
            taken, rest = (row[0], row[1:]) if move == "left" else (row[-1], row[:-1])
            return rest, 1 - seat, lead + (-taken if seat else taken)

    best = value(Ends(), Ends().start())
    assert best > 1 and plyforge.solve(Ends).score == plyforge.analyse(Ends, player="alphabeta:depth=6").score == best


class Heads(NamedTuple):
    count: int


class Tails(NamedTuple):
    count: int


@dataclasses.dataclass(frozen=True)
class Detour(Track):
    pass


@pytest.mark.parametrize("doors", [(-1, -2), (Heads(1), Tails(1)), (Track((), 0), Detour((), 0))], ids=repr)
def test_states_that_python_hashes_alike_are_told_apart(doors):
    class Doors(Rules):
        def start(self):
            return (None, 0)

        def turn(self, state):
            return state[1] % 2 if state[1] < 8 else (1, -1) if repr(state[0]) == repr(doors[1]) else (-1, 1)

        def moves(self, state):
            return [0, 1]

        def play(self, state, move):
            return state[0] or doors[move], state[1] + 1

    assert hash(doors[0]) == hash(doors[1])
    # With all_moves, the search would not take the second door's result from the first door's entries in its table.
    analysis = plyforge.analyse(Doors, player="alphabeta:depth=12")
    assert (analysis.move, analysis.outcome) == ("1", "win")


@pytest.mark.parametrize(("first", "later"), [(True, 1), (("go", 1), ("go", 1.0)), (Heads(1), Tails(1))], ids=repr)
@pytest.mark.parametrize("later_turn", [1, -1], ids=["in the random games", "in none of them"])
def test_moves_that_python_calls_equal_are_told_apart(first, later, later_turn):
    class Twice(Rules):
        def start(self):
            return 0, ""

        def turn(self, state):
            return state[0] % 2 if state[0] < 2 else (0, 0)

        def moves(self, state):
            return [later if state[0] == later_turn else first]

        def play(self, state, move):
            return state[0] + 1, repr(move)

    for turn, move in ((0, first), (later_turn, later), (0, first)):
        state = Game(Twice).state(f"({turn}, '')")
        assert state.play(state.legal_moves()[0]).value[1] == repr(move)


def test_a_state_may_hold_flags_and_infinity():
    rights = enum.Flag("Rights", ["LEFT", "RIGHT"])

    class Claims(Rules):
        def start(self):
            return rights(0), -float("inf")

        def turn(self, state):
            return state[0].value % 2 if self.moves(state) else (0, 0)

        def moves(self, state):
            return [right for right in rights if right not in state[0]]

        def play(self, state, move):
            return state[0] | move, state[1]

    for state in (Game(Claims).start(), Game(Claims).state(moves="left right")):
        assert Game(Claims).state(state.position).value == state.value


def test_a_game_that_goes_round_in_circles_is_drawn():
    class Shuffle(Rules):
        def start(self):
            return 0

        def turn(self, state):
            return (1, -1) if state == 9 else state % 2

        def moves(self, state):
            return ["on", "out"]

        def play(self, state, move):
            return 9 if move == "out" else (state + 1) % 2

    assert Game(Shuffle).state(moves="on on on on").payoffs == [0, 0]


class Point(NamedTuple):
    x: int
    y: str


def test_a_position_is_read_back_whatever_plain_data_it_holds_and_can_call_nothing():
    class Bag(Rules):
        def start(self):
            return {"left": frozenset({Point(1, "a'"), Point(2, "b")}), "step": Step.WALK, "big": 1 << 70, "half": 0.5}

        def turn(self, state):
            return len(state["left"]) % 2 if state["left"] else (0, 0)

        def moves(self, state):
            return list(state["left"])

        def play(self, state, move):
            return {**state, "left": state["left"] - {move}}

    game = Game(Bag)
    assert game.state(game.start().position).value == Bag().start()
    assert game.start().legal_moves() == ["2-b", "1-a"] and plyforge.solve(game).score == 0
    for text in ["open('made', 'w')", "Step.__class__", "(", "[1, 2]", "9" * 5000, "(" * 5000]:
        with pytest.raises(InputError, match="first"):
            game.state(text)
    assert not os.path.exists("made")
    with pytest.raises(InputError, match=r"state\[0\] has to have a length of 3, not 2"):
        Game(Nim).state("((1, 2), 0)")


class Rare(Nim):
    """Its faults are in positions that no game from the start reaches."""

    def turn(self, state):
        if state == ((0, 2, 7), 1):
            return 2
        return super().turn(state)

    def moves(self, state):
        if state == ((0, 2, 6), 1):
            return []
        return super().moves(state)

    def play(self, state, move):
        if state == ((0, 2, 5), 1):
            return list(state[0])[3]
        return super().play(state, move)


@pytest.mark.parametrize(
    ("heaps", "method", "text", "words"),
    [
        (
            (1, 2, 5),
            "play",
            "[3]",
            "IndexError: list index out of range; the position is ((0,2,5),1), and the move is",
        ),
        ((1, 2, 6), "moves", "return []", "has to have a move"),
        ((1, 2, 7), "turn", "return 2", "numbered from 0 to 1, but turn returned 2; the position is ((0,2,7),1)"),
    ],
)
def test_a_fault_deep_in_any_work_names_the_line_and_the_position(heaps, method, text, words, capfd):
    state = Game(Rare).state(f"({heaps}, 0)")
    works = [
        functools.partial(plyforge.analyse, state, player=player) for player in ("minimax:depth=3", "best", "mcts")
    ] + [
        lambda: plyforge.solve(state),
        lambda: plyforge.solve_all(Rare, [state] * 200, threads=2),
        lambda: plyforge.match(Rare, "minimax:depth=3", "minimax:depth=3", openings=[state], threads=2),
        lambda: plyforge.Player("minimax:depth=3")(state),
        lambda: (after := state.play(state.legal_moves()[0])).play(after.legal_moves()[0]),
    ]
    for work in works:
        with pytest.raises(RulesError) as caught:
            work()
        assert f"test_rules.py, line {line_of(getattr(Rare, method), text)}, in {method}" in str(caught.value)
        assert words in str(caught.value) and isinstance(caught.value.__cause__, IndexError) == (method == "play")
    assert capfd.readouterr().err == "" and plyforge.solve(Rare).score == 1


def changes_its_state(self, state, move):
    state[move] = (9 - state.count(None)) % 2
    return state


def counts_its_calls(self, state, move):
    self.last = TicTacToe.play(self, state, move)
    return self.last


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"play": changes_its_state}, "must not change the state"),
        ({"play": lambda self, state, move: None}, "return a state, not None"),
        ({"play": lambda self, state, move: [*state[1:], random.random()]}, "the same state each time"),
        (
            {"play": counts_its_calls, "last": [None] * 9, "turn": lambda self, _: TicTacToe.turn(self, self.last)},
            "state alone",
        ),
        ({"start": lambda self: [object()]}, "class object"),
        ({"turn": lambda self, state: None}, "a seat's number, plyforge.CHANCE or the payoffs, not None"),
        ({"seats": 3}, "a payoff for each of 3 seats"),
        ({"seats": 5}, "seats has to be a number from 2 to 4"),
        ({"moves": lambda self, state: [0, 0]}, "listed twice"),
        ({"moves": lambda self, state: [[0, 1]]}, "hashable"),
        ({"moves": lambda self, state: random.sample(range(9), 9)}, "in the same order"),
        ({"turn": lambda self, state: CHANCE, "moves": lambda self, state: {0: 0.5, 1: 0.6}}, "add up to 1, not 1.1"),
        ({"write_move": lambda self, state, move: "go"}, "both written 'go'"),
        ({"board": lambda self, state: state}, "a list of rows"),
        ({"evaluate": lambda self, state, seat: None}, "evaluate has to return a number"),
        ({"encode": lambda self, state, seat: [1] * (1 + state.count(0))}, "1 numbers in every position"),
        ({"moves_left": lambda self, state: 2}, "moves_left returned 2"),
        ({"write_position": lambda self, state: "x", "read_position": lambda self, text: [0]}, "give back the state"),
        ({"largest_payoff": 3}, "add up to 0|whole numbers"),
    ],
)
def test_a_broken_law_is_named_when_the_game_is_opened(methods, words):
    with pytest.raises(RulesError, match=words):
        Game(type("Broken", (TicTacToe,), methods))


def test_check_plays_more_games_than_opening_does():
    class Seldom(Rules):
        def start(self):
            return ()

        def turn(self, state):
            return len(state) % 2 if len(state) < 3 else (0, 0 if state != (7, 7, 7) else 1 / 0)

        def moves(self, state):
            return range(8)

        def play(self, state, move):
            return (*state, move)

    Game(Seldom)
    with pytest.raises(RulesError, match=r"ZeroDivisionError.*\(7,7,7\)"):
        plyforge.check(Seldom, games=3000)


def test_a_class_that_is_defined_again_is_another_game_and_results_of_the_old_one_are_refused():
    def define(most):
        class Heap(Nim):
            def start(self):
                return (3, 1), 0

            def moves(self, state):
                return [move for move in super().moves(state) if move[1] <= most]

        return Heap

    old, new = define(1), define(3)
    old_game, new_game, player = Game(old), Game(new), plyforge.Player("best:depth=6")
    assert old_game != new_game and new_game == Game(new)
    assert player(old_game.start()) in ("0-1", "1-1") and player(new_game.start()) == "0-2"
    assert [plyforge.solve(game).score for game in (old_game, new_game, old_game)] == [-1, 1, -1]
    plyforge.match(old, "random", "random", games=2, seed=1, db="old.db")
    with pytest.raises(InputError, match="other rules"):
        plyforge.report("old.db", rules=new)
    with pytest.raises(InputError, match="version of the rules"):
        plyforge.match(new, "random", "random", games=4, db="old.db")
    assert plyforge.report("old.db", rules=old).games == 2


def test_the_random_games_on_which_stored_results_and_weights_depend_stay_the_same():
    adapters = [Adapter(rules, None) for rules in (Nim(), Race())]
    found = [(it.fingerprint, it.opening_plies, it.network_layout().version) for it in adapters]
    assert found == [("83abb0b1d27b6423", 1, 3346760643), ("21a1db3831daa655", 1, 111714899)]


def test_states_are_pickled_and_written_as_records():
    for state in (
        Game(KALAH).state(moves="3 6 1"),
        Game(Nim).state(moves="1-1 0-1 2-2"),
        Game(Race).state(moves="jump 3"),
    ):
        assert pickle.loads(pickle.dumps(state)) == state
        [record] = plyforge.parse_records(state.game, plyforge.format_records([state], "record"))
        assert record.state.moves == state.moves


def test_rules_that_fail_on_a_record_raise_their_own_error(tmp_path):
    calls_left = [math.inf]

    class Failing(Nim):
        def turn(self, state):
            calls_left[0] -= 1
            return super().turn(state) if calls_left[0] >= 0 else 1 / 0

    game = Game(Failing)
    path = tmp_path / "games.txt"
    state = game.state(moves="1-1")
    path.write_text(plyforge.format_records([state]))
    tree = plyforge.Line(moves=[plyforge.Node("1-1", variations=[plyforge.Line(moves=[plyforge.Node("2-2")])])])
    record = plyforge.Record(state, tree=tree)
    for work in [
        lambda: plyforge.format_records([record]),
        lambda: plyforge.read_records(game, path),
        lambda: plyforge.find(game, path, moves="1-1"),
        lambda: plyforge.explore(game, path, depth=1),
        lambda: plyforge.review_files(game, path, depth=1),
    ]:
        calls_left[0] = 0
        with pytest.raises(RulesError, match="ZeroDivisionError"):
            work()


def test_a_review_does_not_try_for_long_to_solve_the_other_moves():
    plays = []

    class Maze(Rules):
        """The first player may give up at once. Nobody can see to the end otherwise."""

        def start(self):
            return ()

        def turn(self, state):
            if state == (0,):
                return [-1, 1]
            return len(state) % 2 if len(state) < 40 else random.Random(str(state)).choice([[1, -1], [-1, 1]])

        def moves(self, state):
            return [0, 1, 2]

        def play(self, state, move):
            plays.append(move)
            return (*state, move)

    given_up = Game(Maze).start().play("0")
    plays.clear()
    plyforge.review(given_up, depth=1)
    assert 0 < len(plays) < 20_000


def test_the_command_takes_the_file_as_its_game(command):
    shutil.copy(KALAH, "Kalah.py")
    command("new-bot", "Kalah.py")
    ending = ["--games", "2", "--position", "((0,0,1,2,1,1,19,0,1,0,2,1,1,19),0)"]
    [standings] = command("match", "Kalah.py", "bot:cmd=bot.py", "greedy", *ending, "--db", "k.db")
    assert [player["forfeits"] for player in standings["players"]] == [0, 0]
    assert "--rules" in command("report", "k.db", status=2)
    command("report", "k.db", "--rules", "Kalah.py", "--export", "games.txt", "--feedback", "out", "--depth", "1")
    assert len(command("review", "Kalah.py", "games.txt", "--depth", "1")) == 2
    Path("cup.toml").write_text('game = "Kalah.py"\nplayers = ["random", "greedy"]\ngames = 2\n')
    assert command("tournament", "cup.toml")[0]["games"] == 2
    Path("positions.txt").write_text("((0,0,0,0,0,1,23, 0,0,0,0,0,1,23), 0)\n((0,0,0,0,2,0,23,0,0,0,0,0,1,22),1)\n")
    assert [it["score"] for it in command("solve", "Kalah.py", "positions.txt")] == [0, -1]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def oops(:\n", r"game.py, line 1.*SyntaxError"),
        ("import plyforge\n\nraise SystemExit('no')\n", r"game.py, line 3.*SystemExit: no"),
        ("x = 1\n", "no subclass of plyforge.Rules"),
        ("import plyforge\nclass A(plyforge.Rules): pass\n", "A has to define moves and play and start and turn"),
        (
            KALAH.read_text().replace("seeds[12 - at]:", "seeds[21 - at]:"),
            r"game.py, line \d+, in play.*the position is",
        ),
    ],
)
def test_a_bad_file_is_one_line_of_error(command, source, words):
    Path("game.py").write_text(source)
    [line] = command("moves", "game.py", status=2).splitlines()
    assert re.search(words, line)


def test_a_seed_repeats_a_match_whatever_python_s_hashes_are():
    Path("words.py").write_text(
        "import plyforge\nclass Words(plyforge.Rules):\n"
        "    def start(self): return frozenset(['a', 'bb', 'c', 'dd', 'e', 'fff']), 0\n"
        "    def turn(self, s): return len(s[0]) % 2 if s[0] else (s[1], -s[1])\n"
        "    def moves(self, s): return list(s[0])\n"
        "    def play(self, s, m): return s[0] - {m}, s[1] + len(m) * (-1) ** len(s[0])\n"
    )
    script = "import plyforge as p, sys; p.match('words.py', 'random', 'best:depth=3', games=6, seed=1, db=sys.argv[1])"
    for name in ("1", "2"):
        subprocess.run([sys.executable, "-c", script, name], env={**os.environ, "PYTHONHASHSEED": name}, check=True)
        plyforge.report(name, rules="words.py", export=f"{name}.txt")
    assert Path("1.txt").read_text() == Path("2.txt").read_text()


@pytest.mark.filterwarnings("ignore:only .* games differ")
def test_the_feedback_on_a_game_with_chance_looks_as_deep_as_it_is_told():
    class Judged(Race):
        def evaluate(self, state, seat):
            seen.add(state)
            return state.places[seat] - state.places[1 - seat]

    seen = set()
    game = Game(Judged)
    plyforge.match(game, "random", "random", games=2, seed=1, db="race.db")
    seen.clear()
    for folder in ("a", "b"):
        plyforge.report("race.db", rules=game, feedback=folder, depth=1)
    assert seen and Path("a/marks.csv").read_text() == Path("b/marks.csv").read_text()


def test_no_output_replaces_the_rules_even_by_force(command):
    shutil.copy(KALAH, "kalah.py")
    plyforge.match("kalah.py", "random", "random", games=2, db="k.db")
    command("report", "k.db", "--rules", "kalah.py", "--html", "kalah.py", "--force", status=2)
    with pytest.raises(InputError, match="read"):
        plyforge.report("k.db", rules="kalah.py", export="kalah.py", force=True)
    assert Path("kalah.py").read_text() == KALAH.read_text()


def test_no_record_runs_a_file(command):
    Path("other.py").write_text("open('ran', 'w')\n")
    Path("game.txt").write_text('[Game "other.py"]\n1\n')
    subprocess.run([sys.executable, "-m", "plyforge", "replay", KALAH, "game.txt"], capture_output=True, check=False)
    [record] = plyforge.read_records(KALAH, "game.txt", strict=False)
    assert "other.py" in record.error and not os.path.exists("ran")


@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_ctrl_c_gets_a_search_out_of_rules_that_never_return():
    Path("stuck.py").write_text(
        KALAH.read_text().replace(
            "while hand:",
            "if hand > 40: print('stuck', flush=True)\n        while hand > 40: pass\n        while hand:",
        )
    )
    script = "import plyforge; plyforge.solve('stuck.py', '((41,0,0,0,0,0,0,1,0,0,0,0,0,0),0)')"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        assert run.stdout.readline() == "stuck\n"
        run.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in run.communicate(timeout=60)[1]


@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_the_page_plays_the_game_by_clicks_and_no_request_runs_a_file():
    Path("other.py").write_text("open('ran', 'w')\n")
    words = [sys.executable, "-m", "plyforge", "serve", KALAH, "--no-open", "--port", "0", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"].partition("#")[0].rstrip("/")

            def ask(route, body=None):
                opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                data = body and json.dumps(body).encode()
                request = urllib.request.Request(f"{url}/api/v1/{route}", data, {"Content-Type": "application/json"})
                with opener.open(request) as answer:
                    return json.load(answer)

            assert [it["board"] for it in ask("catalogue")["games"] if it["name"] == "kalah"] == [True]
            board = ask("position", {"game": "kalah", "moves": ["1"]})
            assert [spot["label"] for spot in board["scene"]["spots"]] == list("04444440555540")
            assert [
                ask("position", {"game": "kalah", "moves": ["1"], "picks": [spot]})["made"][0]["move"]
                for spot in board["next"]
            ] == list("654321")
            assert ask("move", {"game": "kalah", "player": "greedy"})["move"] in "3456"
            with pytest.raises(urllib.error.HTTPError, match="400"):
                ask("position", {"game": "other.py"})
            assert not os.path.exists("ran")
        finally:
            server.send_signal(signal.SIGINT)
