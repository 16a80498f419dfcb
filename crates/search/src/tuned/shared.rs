//! What the threads of a tuned search have in common.

use plyforge_core::{Game, Position, Scale, Selectivity};

use super::memory::ThreadMemory;
use super::root::RootSearch;
use super::table::TranspositionTable;
use crate::Clock;
use crate::solve::Endgames;

/// The parts of the search that can be switched off, to show what each is worth.
#[derive(Clone, Copy, Debug)]
pub struct Techniques {
    /// Whether moves are ordered, or tried in the game's own order.
    pub ordering: bool,
    /// Whether captures are played out before a state is evaluated, and forced replies cost no depth.
    pub quiescence: bool,
    /// Whether any line is searched more or less deeply for how promising it looks.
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
    pub selectivity: Selectivity,
}

/// The tuned search, compiled for one evaluation. Every [`Evaluator`](super::Evaluator) is one.
pub trait CompiledSearch<G: Game>: Sync {
    /// The scale of the values that it stores in the table.
    fn table_scale(&self) -> Scale;

    /// Begins one thread's search.
    fn start<'a>(
        &'a self,
        shared: &'a Shared<'a, G>,
        memory: &'a mut ThreadMemory,
    ) -> Box<dyn RootSearch<G::Move> + 'a>;
}
