import warnings

import plyforge
import pytest
from pettingzoo.test import api_test, seed_test
from plyforge.pettingzoo import env

GAMES = [about.game for about in plyforge.games() if about.game != "tree"]


@pytest.mark.parametrize("game", [*GAMES, "checkers", "kimble:players=3", "othello:size=4,passes=no"])
def test_pettingzoos_own_tests_pass(game):
    with warnings.catch_warnings():
        # They advise against observations with a mask, but for PettingZoo's own games, which they know by name.
        warnings.simplefilter("ignore", UserWarning)
        api_test(env(game), num_cycles=1000)
    seed_test(lambda: env(game))


def test_the_last_rewards_are_the_payoffs():
    game, rewards = env("connect4", render_mode="ansi"), {}
    game.reset()
    actions = iter([0, 1, 0, 1, 0, 1, 0])
    for agent in game.agent_iter():
        _, rewards[agent], is_over, _, _ = game.last()
        game.step(None if is_over else next(actions))
    assert rewards == {"player_0": 1, "player_1": -1}
    assert game.render() == str(plyforge.Game("connect4").state("1212121"))


def test_an_illegal_action_changes_nothing():
    game = env("tictactoe")
    game.reset()
    game.step(4)
    with pytest.raises(plyforge.InputError, match="not a legal action"):
        game.step(4)
    assert (game.agent_selection, game.last()[0]["action_mask"].sum()) == ("player_1", 8)


def test_a_tree_is_refused():
    with pytest.raises(plyforge.InputError, match="network"):
        env("tree")
