//! `patterns`: a learned weight for each [feature](super::features), which changes as the pieces go.

use std::sync::{Arc, OnceLock};

use plyforge_core::simd::Simd;
use plyforge_core::{Inputs, Scale, Seat, Value, shipped, with_simd};
use plyforge_eval::Tables;
use plyforge_search::patterns::{Layout, Learned, Patterns};
use plyforge_search::{CompiledSearch, Evaluation, Evaluator};

use super::features::{self, KINGS, MEN, features};
use crate::board::Board;
use crate::variant::{RuleSet, VARIANTS, with_rules};
use crate::{Draughts, State};

/// The value of one point.
const RESOLUTION: f32 = 2048.0;
/// There is a stage, with its own weights, for every two pieces on the board.
const STAGES: usize = 21;

/// The tables that come with the game, in the order of the rule sets.
static SHIPPED: [fn() -> &'static [u8]; VARIANTS.len()] = [
    || shipped!("learned/international.safetensors"),
    || shipped!("learned/english.safetensors"),
    || shipped!("learned/russian.safetensors"),
    || shipped!("learned/brazilian.safetensors"),
    || shipped!("learned/pool.safetensors"),
];

#[inline(always)]
fn stage_of(state: &State) -> usize {
    ((state.own | state.other).count_ones() as usize / 2).min(STAGES - 1)
}

fn phase(board: &Board, stage: usize) -> f32 {
    1.0 - (stage as f32 - 2.0) / (board.army() - 2) as f32
}

/// Visits the features with their counts, which are negative for the side that is not to move.
#[inline(always)]
fn counted_features(rules: impl RuleSet, state: &State, mut visit: impl FnMut(usize, i32)) {
    features(
        rules,
        state,
        #[inline(always)]
        |feature, role| visit(feature, 1 - 2 * role as i32),
    );
    for (pieces, sign) in [(state.own, 1), (state.other, -1)] {
        visit(MEN, sign * (pieces & !state.kings).count_ones() as i32);
        visit(KINGS, sign * (pieces & state.kings).count_ones() as i32);
    }
}

/// The weight of each feature at one stage, with room for any 16-bit index.
type Stage = [i16; 1 << 16];

struct PatternEvaluation {
    tables: Tables,
    stages: [OnceLock<Box<Stage>>; STAGES],
}

impl PatternEvaluation {
    #[cold]
    fn interpolate(&self, board: &Board, stage: usize) -> Box<Stage> {
        let mut weights = self.tables.at(phase(board, stage));
        weights.resize(size_of::<Stage>() / 2, 0);
        weights.try_into().expect("it has a stage's length")
    }

    #[inline(always)]
    fn for_mover(&self, rules: impl RuleSet, state: &State) -> i32 {
        let (stage, mut sum) = (stage_of(state), 0);
        let weights = &**self.stages[stage].get_or_init(|| self.interpolate(&rules.variant().board, stage));
        counted_features(
            rules,
            state,
            #[inline(always)]
            |feature, count| sum += count * i32::from(weights[usize::from(feature as u16)]),
        );
        sum
    }
}

impl Evaluator<Draughts> for PatternEvaluation {
    type Accumulator = ();

    #[inline(always)]
    fn scale(&self) -> Scale {
        Scale::Steps(RESOLUTION as i32)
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

impl Evaluation<Draughts> for PatternEvaluation {
    fn evaluate(&self, game: &Draughts, state: &State, seat: Seat) -> f64 {
        self.value(game, state, &(), seat).0 as f64 / f64::from(RESOLUTION)
    }

    fn compiled(&self) -> Option<&dyn CompiledSearch<Draughts>> {
        Some(self)
    }
}

impl Learned<Draughts> for PatternEvaluation {}

impl Patterns for Draughts {
    fn layout(&self) -> Option<Layout> {
        let features = features::count(&self.variant().board);
        Some(Layout { version: 1, features, knots: 4, resolution: RESOLUTION, unit: Some(1.0) })
    }

    fn features(&self, state: &State, found: &mut Inputs) -> f32 {
        counted_features(self.variant(), state, |feature, count| found.set(feature, count as f32));
        phase(&self.variant().board, stage_of(state))
    }

    fn learned(&self, tables: Tables) -> Arc<dyn Learned<Draughts>> {
        Arc::new(PatternEvaluation { tables, stages: Default::default() })
    }

    fn shipped_tables(&self) -> Option<&'static [u8]> {
        Some(SHIPPED[self.index]())
    }
}
