//! Numbering the positions of the opening, so that a book that holds them all needs no keys.

use plyforge_core::Game;

/// A place for each position that is a few moves from the start. Stored books depend on it.
pub trait OpeningIndex<G: Game>: Send + Sync {
    /// The number of places that the positions of up to so many moves take, unless that is more than can be numbered.
    fn places(&self, plies: u32) -> Option<usize>;

    /// The state's place, which its symmetric images share, if it has had no more than so many moves.
    fn place(&self, state: &G::State, plies: u32) -> Option<usize>;
}
