//! The exact endgame solver. Scores are final disc differences, and always even.
//!
//! The nearer the end, the less effort a node repays: `deep` uses the table and orders its
//! moves with care, and `shallow` uses neither.

mod deep;
mod finisher;
mod lookahead;
mod ordering;
mod shallow;

use plyforge_core::{Moves, Result, with_simd};
use plyforge_search::solve::{
    Cancel, ExactTable, Goal, Narrowing, Prover, Solver, SolverSettings, SolverThreads,
};
use plyforge_search::{Clock, Stopped};

pub(crate) use self::deep::Adviser;
use self::deep::{Search, Shared};
pub(crate) use self::finisher::Finisher;
pub(crate) use self::ordering::Candidate;
use self::ordering::Candidates;
pub(crate) use self::shallow::Discs;
use self::shallow::Rules;
use crate::board::count;
use crate::kernel::Kernel;
use crate::midgame::SelectiveAdviser;
use crate::{Move, Othello, State};

/// With fewer empty squares at the root, reading the patterns' weights would take longer than the solve.
const ADVISED: i32 = 17;
/// The adviser's table takes one part in this many of the memory.
const ADVISERS_PART: usize = 16;

/// The 4x4 board is small enough for the generic solver.
pub(crate) fn new(game: &Othello, settings: &SolverSettings) -> Result<Option<Box<dyn Solver<Othello>>>> {
    if game.board.size == 4 {
        return Ok(None);
    }
    let (threads, bytes) = (settings.threads, settings.hash << 20);
    let (table, workers) =
        (ExactTable::new(bytes - bytes / ADVISERS_PART, threads > 1)?, SolverThreads::new(threads)?);
    Ok(with_simd!(game.simd, kernel => {
        let rules = Rules { kernel, board: game.board, passes: game.passes };
        let shared = Shared { rules, table, workers, adviser: None };
        let prover = OthelloProver { game: game.clone(), shared, bytes, most_empties: None };
        Some(Box::new(Narrowing::new(game.clone(), prover)))
    }))
}

struct OthelloProver<K> {
    game: Othello,
    shared: Shared<K>,
    /// The memory that its tables may take.
    bytes: usize,
    /// The most empty squares of any root since it was cleared.
    most_empties: Option<i32>,
}

impl<K: Kernel> OthelloProver<K> {
    fn empties(&self, state: &State) -> i32 {
        self.shared.rules.board.area - count(state.own | state.other)
    }

    /// Enlarges the table, and makes an adviser, as far as that pays for a root with this many empty squares.
    fn size_tables(&mut self, empties: i32) {
        self.shared.table.new_search();
        if self.most_empties >= Some(empties) {
            return;
        }
        self.most_empties = Some(empties);
        let useful = 1usize.checked_shl(empties as u32 + 5).unwrap_or(usize::MAX);
        self.shared.table.use_at_most(useful);
        if empties >= ADVISED && self.game.is_standard() {
            // Without memory for one, the solve is only slower.
            let bytes = useful.min(self.bytes) / ADVISERS_PART;
            self.shared.adviser = None;
            let adviser = SelectiveAdviser::new(&self.game, self.shared.rules.kernel, bytes);
            self.shared.adviser = adviser.ok().map(|adviser| Box::new(adviser) as _);
        }
    }
}

impl<K: Kernel> Prover<Othello> for OthelloProver<K> {
    fn range(&self, _: &State) -> (i32, i32) {
        (-self.shared.rules.board.area, self.shared.rules.board.area)
    }

    fn prepare(&mut self, state: &State, goal: Goal, clock: &Clock) -> Result<(Moves<Move>, i32), Stopped> {
        let (empties, discs) = (self.empties(state), Discs { own: state.own, other: state.other });
        self.size_tables(empties);
        let (Shared { rules, adviser, .. }, mut meter) = (&mut self.shared, clock.meter());
        let mut candidates = Candidates::new();
        candidates.fill(rules, discs, state.moves, 0);
        let (guess, first) = match adviser {
            Some(adviser) if empties >= ADVISED => {
                let guess = adviser.guess(discs, state.moves, goal, &mut meter)?;
                adviser.rank_moves(discs, &mut candidates.0, 4, guess, &mut meter)?;
                (guess, adviser.table_move(discs, state.moves))
            }
            _ => {
                let depth = (empties as u32 / 3).clamp(1, 8);
                let guess = rules.value(discs, depth, (f32::MIN, f32::MAX), &mut meter)?;
                candidates.look_ahead(rules, depth - 1, None, &mut meter)?;
                ((guess / 2.0).round() as i32 * 2, None)
            }
        };
        let mut moves: Moves<Move> =
            std::iter::from_fn(|| candidates.take_best()).map(|candidate| Move(candidate.square)).collect();
        moves.sort_by_key(|mv| Some(mv.0) != first);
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
        let mut search =
            Search { shared: &self.shared, meter: &mut clock.meter(), cancel: &Cancel::default() };
        search.probe(Discs { own: state.own, other: state.other }, self.empties(state), threshold)
    }

    fn is_within_reach(&self, state: &State, nodes: u64) -> bool {
        // A typical position of 20 empties takes some five million nodes.
        5e6 * 2.2f64.powi(self.empties(state) - 20) <= nodes as f64 * 2.0
    }

    fn clear(&mut self) {
        if self.most_empties.take().is_some() {
            self.shared.table.clear();
            self.shared.adviser = None;
        }
    }
}
