//! Guessing who is ahead.

use std::sync::Arc;

use plyforge_core::{Game, MAX_SEATS, Result, Seat};

use crate::tuned::{CompiledSearch, Selective};

/// An evaluation that threads and players share.
pub type SharedEvaluation<G> = Arc<dyn Evaluation<G>>;

/// A guess at who is ahead in a game that is not over.
///
/// ```
/// # use plyforge_core::{Game, Seat, toys::Ring};
/// # use plyforge_search::Evaluation;
/// let level = |_: &Ring, _: &<Ring as Game>::State, _: Seat| 0.0;
/// assert_eq!(level.evaluate(&Ring, &Ring.start(), Seat::FIRST), 0.0);
/// ```
pub trait Evaluation<G: Game>: Send + Sync {
    /// How good the state is for `seat`. With two players, what is good for one is equally bad
    /// for the other.
    fn evaluate(&self, game: &G, state: &G::State, seat: Seat) -> f64;

    /// The same for each seat, in order.
    fn evaluate_all(&self, game: &G, state: &G::State) -> [f64; MAX_SEATS] {
        std::array::from_fn(|seat| {
            if seat < game.seats() { self.evaluate(game, state, Seat::new(seat)) } else { 0.0 }
        })
    }

    /// The tuned search with this evaluation compiled in, if the evaluation is also an `Evaluator`.
    #[doc(hidden)]
    fn compiled(&self) -> Option<&dyn CompiledSearch<G>> {
        None
    }

    /// The search that the game has written for this evaluation, if there is one.
    #[doc(hidden)]
    fn selective(self: Arc<Self>, _game: &G) -> Result<Option<Box<dyn Selective<G>>>> {
        Ok(None)
    }
}

impl<G: Game, F: Fn(&G, &G::State, Seat) -> f64 + Send + Sync> Evaluation<G> for F {
    #[inline]
    fn evaluate(&self, game: &G, state: &G::State, seat: Seat) -> f64 {
        self(game, state, seat)
    }
}
