//! The search that `best` uses until it can solve: a principal variation search that keeps the
//! patterns up to date from move to move, and cuts by [Multi-ProbCut](probcut).
//!
//! Once a depth reaches the end of the game, each further one cuts more cautiously, until one cuts
//! nothing and is exact. A pass uses up no depth.

mod adviser;
mod estimator;
mod node;
mod probcut;
mod search;
mod spreads;

use std::sync::Arc;

use plyforge_core::{Result, with_simd};
use plyforge_search::{Meter, Selective, Stopped, TranspositionTable};

pub(crate) use self::adviser::SelectiveAdviser;
pub(crate) use self::estimator::{DISC, Estimator};
use self::node::Shared;
use self::probcut::{CONFIDENCE, Margins};
use self::search::{Search, empties, is_solved, overshoot};
pub(crate) use self::spreads::measure_spreads;
use crate::kernel::Kernel;
use crate::solver::{Discs, Finisher};
use crate::{Move, Othello, State};

pub(crate) fn new(
    game: &Othello,
    estimator: Arc<impl Estimator>,
    spreads: &[f32],
) -> Result<Box<dyn Selective<Othello>>> {
    Ok(with_simd!(game.simd, kernel => {
        Box::new(Shared { kernel, finisher: Finisher::new(game, kernel)?, estimator, margins: Margins::new(spreads, 1.0) })
    }))
}

impl<K: Kernel, E: Estimator> Selective<Othello> for Shared<K, E> {
    fn resolution(&self) -> i32 {
        DISC
    }

    fn value(
        &self,
        state: &State,
        depth: u32,
        (alpha, beta): (i32, i32),
        table: &TranspositionTable,
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        meter.tick()?;
        let node = self.node(Discs { own: state.own, other: state.other }, state.moves);
        Search::new(self, table, meter).value(&node, depth, alpha, beta)
    }

    fn is_exact(&self, &State { own, other, moves, .. }: &State, depth: u32) -> bool {
        let discs = Discs { own, other };
        is_solved(empties(discs), depth)
            || overshoot(empties(discs), depth) >= CONFIDENCE.len() as i32 && depth > 0
            || moves == 0 && self.finisher.rules().ending(discs).is_some()
    }

    fn table_move(&self, state: &State, table: &TranspositionTable) -> Option<Move> {
        let State { own, other, moves, .. } = *state;
        if moves == 0 {
            return Some(Move::PASS);
        }
        let square = table.get(Discs { own, other }.hash())?.best?;
        (moves >> (square % 64) & 1 == 1).then_some(Move(square as u8))
    }

    fn clear(&mut self) {
        self.finisher.clear();
    }
}
