//! Exact values of a game with chance, from a table.

use plyforge_core::Game;

/// A table of expected payoffs under perfect play, in a game for two.
pub trait ValueTable<G: Game>: Send + Sync {
    /// The state's expected payoff for its viewpoint, if the table has it.
    fn payoff(&self, state: &G::State) -> Option<f64>;

    /// What to tell a user whose position it does not have.
    fn advice(&self) -> String;
}

/// Each move with its expected payoff for the state's viewpoint, if the table has them all.
pub fn move_payoffs<G: Game>(
    game: &G,
    table: &dyn ValueTable<G>,
    state: &G::State,
) -> Option<Vec<(G::Move, f64)>> {
    let payoff = |mv| {
        let child = game.play(state, mv);
        let payoff = table.payoff(&child)?;
        Some((mv, if game.viewpoint(&child) == game.viewpoint(state) { payoff } else { 0.0 - payoff }))
    };
    game.legal_moves(state).into_iter().map(payoff).collect()
}
