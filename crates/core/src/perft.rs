//! Counting the leaves of the game tree, which tests a move generator against known figures.

use crate::{Game, Turn};

/// The number of move sequences of exactly `depth` moves, ignoring draws by rule.
///
/// ```
/// # use plyforge_core::{Game, perft, toys::Ring};
/// assert_eq!(perft(&Ring, &Ring.start(), 1), 3);
/// ```
pub fn perft<G: Game>(game: &G, state: &G::State, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    if let Some(leaves) = game.own_perft(state, depth) {
        return leaves;
    }
    if !game.can_play_on(state) && matches!(game.turn(state), Turn::Over(_)) {
        return u64::from(game.perft_keeps_finished_games());
    }
    if depth == 1 {
        return game.count_moves(state) as u64;
    }
    let mut leaves = 0;
    game.moves(state, |mv| leaves += perft(game, &game.play(state, mv), depth - 1));
    leaves
}
