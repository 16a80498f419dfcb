//! A small alpha-beta search with the `mix` evaluation, which the solver asks where to look first if it has no
//! adviser: in the variants, and for a small problem. Its opinions change how long a solve takes, and never the result.

use plyforge_search::{Meter, Stopped};

use super::ordering::Candidates;
use super::shallow::{Discs, Rules};
use crate::board::each;
use crate::evaluation::mix;
use crate::kernel::Kernel;

/// The value in discs, `depth` moves ahead, if it lies inside the window, and otherwise a bound.
#[inline(always)]
pub(super) fn value<K: Kernel>(
    rules: &Rules<K>,
    discs: Discs,
    depth: u32,
    window: (f32, f32),
    meter: &mut Meter,
) -> Result<f32, Stopped> {
    rules.kernel.run(
        #[inline(always)]
        move || node(rules, discs, depth, window, meter),
    )
}

#[inline(always)]
fn estimate<K: Kernel>(rules: &Rules<K>, discs: Discs, moves: u64) -> f32 {
    mix::evaluate(
        rules.kernel,
        &rules.board,
        &mix::DEFAULTS.map(|(_, weight)| weight),
        discs.own,
        discs.other,
        moves,
    )
}

#[inline(always)]
fn node<K: Kernel>(
    rules: &Rules<K>,
    discs: Discs,
    depth: u32,
    (alpha, beta): (f32, f32),
    meter: &mut Meter,
) -> Result<f32, Stopped> {
    meter.tick()?;
    let moves = rules.moves(discs);
    if moves == 0 {
        return match rules.ending(discs) {
            Some(score) => Ok(score as f32),
            None => Ok(-value(rules, discs.passed(), depth, (-beta, -alpha), meter)?),
        };
    }
    if depth == 0 {
        return Ok(estimate(rules, discs, moves));
    }
    let mut best = f32::MIN;
    if depth == 1 {
        for square in each(moves) {
            let child = rules.play(discs, square);
            meter.add(1);
            best = best.max(-estimate(rules, child, rules.moves(child)));
            if best >= beta {
                break;
            }
        }
        return Ok(best);
    }
    let mut candidates = Candidates::new();
    candidates.fill(rules, discs, moves, 0);
    while best < beta
        && let Some(candidate) = candidates.take_best()
    {
        best = best.max(-value(rules, candidate.child, depth - 1, (-beta, -alpha.max(best)), meter)?);
    }
    Ok(best)
}
