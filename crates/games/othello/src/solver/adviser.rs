//! What the solver asks of an evaluation. The answers change how long a solve takes, and never the result.

use plyforge_search::solve::{ExactTable, Goal, SolverThreads};
use plyforge_search::{Clock, Meter, Stopped};

use super::ordering::Candidate;
use super::rules::Discs;

/// An adviser need not tell apart values that are further than this many discs from the threshold.
pub(crate) const REACH: i32 = 20;

/// What the solver gives an adviser for its guess.
pub(crate) struct GuessContext<'a> {
    pub goal: Goal,
    pub table: &'a ExactTable,
    pub threads: &'a SolverThreads,
    pub clock: &'a Clock,
}

/// A search with an evaluation, which tells the solver where to look first.
pub(crate) trait Adviser: Send + Sync {
    /// The final score that it expects of a root. It leaves the best moves that it found in the solver's `table`.
    fn guess(&mut self, discs: Discs, moves: u64, context: &GuessContext) -> Result<i32, Stopped>;

    /// Sets each candidate's value, by a search of `depth` more moves.
    fn value_moves(
        &self,
        discs: Discs,
        candidates: &mut [Candidate],
        depth: u32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<(), Stopped>;
}
