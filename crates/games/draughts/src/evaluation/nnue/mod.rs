//! `nnue`: a network over the same [features](super::features) as `patterns`. The `tanh` of its value is the expected
//! payoff.
//!
//! Where `patterns` has one weight for a feature, the network has a row. The first half of a row adds to the sums of the
//! feature's side, and the second half to the opponent's. Each sum is clipped and squared, and the value is their
//! weighted total. So windows that are far apart can count together, and a lead counts for less in a drawish ending.

mod file;
mod fit;

use std::sync::{Arc, OnceLock};

use plyforge_core::simd::Simd;
use plyforge_core::{Result, Scale, Seat, Value, shipped, with_simd};
use plyforge_search::{CompiledSearch, Evaluation, Evaluator};

use self::file::{OUTPUT_ONE, Row, STAGES, SUM_ONE, WIDTH, Weights, squares_of};
pub(crate) use self::fit::learn_nnue;
use super::features::{WINDOWS, features};
use crate::board::Board;
use crate::variant::{RuleSet, VARIANTS, with_rules};
use crate::{Draughts, State};

/// The value of one point.
const RESOLUTION: i32 = 2048;

/// The networks that come with the game, in the order of the rule sets.
static SHIPPED: [fn() -> &'static [u8]; VARIANTS.len()] = [
    || shipped!("learned/international-nnue.safetensors"),
    || shipped!("learned/english-nnue.safetensors"),
    || shipped!("learned/russian-nnue.safetensors"),
    || shipped!("learned/brazilian-nnue.safetensors"),
    || shipped!("learned/pool-nnue.safetensors"),
];

pub(super) struct Nnue {
    /// One for each feature. A window's includes the rows of its men.
    rows: Vec<Row>,
    output: [Row; STAGES],
}

impl Nnue {
    fn new(board: &Board, weights: Weights) -> Nnue {
        let Weights { mut rows, men, output } = weights;
        for (feature, row) in rows.iter_mut().enumerate().skip(WINDOWS) {
            squares_of(board, super::features::men_of(board, feature)).for_each(|man| row.add(&men[man]));
        }
        Nnue { rows, output }
    }

    pub fn read(game: &Draughts, file: &[u8]) -> Result<Nnue> {
        Ok(Nnue::new(&game.variant().board, Weights::read(game, file)?))
    }

    /// The network that comes with the game. All players share it.
    pub fn shipped(game: &Draughts) -> Result<Arc<Nnue>> {
        static READ: [OnceLock<Result<Arc<Nnue>>>; VARIANTS.len()] = [const { OnceLock::new() }; _];
        READ[game.index].get_or_init(|| Nnue::read(game, SHIPPED[game.index]()).map(Arc::new)).clone()
    }

    #[inline(always)]
    fn for_mover(&self, rules: impl RuleSet, state: &State) -> i32 {
        let mut by_role = [Row::ZERO; 2];
        features(
            rules,
            state,
            #[inline(always)]
            |feature, role| by_role[role].add(&self.rows[feature]),
        );
        let (weights, mut total) = (&self.output[stage(&rules.variant().board, state)], 0);
        for unit in 0..WIDTH {
            let sum = by_role[0].0[unit].saturating_add(by_role[1].0[unit ^ (WIDTH / 2)]);
            let clipped = i32::from(sum.clamp(0, SUM_ONE) << 4);
            // The high half of a 16-bit product takes one instruction.
            total += i32::from(((clipped * clipped) >> 16) as i16) * i32::from(weights.0[unit]);
        }
        const SQUARE_ONE: i32 = (SUM_ONE as i32 * 16).pow(2) >> 16;
        total / (SQUARE_ONE * i32::from(OUTPUT_ONE) / RESOLUTION) + material(state)
    }
}

/// Which row of the output counts.
#[inline(always)]
fn stage(board: &Board, state: &State) -> usize {
    ((state.own | state.other).count_ones() as usize * STAGES / (2 * board.army() + 1)).min(STAGES - 1)
}

/// A fixed part of the value. All clear wins look alike to the network, and this makes a piece or a crown worth having
/// even then.
#[inline(always)]
fn material(state: &State) -> i32 {
    let worth = |pieces: u64| (pieces.count_ones() + (pieces & state.kings).count_ones()) as i32;
    (worth(state.own) - worth(state.other)) * RESOLUTION / 4
}

impl Evaluator<Draughts> for Nnue {
    type Accumulator = ();

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale::Steps(RESOLUTION)
    }

    #[inline(always)]
    fn value(&self, game: &Draughts, state: &State, _: &(), seat: Seat) -> Value {
        let value = with_rules!(game, rules => with_simd!(game.simd, simd => simd.run(
            #[inline(always)]
            || self.for_mover(rules, state)
        )));
        Value(i64::from(if game.side(seat) == state.side { value } else { -value }))
    }
}

impl Evaluation<Draughts> for Nnue {
    fn evaluate(&self, game: &Draughts, state: &State, seat: Seat) -> f64 {
        self.value(game, state, &(), seat).0 as f64 / f64::from(RESOLUTION)
    }

    fn compiled(&self) -> Option<&dyn CompiledSearch<Draughts>> {
        Some(self)
    }
}
