import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import plyforge
import pytest
from plyforge import Batch, Game, InputError

GAMES = [about.game for about in plyforge.games() if about.game != "tree"]
VARIANTS = ["connect4:width=9,height=7", "othello:size=6,passes=no", "checkers", "kimble:players=3,mine=yes"]
every_game = pytest.mark.parametrize("spec", GAMES + VARIANTS)


def random_game(spec):
    rng, states = random.Random(1), [Game(spec).start()]
    while not states[-1].over:
        states.append(states[-1].play(rng.choice(states[-1].legal_moves())))
    return states


def test_playing_leaves_the_old_state_as_it_was():
    start = Game("tictactoe").start()
    after = start.play("b2")
    assert (start.position, after.position, after.to_move, after.undo()) == (".........", "....x....", 1, start)
    assert after.board() == [[None] * 3, [None, 0, None], [None] * 3]
    assert after.pieces() == [("b2", 0, "mark")]


def test_a_finished_game_has_payoffs_and_no_moves():
    state = Game("connect4").state("1212121")
    assert (state.over, state.payoffs, state.to_move, state.legal_moves()) == (True, [1, -1], None, [])


def test_chance_has_probabilities_and_no_seat():
    state = Game("kimble").start()
    assert state.to_move is None
    assert len(state.probabilities()) == len(state.legal_moves())
    assert sum(state.probabilities()) == pytest.approx(1)


def test_an_alias_is_the_same_game():
    assert Game("checkers") == Game("draughts:rules=english") != Game("draughts")
    assert len({Game("reversi").start(), Game("othello:size=8").start()}) == 1


def test_errors_have_the_commands_messages(command):
    for wrong, words in [
        (lambda: Game("otello"), ["moves", "otello"]),
        (lambda: Game("connect4").state(moves="4 9"), ["moves", "connect4", "--moves=4 9"]),
        (lambda: plyforge.match("othello", "mtcs", "random"), ["match", "othello", "mtcs", "random"]),
        (lambda: plyforge.solve("chess"), ["solve", "chess"]),
    ]:
        with pytest.raises(ValueError) as raised:
            wrong()
        assert isinstance(raised.value, InputError)
        assert command(*words, status=2).endswith(f": {raised.value}\n")


@every_game
def test_a_state_survives_pickling_with_its_moves(spec):
    states = random_game(spec)
    for state in states[::7] + states[-1:]:
        for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
            assert (twin, twin.moves, twin.payoffs) == (state, state.moves, state.payoffs)
        assert state.game.state(moves=state.moves) == state


def test_a_pickled_state_still_knows_its_repetitions():
    state = Game("chess").state(moves="Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert pickle.loads(pickle.dumps(state)).play("Ng8").payoffs == [0, 0]


@every_game
def test_each_legal_move_has_an_action_of_its_own(spec):
    for state in (state for state in random_game(spec) if state.to_move is not None):
        assert sorted(state.legal_actions()) == np.flatnonzero(state.action_mask()).tolist()
        assert len(state.legal_actions()) == len(state.legal_moves())
        assert (state.encode().shape, state.encode().dtype) == ((state.game.inputs,), np.float32)


@every_game
def test_a_board_draws_itself(spec):
    states = random_game(spec)
    pictures = [state._repr_svg_() for state in (states[0], states[len(states) // 2], states[-1])]
    assert len(set(pictures)) == 3
    assert all(ElementTree.fromstring(picture).tag.endswith("svg") for picture in pictures)


def test_a_tree_has_text_but_no_encoding():
    state = Game("tree").state("[[3,12],[2,4]]")
    assert "12" in str(state)
    with pytest.raises(InputError, match="network"):
        state.encode()


@every_game
def test_a_batch_steps_as_its_states_do(spec):
    batch, endings = Batch(spec, 3, seed=5), 0
    while endings < 3:
        states, actions = list(batch), batch.random_actions()
        assert np.array_equal(batch.encode(), [state.encode() for state in states])
        assert np.array_equal(batch.action_mask(), [state.action_mask() for state in states])
        assert batch.to_move.tolist() == [state.to_move for state in states]
        payoffs, ended = batch.step(actions)
        for index, state in enumerate(states):
            after = state.play(state.legal_moves()[state.legal_actions().index(actions[index])])
            assert ended[index] == after.over
            assert payoffs[index].tolist() == pytest.approx(after.payoffs or [0] * len(batch.game.seats))
            assert after.over or batch[index].moves[: len(after.moves)] == after.moves
        endings += ended.sum()


def test_a_seed_repeats_a_batchs_dice():
    rolls = [[state.position for state in Batch("backgammon", 20, seed=seed)] for seed in (1, 1, 2)]
    assert rolls[0] == rolls[1] != rolls[2]


@pytest.mark.parametrize(
    ("actions", "error"), [([3, 7], InputError), ([3, -1], InputError), ([3], InputError), ([3, 2.5], TypeError)]
)
def test_a_bad_action_moves_no_game_of_a_batch(actions, error):
    batch = Batch("connect4", 2)
    with pytest.raises(error):
        batch.step(actions)
    batch.step(np.array([0, 6], np.uint8))
    assert [state.moves for state in batch] == [["1"], ["7"]]
