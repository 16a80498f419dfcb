"""A real cluster of two nodes gives what local threads give."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import plyforge
import pytest
from plyforge import InputError, Player, PlyforgeError

if sys.platform != "linux":
    pytest.skip("the cluster needs Linux's network namespaces", allow_module_level=True)

from two_nodes import is_isolated, two_nodes

pytestmark = pytest.mark.skipif(not is_isolated(), reason="Ray is only started under scripts/two_nodes.py")


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as cluster, pytest.MonkeyPatch.context() as patch:
        for name, value in cluster.environment.items():
            patch.setenv(name, value)
        import ray

        plyforge.solve_all("tictactoe", ["x........"], ray=cluster.address)
        assert [node["Alive"] for node in ray.nodes()] == [True, True]
        yield cluster
        ray.shutdown()


def games(db):
    """Every game of a results file, in full."""
    plyforge.report(db, export="games.txt")
    return Path("games.txt").read_text()


def stored(db):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return plyforge.report(db).games
        except PlyforgeError:
            return 0


def test_the_command_plays_exactly_the_local_games(cluster, command):
    words = ["tournament", "kimble:players=3", "random", "guarded2", "runner", "greedy", "--games=2400", "--seed=7"]
    [there], [here] = command(*words, "--db=there.db", "--ray", cluster.address), command(*words, "--db=here.db")
    assert (there["games"], there["lengths"]) == (2400, here["lengths"])
    assert games("there.db") == games("here.db")


def test_a_game_that_is_written_in_python_travels_as_a_file_and_as_a_class(cluster, command):
    class Countdown(plyforge.Rules):
        def start(self):
            return 30, 0

        def turn(self, state):
            return state[1] if state[0] > 0 else [(-1, 1), (1, -1)][state[1]]

        def moves(self, state):
            return [1, 2, 3]

        def play(self, state, move):
            return state[0] - move, 1 - state[1]

    for db, ray in (("there.db", cluster.address), ("here.db", None)):
        plyforge.match(Countdown, "random", "greedy", games=20, seed=1, db=db, ray=ray)
    assert games("there.db") == games("here.db")
    words = ["match", str(Path(__file__).parents[2] / "examples/kalah.py"), "random", "greedy", "--seed=1"]
    assert command(*words, "--ray", cluster.address)[0]["lengths"] == command(*words)[0]["lengths"]


@pytest.mark.parametrize("settings", [{}, {"RAY_AUTH_TOKEN": "0" * 64}, {"RAY_AUTH_MODE": "disabled"}], ids=str)
def test_a_client_without_the_token_is_refused(cluster, command, monkeypatch, tmp_path, settings):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    errors = command("match", "connect4", "random", "random", "--ray", cluster.address, status=1)
    assert "cannot join the Ray cluster" in errors and "token" in errors


def test_a_worker_that_dies_costs_no_game(cluster):
    here = os.getpid()

    def fatal(state, rng):
        if os.getpid() != here and rng.getstate()[1][1] % 40 == 0 and not os.path.exists("died"):
            Path("died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return rng.choice(state.legal_moves())

    players = [fatal, "greedy", Player("alphabeta:depth=2", eval=lambda state, seat: len(state.legal_moves()))]
    plyforge.tournament("connect4", players, games=600, seed=1, db="there.db", ray=cluster.address)
    plyforge.tournament("connect4", players, games=600, seed=1, db="here.db")
    assert Path("died").exists()
    assert games("there.db") == games("here.db")


def test_positions_are_solved_in_their_order(cluster):
    start = plyforge.Game("connect4").state("226744515337")
    states = [start.play(a).play(b) for a in "1234567" for b in "1357"]
    there, here = plyforge.solve_all("connect4", states, ray=cluster.address), plyforge.solve_all("connect4", states)
    assert [(it.position, it.score) for it in there] == [(it.position, it.score) for it in here]


@pytest.mark.parametrize(
    ("game", "method"), [("tictactoe", "alphazero"), ("kimble:players=2", "td"), ("checkers", "patterns")]
)
def test_self_play_learns_the_same_weights(cluster, game, method):
    options = {"method": method, "games": 120, "round": 40, "trials": 2, "opponents": "random", "seed": 1}
    options |= {"depth": 1} if method == "patterns" else {}
    there = plyforge.train(game, out="there", ray=cluster.address, **options)
    assert Path(there.model).read_bytes() == Path(plyforge.train(game, out="here", **options).model).read_bytes()


def test_a_functions_exception_comes_back_from_its_worker(cluster):
    def broken(state):
        raise ZeroDivisionError("on purpose")

    with pytest.raises(ZeroDivisionError, match="(?s)in broken.*on purpose"):
        plyforge.match("connect4", broken, "random", ray=cluster.address)


def test_a_task_that_no_node_could_take_is_refused(cluster):
    with pytest.raises(InputError, match="needs 2 cores"):
        plyforge.solve_all("tictactoe", ["x........"], threads=2, ray=cluster.address)


def test_ctrl_c_frees_the_clusters_cores(cluster):
    import ray

    def comes_to(wanted):
        deadline = time.monotonic() + 120
        while not wanted(ray.available_resources().get("CPU", 0)):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
        return True

    def interrupt():
        comes_to(lambda free: free < 2)
        time.sleep(2)
        signal.raise_signal(signal.SIGINT)

    assert comes_to(lambda free: free == 2)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        plyforge.match("chess", "minimax:depth=20", "random", ray=cluster.address)
    signal.signal(signal.SIGINT, before)
    assert comes_to(lambda free: free == 2)
    assert plyforge.match("connect4", "random", "random", ray=cluster.address).games == 100


def test_sigterm_ends_the_command_with_the_games_that_were_finished(cluster):
    words = ["match", "connect4", "random", "greedy", "--games=1000000000", "--db=games.db", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "plyforge", *words, "--ray", cluster.address], stdout=subprocess.PIPE
    ) as run:
        while not stored("games.db") and run.poll() is None:
            time.sleep(0.1)
        run.terminate()
        out, _ = run.communicate()
    assert run.returncode == 1
    assert json.loads(out)["games"] == stored("games.db") > 0


def test_a_node_that_is_killed_half_way_costs_no_game(cluster):
    here = os.getpid()

    def patient(state, rng):
        # The games wait for the kill, so that it never comes too late.
        while os.getpid() != here and os.path.exists("wait"):
            Path(f"waiting-{os.getpid()}").touch()
            time.sleep(0.05)
        time.sleep(0.002 * (os.getpid() != here))
        return rng.choice(state.legal_moves())

    def play(db, **options):
        return plyforge.tournament("connect4", patient, "greedy", "mcts:sims=50", games=1800, seed=2, db=db, **options)

    with ThreadPoolExecutor() as threads:
        running = threads.submit(play, "there.db", ray=cluster.address)
        while stored("there.db") < 600 and not running.done():
            time.sleep(0.05)
        Path("wait").touch()
        while len(list(Path().glob("waiting-*"))) < 2 and not running.done():
            time.sleep(0.05)
        before = stored("there.db")
        cluster.kill_node()
        Path("wait").unlink()
        assert before < running.result().games == 1800
    play("here.db")
    assert games("there.db") == games("here.db")


@pytest.mark.parametrize(
    ("address", "message"), [("local", "auto or HOST:PORT"), ("", "auto or"), ("127.0.0.1:1", "answers")]
)
def test_an_address_without_a_cluster_starts_none(cluster, command, address, message):
    status = 1 if message == "answers" else 2
    assert message in command("match", "connect4", "random", "random", f"--ray={address}", status=status)
