//! The solver as the selective search uses it, for its last few empty squares.

use plyforge_core::Result;
use plyforge_search::solve::{Cancel, ExactTable, SolverThreads};
use plyforge_search::{Meter, Stopped};

use super::deep::{Search, Shared};
use super::shallow::{Discs, Rules};
use crate::Othello;
use crate::board::count;
use crate::kernel::Kernel;

pub(crate) struct Finisher<K>(Shared<K>);

impl<K: Kernel> Finisher<K> {
    pub(crate) fn new(game: &Othello, kernel: K) -> Result<Finisher<K>> {
        let rules = Rules { kernel, board: game.board, passes: game.passes };
        let (table, workers) = (ExactTable::new(256 << 10, true)?, SolverThreads::new(1)?);
        Ok(Finisher(Shared { rules, table, workers, adviser: None }))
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
