//! What the threads of a tuned search have in common, and what iterative deepening asks of each.

use plyforge_core::{Game, Position, Scale, Score};

use super::table::TranspositionTable;
use crate::Clock;
use crate::deepening::Deepened;
use crate::solve::Endgames;

/// The parts of the search that can be switched off, to show what each is worth.
#[derive(Clone, Copy, Debug)]
pub struct Techniques {
    /// Whether moves are ordered, or tried in the game's own order.
    pub ordering: bool,
    /// Whether captures are played out before a state is evaluated, and forced replies cost no depth.
    pub quiescence: bool,
    /// Whether late moves are searched less deeply.
    pub reductions: bool,
}

impl Default for Techniques {
    fn default() -> Techniques {
        Techniques { ordering: true, quiescence: true, reductions: true }
    }
}

/// What all threads of a search have in common.
pub struct Shared<'a, G: Game> {
    pub position: &'a Position<G>,
    pub table: Option<&'a TranspositionTable>,
    pub endgames: Option<&'a dyn Endgames<G>>,
    pub clock: &'a Clock,
    pub techniques: Techniques,
}

/// One thread's search, as iterative deepening sees it.
pub trait DepthSearch<M> {
    /// Searches the root's moves to one depth, and moves the best to the front for the next. Depth 1
    /// is always completed.
    fn root(&mut self, moves: &mut [M], depth: u32, all_moves: bool) -> Deepened<M>;

    /// The best line of a depth that was interrupted, if it has beaten the previous depth's move.
    fn improvement(&mut self) -> Option<(Score, Vec<M>)>;

    /// Whether any move has been searched less deeply than the others.
    fn has_reduced(&self) -> bool;
}

/// The tuned search, compiled for one evaluation. Every [`Evaluator`](super::Evaluator) is one.
pub trait CompiledSearch<G: Game>: Sync {
    /// The scale of the values that it stores in the table.
    fn table_scale(&self) -> Scale;

    /// Begins one thread's search.
    fn start<'a>(&'a self, shared: &'a Shared<'a, G>) -> Box<dyn DepthSearch<G::Move> + 'a>;
}
