"""Python functions as players and evaluations."""

import functools
import math
import pickle
import subprocess
import sys
import traceback

import plyforge
import pytest
from plyforge import Game, InputError, Player


def anything(state, rng):
    return rng.choice(state.legal_moves())


def discs(state, seat):
    return sum(1 if owner == seat else -1 for row in state.board() for owner in row if owner is not None)


def test_a_function_plays_and_a_seed_repeats_it_on_any_threads():
    one, two = (plyforge.match("kimble:players=2", anything, "guarded2", games=20, seed=4, threads=n) for n in (1, 2))
    assert [player.name for player in one.players] == ["anything", "guarded2"]
    assert (one.lengths, one.players[0].wins) == (two.lengths, two.players[0].wins)


def test_two_functions_of_one_name_are_two_players():
    players = [lambda state: state.legal_moves()[0], lambda state: plyforge.solve(state).move]
    openings = [Game("tictactoe").state(moves=move) for move in ["a1", "b1", "b2", "c3", "a2"]]
    naive, perfect = plyforge.match("tictactoe", players, games=10, seed=1, openings=openings).players
    assert (naive.name, perfect.name, naive.wins) == ("lambda", "lambda (2)", 0)
    assert perfect.wins > 0


@pytest.mark.parametrize("search", ["minimax:depth=3", "alphabeta:depth=3,plain=yes", "alphabeta:depth=3,reduce=no"])
def test_a_search_with_a_python_evaluation_finds_the_minimax_value(search):
    def minimax(state, depth):
        if depth == 0:
            return discs(state, 0)
        values = [minimax(state.play(move), depth - 1) for move in state.legal_moves()]
        return max(values) if state.to_move == 0 else min(values)

    state = Game("othello").state(moves="f5d6c3d3c4f4")
    assert plyforge.analyse(state, player=Player(search, eval=discs)).score == minimax(state, 3)


def test_a_heuristic_gets_a_rating():
    player = Player("alphabeta:depth=3", eval=discs)
    own, other = plyforge.match("othello:size=6", player, "random", games=40, seed=1).players
    assert own.name == "alphabeta:depth=3,eval=discs"
    assert own.rating_low > other.rating_high


def test_a_player_can_be_asked_for_a_move_and_pickled():
    player = pickle.loads(pickle.dumps(Player("mcts:sims=300", seed=1)))
    assert [player(Game("connect4").state("121212")), player(Game("tictactoe").state("xx.oo...."))] == ["1", "c1"]
    with pytest.raises(InputError, match="over"):
        player(Game("connect4").state("1212121"))


class OwnError(Exception):
    pass


def broken(state, seat=None):
    raise OwnError("on purpose")


@pytest.mark.parametrize(
    "work",
    [
        lambda: plyforge.match("connect4", broken, "random", threads=2),
        lambda: plyforge.analyse("connect4", player=Player("alphabeta:depth=30", eval=broken)),
        lambda: plyforge.analyse("connect4", player=Player("alphabeta:depth=30,threads=2", eval=broken)),
        lambda: plyforge.train("tictactoe", games=50, against=broken),
        lambda: Player("expectimax:depth=2", eval=broken)(Game("backgammon").state(moves="31")),
    ],
)
def test_an_exception_comes_back_with_its_traceback(work):
    with pytest.raises(OwnError, match="on purpose") as raised:
        work()
    assert traceback.extract_tb(raised.value.__traceback__)[-1].name == "broken"


@pytest.mark.parametrize(
    ("player", "error", "message"),
    [
        (lambda state: 4, TypeError, "legal moves, not 4"),
        (lambda state: "9", InputError, "'lambda' in .*9"),
        (Player("greedy", eval=lambda state, seat: None), TypeError, "a number, not None"),
        (Player("greedy", eval=lambda state, seat: math.nan), InputError, "a number, not nan"),
        (Player("mcts", eval=discs), InputError, "eval"),
        (3, TypeError, "a player is"),
    ],
)
def test_a_wrong_answer_is_an_error_and_no_forfeit(player, error, message):
    with pytest.raises(error, match=message):
        plyforge.match("connect4", player, "random")


