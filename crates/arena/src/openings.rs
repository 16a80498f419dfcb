//! Where the games of a match begin.

use plyforge_core::{Hints, Position, Rng};

/// Sets the openings' random numbers apart from the games'.
const STREAM: u64 = 0x6f70_656e_696e_6773;

/// The positions that games begin from, and the random moves that follow them.
pub(crate) struct Openings<'a, G: Hints> {
    /// In a seeded order, since a file's neighbours tend to be alike.
    positions: Vec<&'a Position<G>>,
    plies: u32,
    seed: u64,
}

impl<'a, G: Hints> Openings<'a, G> {
    pub(crate) fn new(positions: &'a [Position<G>], plies: u32, seed: u64) -> Self {
        let mut positions: Vec<_> = positions.iter().collect();
        Rng::new(seed ^ STREAM).shuffle(&mut positions);
        Openings { positions, plies, seed }
    }

    /// The opening of a round: the games in which each player has each seat once.
    pub(crate) fn of_round(&self, round: u64) -> Position<G> {
        let mut position = self.positions[(round % self.positions.len() as u64) as usize].clone();
        position.wander(self.plies as usize, &mut Rng::stream(self.seed ^ STREAM, round));
        position
    }
}
