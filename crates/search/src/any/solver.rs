//! A solver whose game is chosen at run time.

use plyforge_core::Result;

use super::{AnyPosition, another_game};
use crate::solve::{ExactSolver, Goal, Solution};
use crate::{Clock, Limits, Playable, Watch};

type Solve = dyn FnMut(&AnyPosition, Goal, &Clock) -> Result<Solution<String>> + Send;

/// An exact solver of one game. It keeps its table from one position to the next. `AnyGame::solver` makes one.
pub struct AnySolver(Box<Solve>);

impl AnySolver {
    /// The same solver without its types.
    #[doc(hidden)]
    pub fn erase<G: Playable>(game: &G, mut solver: ExactSolver<G>) -> AnySolver {
        let spec = game.spec();
        AnySolver(Box::new(move |position, goal, clock| {
            if position.game_spec() != spec {
                return Err(another_game());
            }
            let position = position.typed::<G>()?;
            Ok(solver
                .solve(position, goal, clock)?
                .map(|mv| position.game().write_move(position.state(), mv)))
        }))
    }

    /// Solves a position, or as much of it as it can before `watch` stops it.
    pub fn solve(&mut self, position: &AnyPosition, watch: &Watch) -> Result<Solution<String>> {
        self.solve_within(position, &Clock::start(&Limits::default(), watch))
    }

    /// Solves as much of a position as the clock allows.
    #[doc(hidden)]
    pub fn solve_within(&mut self, position: &AnyPosition, clock: &Clock) -> Result<Solution<String>> {
        self.0(position, Goal::Score, clock)
    }

    /// As [`solve`](Self::solve), and often much faster, with 1 for any win and -1 for any loss.
    pub fn solve_weakly(&mut self, position: &AnyPosition, watch: &Watch) -> Result<Solution<String>> {
        self.0(position, Goal::Outcome, &Clock::start(&Limits::default(), watch))
    }
}
