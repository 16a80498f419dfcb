//! Keeping a network from positions in which it would overlook what matters.

use plyforge_core::{Game, InputError, Position, Result};
use plyforge_search::{Analysis, BoxedPlayer, Player, Request};

/// Why a game's networks cannot judge a state, if they cannot.
pub type NetworkMisfit<G> = fn(&<G as Game>::State) -> Option<&'static str>;

/// A player with a network, which refuses such states.
pub(crate) struct NetworkGuard<G: Game> {
    pub player: BoxedPlayer<G>,
    pub misfit: NetworkMisfit<G>,
}

impl<G: Game> Player<G> for NetworkGuard<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        match (self.misfit)(position.state()) {
            Some(reason) => Err(InputError::new(reason)),
            None => self.player.choose(position, request),
        }
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }
}
