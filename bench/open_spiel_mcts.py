"""Prints the seconds that OpenSpiel's C++ MCTS takes for GAME and SIMULATIONS, from the start."""

import sys
import time

import pyspiel


def main(name: str, simulations: int) -> None:
    """One random playout a simulation, and no solver."""
    game = pyspiel.load_game(name)
    playouts = pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0)
    bot = pyspiel.MCTSBot(
        game, playouts, uct_c=2.0, max_simulations=simulations, max_memory_mb=4000, solve=False, seed=0, verbose=False
    )
    state = game.new_initial_state()
    if state.is_chance_node():
        # Backgammon begins with a roll, and 3-1 is the one that plyforge is given.
        state.apply_action(
            next(it for it in state.legal_actions() if "13" in state.action_to_string(it).split("roll:")[1])
        )
    started = time.perf_counter()
    bot.step(state)
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
