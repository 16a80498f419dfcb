"""Every game but `tree` as a PettingZoo environment, in which the agents take turns."""

import operator
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from ._arguments import GameLike, game_of
from ._errors import InputError
from ._native import State

__all__ = ["Environment", "env"]

# The largest inputs count pieces, of which no side has more on one place.
_LARGEST_INPUT = 15
_LARGEST_FLOAT = float(np.finfo(np.float32).max)


def env(game: GameLike, *, render_mode: str | None = None) -> AECEnv:
    """The environment of a game, wrapped so that it refuses calls out of order."""
    return OrderEnforcingWrapper(Environment(game, render_mode=render_mode))


class Environment(AECEnv):  # type: ignore[misc]
    """`player_0` has the first seat. The dice are rolled between steps, and the payoffs are the last rewards.

    An observation has the state's encoding, as the side to move sees it, and the agent's `action_mask`.
    """

    def __init__(self, game: GameLike, *, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = game = game_of(game)
        self.metadata = {"name": game.spec, "render_modes": ["ansi", "human"], "is_parallelizable": False}
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(len(game.seats))]
        self.action_spaces = {agent: spaces.Discrete(game.actions) for agent in self.possible_agents}
        # A game that is written in Python may give any numbers.
        least, most = (0, _LARGEST_INPUT) if game.rules is None else (-_LARGEST_FLOAT, _LARGEST_FLOAT)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(least, most, (game.inputs,), np.float32),
                action_mask=spaces.Box(0, 1, (game.actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.game_state: State = game.start()
        self._dice = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """A dict of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The game's action indices."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. A seed repeats the dice."""
        if seed is not None:
            self._dice = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._enter(self.game.start())

    def step(self, action: int | None) -> None:
        """Makes the move of this index. One that is not legal raises `InputError`, and changes nothing."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        moves = dict(zip(self.game_state.legal_actions(), self.game_state.legal_moves(), strict=True))
        if action is None or operator.index(action) not in moves:
            raise InputError(f"{action} is not a legal action; the observation's action_mask shows those that are")
        self._enter(self.game_state.play(moves[operator.index(action)]))

    def _enter(self, state: State) -> None:
        while (chances := state.probabilities()) is not None:
            state = state.play(state.legal_moves()[self._dice.choice(len(chances), p=chances)])
        self.game_state = state
        if state.to_move is not None:
            self.agent_selection = self.possible_agents[state.to_move]
        if state.payoffs is not None:
            self.rewards = dict(zip(self.agents, state.payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        """The mask is all zeros unless it is this agent's turn."""
        is_to_move = self.game_state.to_move == self.possible_agents.index(agent)
        mask = self.game_state.action_mask() if is_to_move else np.zeros(self.game.actions)
        return {"observation": self.game_state.encode(), "action_mask": mask.astype(np.int8)}

    def render(self) -> str | None:
        """Gives the board as text in the mode "ansi", and prints it in "human"."""
        if self.render_mode == "human":
            print(self.game_state, end="\n\n")
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