def test_a_failure_loses_no_finished_game():
    def tiring(state, rng):
        if rng.random() < 0.002:
            raise OwnError
        return anything(state, rng)

    with pytest.raises(OwnError):
        plyforge.match("connect4", tiring, "random", games=5000, seed=1, db="cup.db")
    with pytest.warns(plyforge.PlyforgeWarning, match="planned"):
        assert plyforge.report("cup.db").games > 0


def test_a_results_file_notices_that_a_function_has_changed():
    def nth(state, place):
        return state.legal_moves()[place]

    def play(place, **options):
        player = functools.partial(nth, place=place)
        return plyforge.match("othello", player, "random", games=10, db="cup.db", **options).players[0].games

    assert play(0) == play(0) == 10
    with pytest.raises(InputError, match="'nth' .*changed"):
        play(-1)
    assert play(-1, replace="nth") == 10


def test_a_script_resumes_until_a_helper_or_its_data_is_edited(desk):
    script = """
import plyforge
PLACES = [0]
def helper(moves): return moves[PLACES[0]] if len(moves) in {1, 2, 'x', 'y'} else moves[0]
def player(state): return helper(state.legal_moves())
plyforge.match("othello", player, "random", games=4, db="cup.db")
"""
    versions = [
        script,
        "# A remark\n" + script,
        script.replace("[0]\ndef", "[-1]\ndef"),
        script.replace("else moves[0]", "else moves[1]"),
    ]
    runs = [
        subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, check=False) for text in versions
    ]
    assert [(run.returncode, "changed" in run.stderr) for run in runs] == [(0, False)] * 2 + [(1, True)] * 2


def test_a_player_inside_a_function_follows_the_games_seed_and_counts_as_part_of_it():
    def play(spec, **options):
        inner = Player(spec)
        return plyforge.match("connect4", lambda state: inner(state), "random", games=40, seed=1, **options)

    assert play("random", db="cup.db").lengths == play("random", threads=2).lengths
    with pytest.raises(InputError, match="changed"):
        play("greedy", db="cup.db")


def test_a_change_in_a_base_class_is_noticed():
    def play(place):
        class Base:
            _PLACE = place

            @classmethod
            def pick(cls, moves):
                return moves[cls._PLACE]

        class Mine(Base):
            def __call__(self, state):
                return self.pick(state.legal_moves())

        plyforge.match("othello", Mine(), "random", games=4, db="cup.db")

    play(0)
    play(0)
    with pytest.raises(InputError, match="changed"):
        play(-1)


def test_a_players_moves_follow_a_change_in_its_evaluation():
    column = [0]
    player = Player("alphabeta:depth=1", eval=lambda state, seat: (state.board()[5][column[0]] == 0) * (1 - 2 * seat))
    first, column[0] = player(Game("connect4").start()), 6
    assert (first, player(Game("connect4").start())) == ("1", "7")


FORKING = """
import os
player, state = plyforge.Player("alphabeta:depth=3,threads=2"), plyforge.Game("connect4").state("121212")
player(state)
if os.fork() == 0:
    os._exit(player(state) != "1")
assert os.wait()[1] == 0
"""
LEAVING = """
import threading, time
seen = threading.Event()
slow = lambda state: seen.set() or time.sleep(0.001) or state.legal_moves()[0]
threading.Thread(target=lambda: plyforge.match("connect4", slow, "random", games=10**7), daemon=True).start()
seen.wait()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.parametrize("script", [FORKING, LEAVING])
def test_a_fork_and_an_exit_during_work_are_harmless(script):
    done = subprocess.run([sys.executable, "-c", "import plyforge" + script], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
