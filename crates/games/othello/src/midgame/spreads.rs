//! Measuring the spreads on which the margins of Multi-ProbCut are based.

use std::sync::Arc;

use plyforge_core::Result;
use plyforge_search::{Clock, TranspositionTable};
use rayon::prelude::*;

use super::probcut::{DEEPEST, PARTS, part, shallow};
use super::{DISC, Estimator};
use crate::board::count;
use crate::{Othello, State};

/// With fewer positions, a part's spreads are not known, and nothing is cut there.
const FEWEST_POSITIONS: f32 = 8.0;
/// The searches that matter are of positions that are nearer to level than this.
const LOPSIDED: i32 = 30 * DISC;

/// The root mean square difference between each depth's value and its shallow depth's, in searches that cut nothing.
pub(crate) fn measure_spreads(
    game: &Othello,
    evaluation: &Arc<impl Estimator>,
    states: &[State],
) -> Result<Vec<f32>> {
    let values = |state: &State| {
        let search = super::new(game, evaluation.clone(), &[])?;
        let (table, clock) = (TranspositionTable::new(1 << 20)?, Clock::unlimited());
        let value =
            |depth| search.value(state, depth, (-65 * DISC, 65 * DISC), &table, &mut clock.meter()).ok();
        let is_level = value(2).is_some_and(|value| value.abs() < LOPSIDED);
        Ok(if is_level { (0..=DEEPEST as u32).filter_map(value).collect() } else { Vec::new() })
    };
    let values = states.par_iter().map(values).collect::<Result<Vec<Vec<i32>>>>()?;
    let mut sums = [[(0.0, 0.0); DEEPEST + 1]; PARTS];
    for (state, values) in states.iter().zip(values) {
        let sums = &mut sums[part(count(!(state.own | state.other)))];
        for (depth, (sum, count)) in sums[..values.len()].iter_mut().enumerate() {
            let miss = (values[depth] - values[shallow(depth as u32) as usize]) as f32 / DISC as f32;
            (*sum, *count) = (*sum + miss * miss, *count + 1.0);
        }
    }
    let spread =
        |&(sum, count): &(f32, f32)| if count < FEWEST_POSITIONS { 0.0 } else { (sum / count).sqrt() };
    Ok(sums.as_flattened().iter().map(spread).collect())
}
