//! The exact endgame solver. Scores are final disc differences, and always even.
//!
//! A depth-first search waits at each node for the node before it, and so leaves most of a processor idle. This
//! solver works on many positions at once instead. The upper part of the [`tree`] is kept in memory, and yields
//! hundreds of leaves that are all likely to be needed. A [`batch`] then solves them together, a vector at a time.

mod adviser;
mod batch;
mod finisher;
mod lookahead;
mod ordering;
mod rules;
mod shallow;
#[cfg(test)]
mod tests;
mod tree;

use plyforge_core::{Moves, Result, with_simd};
use plyforge_search::memory::granted;
use plyforge_search::solve::{ExactTable, Goal, Narrowing, Prover, Solver, SolverSettings};
use plyforge_search::{Clock, Stopped};

pub(crate) use self::adviser::{Adviser, GuessContext, REACH};
pub(crate) use self::finisher::Finisher;
pub(crate) use self::ordering::Candidate;
use self::ordering::Candidates;
pub(crate) use self::rules::Discs;
use self::tree::{Context, Workers};
use crate::board::count;
use crate::kernel::Kernel;
use crate::midgame::SelectiveAdviser;
use crate::{Move, Othello, State};

/// With this many empty squares or fewer, a position is solved depth first.
const MOST_EMPTIES_DEPTH_FIRST: i32 = 12;
/// With fewer empty squares at the root, reading the network would take longer than it saves.
const NETWORK_EMPTIES: i32 = 16;
/// The adviser's table takes one part in this many of the memory.
const ADVISERS_PART: usize = 16;

/// The 4x4 board is small enough for the generic solver.
pub(crate) fn new(game: &Othello, settings: &SolverSettings) -> Result<Option<Box<dyn Solver<Othello>>>> {
    if game.board.size == 4 {
        return Ok(None);
    }
    let (threads, bytes) = (settings.threads, granted(settings.hash << 20));
    let (table, workers) =
        (ExactTable::new(bytes - bytes / ADVISERS_PART, threads > 1)?, Workers::new(threads)?);
    Ok(with_simd!(game.simd, kernel => {
        let finisher = Finisher::new(game, kernel)?;
        let adviser = Box::new(*finisher.rules());
        let prover = OthelloProver { game: game.clone(), finisher, table, workers, adviser, bytes, most_empties: None, children: Vec::new(), guess: 0 };
        Some(Box::new(Narrowing::new(game.clone(), prover)))
    }))
}

struct OthelloProver<K> {
    game: Othello,
    finisher: Finisher<K>,
    table: ExactTable,
    workers: Workers,
    adviser: Box<dyn Adviser>,
    /// The memory that its tables may take.
    bytes: usize,
    /// The most empty squares of any root since it was cleared.
    most_empties: Option<i32>,
    /// The positions after the root's moves, in their order, and the guess at its value.
    children: Vec<Discs>,
    guess: i32,
}

impl<K: Kernel> OthelloProver<K> {
    fn empties(&self, state: &State) -> i32 {
        self.game.board.area - count(state.own | state.other)
    }

    /// The probes that will probably follow this one, the next of them last. Once the first move has its value, each
    /// of the others has to be shown to be no better.
    fn upcoming(&self, discs: Discs, threshold: i32) -> Vec<(Discs, i32)> {
        let Some(place) = self.children.iter().position(|child| child.key() == discs.key()) else {
            return Vec::new();
        };
        let is_expected_to_reach = place == 0 && 1 - threshold <= self.guess;
        let threshold = if is_expected_to_reach { threshold - 2 } else { threshold };
        self.children[place + 1..].iter().rev().map(|&child| (child, threshold)).collect()
    }

    /// Enlarges the table, and calls on the network, as far as that pays for a root with this many empty squares.
    fn size_tables(&mut self, empties: i32) {
        self.table.new_search();
        if self.most_empties >= Some(empties) {
            return;
        }
        self.most_empties = Some(empties);
        let useful = 1usize.checked_shl(empties as u32 + 1).unwrap_or(usize::MAX);
        self.table.use_at_most(useful);
        if empties >= NETWORK_EMPTIES && self.game.is_standard() {
            // The last adviser's memory is given up first. Without memory for a new one, the solve is only slower.
            self.adviser = Box::new(*self.finisher.rules());
            let bytes = useful.min(self.bytes / ADVISERS_PART);
            if let Ok(adviser) = SelectiveAdviser::new(&self.game, self.finisher.rules().kernel, bytes) {
                self.adviser = Box::new(adviser);
            }
        }
    }
}

impl<K: Kernel> Prover<Othello> for OthelloProver<K> {
    fn range(&self, _: &State) -> (i32, i32) {
        (-self.game.board.area, self.game.board.area)
    }

    fn prepare(&mut self, state: &State, goal: Goal, clock: &Clock) -> Result<(Moves<Move>, i32), Stopped> {
        let (empties, discs) = (self.empties(state), Discs { own: state.own, other: state.other });
        self.size_tables(empties);
        let mut rules = *self.finisher.rules();
        let adviser: &mut dyn Adviser =
            if empties >= NETWORK_EMPTIES { &mut *self.adviser } else { &mut rules };
        let context = GuessContext { goal, table: &self.table, threads: &self.workers.threads, clock };
        let guess = adviser.guess(discs, state.moves, &context)?;
        let (meter, mut candidates) = (&mut clock.meter(), Candidates::new());
        candidates.fill(self.finisher.rules(), discs, state.moves, 0);
        adviser.value_moves(discs, &mut candidates.0, (empties as u32 / 5).min(6), guess, meter)?;
        let first = self.table.get(discs.key()).best;
        candidates.0.sort_by_key(|candidate| (candidate.square != first, -candidate.value));
        (self.children, self.guess) = (candidates.0.iter().map(|it| it.child).collect(), guess);
        let moves: Moves<Move> = candidates.0.iter().map(|candidate| Move(candidate.square)).collect();
        Ok((if moves.is_empty() { Moves::from_elem(Move::PASS, 1) } else { moves }, guess))
    }

    /// The cost of a probe falls steeply with its distance from the value, so the threshold moves
    /// there from the guess and seldom overshoots.
    fn next_threshold(&self, lower: i32, upper: i32, last: i32, asked: u32) -> i32 {
        let aim = if asked > 0 && last == lower { last + 2 } else { last };
        aim.clamp(lower + 2, upper)
    }

    fn probe(&mut self, state: &State, threshold: i32, clock: &Clock) -> Result<i32, Stopped> {
        if clock.is_out() {
            return Err(Stopped);
        }
        let discs = Discs { own: state.own, other: state.other };
        if self.empties(state) <= MOST_EMPTIES_DEPTH_FIRST {
            return self.finisher.probe(discs, state.moves, threshold, &mut clock.meter());
        }
        let upcoming = self.upcoming(discs, threshold);
        let context =
            Context { rules: *self.finisher.rules(), table: &self.table, adviser: &*self.adviser, clock };
        self.workers.probe(&context, discs, threshold, upcoming)
    }

    fn is_within_reach(&self, state: &State, nodes: u64) -> bool {
        // A typical position of 20 empties takes under three million nodes.
        2.5e6 * 2.2f64.powi(self.empties(state) - 20) <= nodes as f64 * 2.0
    }

    fn clear(&mut self) {
        if self.most_empties.take().is_some() {
            self.table.clear();
            self.finisher.clear();
            self.adviser = Box::new(*self.finisher.rules());
        }
    }
}
