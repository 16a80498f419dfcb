//! The sum of the patterns' weights.

use std::sync::OnceLock;

use plyforge_eval::Tables;

use super::shapes::{FEATURES, MARGIN, SLOTS, STEPS, slots};
use crate::board::count;
use crate::indices::{Indices, Steps};
use crate::kernel::Kernel;
use crate::midgame::{DISC, Estimator};
use crate::solver::Discs;

/// A stage of the game, which has its own weights, spans this many empty squares.
const STAGE: usize = 4;
const STAGES: usize = 64 / STAGE;
/// Three counts follow the patterns, each with this many slots.
pub(super) const COUNTS: usize = 64;

/// The weight of each slot at one stage. The weights of the counts are in the margin after the slots.
type Stage = [i16; MARGIN + SLOTS + MARGIN];

#[inline(always)]
pub(super) fn stage_of(own: u64, other: u64) -> usize {
    count(!(own | other)) as usize / STAGE % STAGES
}

pub(super) fn phase(stage: usize) -> f32 {
    1.0 - stage as f32 / (STAGES - 2) as f32
}

/// The places of a position's counts, after those of the patterns.
#[inline(always)]
pub(super) fn counts(kernel: impl Kernel, own: u64, other: u64, moves: u64) -> [usize; 3] {
    let place = |index: usize, squares: u64| index * COUNTS + count(squares) as usize % COUNTS;
    [place(0, moves), place(1, kernel.moves(other, own)), place(2, !(own | other))]
}

/// The learned tables, and the weights of each stage, which are interpolated when they are first needed.
pub(crate) struct PatternEvaluation {
    pub tables: Tables,
    pub(super) stages: [OnceLock<Box<Stage>>; STAGES],
}

impl PatternEvaluation {
    #[cold]
    fn interpolate(&self, stage: usize) -> Box<Stage> {
        let (weights, (features, patterns)) = (self.tables.at(phase(stage)), &*FEATURES);
        let mut slots = vec![0; MARGIN];
        slots.extend(features.iter().map(|&feature| weights[feature as usize]));
        slots.extend(&weights[*patterns..]);
        slots.resize(size_of::<Stage>() / 2, 0);
        slots.try_into().expect("it has a stage's length")
    }
}

impl Estimator for PatternEvaluation {
    const STEPS: &Steps = &STEPS;

    #[inline(always)]
    fn estimate(&self, kernel: impl Kernel, discs: Discs, moves: u64, indices: &Indices) -> i32 {
        let Discs { own, other } = discs;
        let stage = stage_of(own, other);
        let (weights, mut sum) = (&**self.stages[stage].get_or_init(|| self.interpolate(stage)), 0);
        slots(
            indices,
            #[inline(always)]
            |slot| sum += i32::from(weights[slot]),
        );
        for place in counts(kernel, own, other, moves) {
            sum += i32::from(weights[MARGIN + SLOTS + place]);
        }
        sum.clamp(-63 * DISC, 63 * DISC)
    }
}
