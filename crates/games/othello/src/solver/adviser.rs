//! What the solver asks of an evaluation. The answers change how long a solve takes, and never the result.

use plyforge_search::solve::{Goal, SolverThreads};
use plyforge_search::{Clock, Meter, Stopped};

use super::ordering::Candidate;
use super::rules::Discs;

/// An adviser need not tell apart values that are further than this many discs from the threshold.
pub(crate) const REACH: i32 = 20;

/// A search with an evaluation, which tells the solver where to look first.
pub(crate) trait Adviser: Send + Sync {
    /// The final score that it expects of a root.
    fn guess(
        &mut self,
        discs: Discs,
        moves: u64,
        goal: Goal,
        threads: &SolverThreads,
        clock: &Clock,
    ) -> Result<i32, Stopped>;

    /// The best of `moves`, if a deep search has found it.
    fn table_move(&self, discs: Discs, moves: u64) -> Option<u8>;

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
