//! Multi-ProbCut (Buro, "Experiments with Multi-ProbCut and a New High-Quality Evaluation Function for
//! Othello", 1997). A shallow value predicts a deep one within a spread that is measured for each depth
//! and part of the game. Where it lies several spreads outside the window, the deep search is spared.

use std::sync::Arc;

use plyforge_core::InputError;
use plyforge_search::{Clock, TranspositionTable};
use rayon::prelude::*;

use crate::board::count;
use crate::patterns::{DISC, Evaluator};
use crate::{Othello, State};

/// Spreads are measured up to this depth, whose own serves the deeper searches.
const DEEPEST: usize = 10;
/// A part of the game is this many empty squares.
const PART: usize = 10;
const PARTS: usize = 6;
/// With fewer positions, a part's spreads are not known, and nothing is cut there.
const FEWEST_POSITIONS: f32 = 8.0;
/// The searches that matter are of positions that are nearer to level than this.
const LOPSIDED: i32 = 30 * DISC;
/// The spreads by which a shallow value must miss the window: in the middle game, and then for each
/// further search to the end. After these, nothing is cut.
pub(super) const CAUTION: [f32; 4] = [1.2, 1.6, 2.1, 2.7];

/// The depth that stands in for another. Values swing from one depth to the next, so it is as odd or even.
#[inline(always)]
pub(super) fn shallow(depth: u32) -> u32 {
    depth / 4 * 2 + depth % 2
}

fn part(empties: i32) -> usize {
    (empties as usize / PART).min(PARTS - 1)
}

/// The margins for each caution, part and depth. Zero forbids a cut.
pub(super) struct Margins([[[i32; DEEPEST + 1]; PARTS]; CAUTION.len()]);

impl Margins {
    /// From the spreads in discs, a row of depths for each part.
    pub(super) fn new(spreads: &[f32]) -> Margins {
        let spread = |part, depth| {
            spreads.get(part * (DEEPEST + 1) + depth).map_or(0.0, |it: &f32| it.clamp(0.0, 64.0))
        };
        Margins(CAUTION.map(|caution| {
            std::array::from_fn(|part| {
                std::array::from_fn(|depth| (caution * spread(part, depth) * DISC as f32) as i32)
            })
        }))
    }

    #[inline(always)]
    pub(super) fn get(&self, caution: usize, empties: i32, depth: u32) -> Option<i32> {
        Some(self.0.get(caution)?[part(empties)][(depth as usize).min(DEEPEST)]).filter(|&margin| margin > 0)
    }
}

/// The root mean square of how far each depth's value is from its stand-in's, in searches that cut nothing.
pub(crate) fn measure_spreads(
    game: &Othello,
    evaluator: &Arc<Evaluator>,
    states: &[State],
) -> Result<Vec<f32>, InputError> {
    let values = |state: &State| {
        let (search, table, clock) = (
            super::new(game, evaluator.clone(), &[])?,
            TranspositionTable::new(1 << 20)?,
            Clock::unlimited(),
        );
        let value =
            |depth| search.value(state, depth, (-65 * DISC, 65 * DISC), &table, &mut clock.meter()).ok();
        let is_level = value(2).is_some_and(|value| value.abs() < LOPSIDED);
        Ok((0..=DEEPEST as u32).filter(|_| is_level).filter_map(value).collect())
    };
    let values = states.par_iter().map(values).collect::<Result<Vec<Vec<i32>>, InputError>>()?;
    let mut sums = [[(0.0, 0.0); DEEPEST + 1]; PARTS];
    for (state, values) in states.iter().zip(values) {
        for (depth, (sum, count)) in
            sums[part(count(!(state.own | state.other)))][..values.len()].iter_mut().enumerate()
        {
            let miss = (values[depth] - values[shallow(depth as u32) as usize]) as f32 / DISC as f32;
            (*sum, *count) = (*sum + miss * miss, *count + 1.0);
        }
    }
    let spread =
        |&(sum, count): &(f32, f32)| if count < FEWEST_POSITIONS { 0.0 } else { (sum / count).sqrt() };
    Ok(sums.as_flattened().iter().map(spread).collect())
}
