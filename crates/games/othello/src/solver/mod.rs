//! The exact endgame solver. Scores are final disc differences, and always even.
//!
//! The nearer the end, the less a node is worth thinking about: `deep` uses the table and orders its
//! moves with care, and `shallow` uses neither.

mod deep;
mod lookahead;
mod ordering;
mod shallow;

use plyforge_core::{InputError, Moves, with_simd};
use plyforge_search::solve::{Cancel, ExactTable, Narrowing, Prover, Solver, SolverSettings, Team};
use plyforge_search::{Clock, Meter, Stopped};

use self::deep::{Search, Shared};
use self::ordering::Candidates;
pub(crate) use self::shallow::Discs;
use self::shallow::Rules;
use crate::board::count;
use crate::kernel::Kernel;
use crate::{Move, Othello, State};

pub(crate) fn new(game: &Othello, settings: &SolverSettings) -> Result<Box<dyn Solver<Othello>>, InputError> {
    let (table, team) =
        (ExactTable::new(settings.hash << 20, settings.threads > 1)?, Team::new(settings.threads)?);
    Ok(with_simd!(game.simd, kernel => {
        let rules = Rules { kernel, board: game.board, passes: game.passes };
        Box::new(Narrowing::new(game.clone(), OthelloProver { shared: Shared { rules, table, team }, used: false }))
    }))
}

/// The solver as another search uses it, for its last few empty squares.
pub(crate) struct Finisher<K>(Shared<K>);

impl<K: Kernel> Finisher<K> {
    pub(crate) fn new(game: &Othello, kernel: K) -> Result<Finisher<K>, InputError> {
        let rules = Rules { kernel, board: game.board, passes: game.passes };
        Ok(Finisher(Shared { rules, table: ExactTable::new(256 << 10, true)?, team: Team::new(1)? }))
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> &Rules<K> {
        &self.0.rules
    }

    /// A lower bound of at least `threshold`, or an upper bound below it.
    #[inline(always)]
    pub(crate) fn probe(&self, discs: Discs, threshold: i32, meter: &mut Meter) -> Result<i32, Stopped> {
        let empties = count(self.0.rules.empty(discs));
        Search { shared: &self.0, meter, cancel: &Cancel::default() }.probe(discs, empties, threshold)
    }

    pub(crate) fn clear(&mut self) {
        self.0.table.clear();
    }
}

struct OthelloProver<K> {
    shared: Shared<K>,
    used: bool,
}

impl<K: Kernel> OthelloProver<K> {
    fn empties(&self, state: &State) -> i32 {
        self.shared.rules.board.area - count(state.own | state.other)
    }
}

impl<K: Kernel> Prover<Othello> for OthelloProver<K> {
    fn range(&self, _: &State) -> (i32, i32) {
        (-self.shared.rules.board.area, self.shared.rules.board.area)
    }

    fn prepare(&mut self, state: &State, clock: &Clock) -> Result<(Moves<Move>, i32), Stopped> {
        self.shared.table.new_search();
        self.used = true;
        let (rules, discs, mut meter) =
            (&self.shared.rules, Discs { own: state.own, other: state.other }, clock.meter());
        let depth = (self.empties(state) as u32 / 3).clamp(1, 8);
        let guess = lookahead::value(rules, discs, depth, (f32::MIN, f32::MAX), &mut meter)?;
        let mut candidates = Candidates::new();
        candidates.fill(rules, discs, state.moves, 0);
        candidates.look_ahead(rules, depth - 1, None, &mut meter)?;
        let moves: Moves<Move> =
            std::iter::from_fn(|| candidates.take_best()).map(|candidate| Move(candidate.square)).collect();
        Ok((
            if moves.is_empty() { Moves::from_elem(Move::PASS, 1) } else { moves },
            (guess / 2.0).round() as i32 * 2,
        ))
    }

    /// The cost of a question falls steeply with its distance from the value, so the search walks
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
        // A typical position of 20 empties takes some ten million nodes.
        1e7 * 2.4f64.powi(self.empties(state) - 20) <= nodes as f64 * 2.0
    }

    fn moves_left(&self, state: &State) -> u32 {
        self.empties(state) as u32
    }

    fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.shared.table.clear();
        }
    }
}
