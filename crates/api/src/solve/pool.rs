//! What the solvers on this machine and those on a cluster have in common.

use std::collections::VecDeque;
use std::sync::Arc;

use plyforge_analysis::Entry;
use plyforge_core::{Error, Result};
use plyforge_registry::AnyGame;
use plyforge_registry::book::Reader;
use plyforge_search::solve::Solution;
use plyforge_search::{AnyPosition, AnySolver, Watch};
use serde::{Deserialize, Serialize};

/// The entries of a file after the one that is being answered.
pub type Upcoming = VecDeque<Result<Entry>>;

/// A position's line in a file or its place in a list, unless it came alone.
pub type Index = Option<usize>;

/// The solution of a position, or what is wrong with that position.
pub type Answer = Result<Solution<String>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct SolveSettings {
    pub game: String,
    pub threads: usize,
    /// In megabytes, for all threads.
    pub hash: usize,
    pub is_weak: bool,
    pub uses_book: bool,
    pub all_moves: bool,
}

pub trait SolverPool {
    /// Solves a position. It has to be asked about the `upcoming` ones next, in their order.
    fn solve(&mut self, position: &AnyPosition, index: Index, upcoming: &Upcoming) -> Result<Answer, Error>;
}

/// Answers one position: from the book if it can, and else with the solver that it is given.
#[derive(Clone)]
pub struct PositionSolver {
    pub game: AnyGame,
    is_weak: bool,
    all_moves: bool,
    /// Answers before any solver does.
    book: Option<Arc<Reader>>,
    watch: Watch,
}

impl PositionSolver {
    pub fn new(settings: &SolveSettings, watch: &Watch) -> Result<PositionSolver> {
        let game = AnyGame::new(&settings.game)?;
        let book = settings.uses_book.then(|| Reader::open(&game, None).ok().map(Arc::new)).flatten();
        Ok(PositionSolver {
            game,
            is_weak: settings.is_weak,
            all_moves: settings.all_moves,
            book,
            watch: watch.clone(),
        })
    }

    pub fn solve(&self, solver: &mut AnySolver, position: &AnyPosition) -> Answer {
        let (mut moves, mut nodes, mut seconds) = (Vec::new(), 0, 0.0);
        let successors = if self.all_moves { position.successors() } else { Vec::new() };
        for (mv, after) in position.legal_moves().into_iter().zip(successors) {
            let solution = match self.book.as_ref().and_then(|book| book.exact_score(&after)) {
                Some(score) if self.is_weak => Solution::new(score, score, None).signs(),
                Some(score) => Solution::new(score, score, None),
                None => self.solve_alone(solver, &after)?,
            };
            let is_own = after.viewpoint() == position.viewpoint();
            moves.push((mv, solution.score().map(|score| if is_own { score } else { 0.0 - score })));
            (nodes, seconds) = (nodes + solution.nodes, seconds + solution.seconds);
        }
        // After its moves, the position itself is in the solver's table.
        let mut solution = self.solve_alone(solver, position)?;
        (solution.moves, solution.nodes, solution.seconds) =
            (moves, solution.nodes + nodes, solution.seconds + seconds);
        Ok(solution)
    }

    fn solve_alone(&self, solver: &mut AnySolver, position: &AnyPosition) -> Answer {
        if let Some(known) = self.book.as_ref().and_then(|book| book.solution(position)) {
            return Ok(if self.is_weak { known.signs() } else { known });
        }
        if self.is_weak {
            solver.solve_weakly(position, &self.watch)
        } else {
            solver.solve(position, &self.watch)
        }
    }
}

/// The upcoming positions that lie after the `last` index, with their indices.
pub fn not_yet_started(upcoming: &Upcoming, last: Index) -> impl Iterator<Item = (&AnyPosition, Index)> {
    let first = upcoming.partition_point(|entry| entry.as_ref().is_ok_and(|entry| Some(entry.line) <= last));
    let entries = upcoming.range(first..).flatten();
    entries.filter_map(|entry| Some((entry.position.as_ref().ok()?, Some(entry.line))))
}
