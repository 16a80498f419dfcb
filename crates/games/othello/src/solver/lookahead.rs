//! A small alpha-beta search with the `mix` evaluation, which the solver asks where to look first if it has no
//! adviser: in the variants, and for a small problem. It changes how long a solve takes, and never the result.

use plyforge_search::{Meter, Stopped};

use super::ordering::Candidates;
use super::shallow::{Discs, Rules};
use crate::board::each;
use crate::evaluation::mix;
use crate::kernel::Kernel;

/// What a disc of the look-ahead's value counts for. The root wants the best move, not a quick one.
const DISC: f32 = 6.0;
const DISC_AT_ROOT: f32 = 64.0;
/// Values further than this from the threshold are all alike.
const REACH: f32 = 36.0;

impl Candidates {
    /// Adds to each rank the move's value in a search of `depth` more moves. Values far from the
    /// `threshold` are not told apart.
    #[inline(always)]
    pub(super) fn look_ahead<K: Kernel>(
        &mut self,
        rules: &Rules<K>,
        depth: u32,
        threshold: Option<i32>,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let (low, high, weight) = match threshold {
            Some(threshold) => (threshold as f32 - REACH, threshold as f32 + REACH, DISC),
            None => (-1e3, 1e3, DISC_AT_ROOT),
        };
        for candidate in &mut self.0 {
            let value = -rules.value(candidate.child, depth, (-high, -low), meter)?;
            candidate.rank += (value.clamp(low, high) * weight) as i32;
        }
        Ok(())
    }
}

impl<K: Kernel> Rules<K> {
    /// The value in discs, `depth` moves ahead, if it lies inside the window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn value(
        &self,
        discs: Discs,
        depth: u32,
        window: (f32, f32),
        meter: &mut Meter,
    ) -> Result<f32, Stopped> {
        self.kernel.run(
            #[inline(always)]
            move || self.node(discs, depth, window, meter),
        )
    }

    #[inline(always)]
    fn estimate(&self, discs: Discs, moves: u64) -> f32 {
        mix::evaluate(self.kernel, &self.board, &mix::DEFAULTS.map(|(_, weight)| weight), discs, moves)
    }

    #[inline(always)]
    fn node(&self, discs: Discs, depth: u32, window: (f32, f32), meter: &mut Meter) -> Result<f32, Stopped> {
        meter.tick()?;
        let ((alpha, beta), moves) = (window, self.moves(discs));
        if moves == 0 {
            return match self.ending(discs) {
                Some(score) => Ok(score as f32),
                None => Ok(-self.value(discs.passed(), depth, (-beta, -alpha), meter)?),
            };
        }
        if depth == 0 {
            return Ok(self.estimate(discs, moves));
        }
        let mut best = f32::MIN;
        if depth == 1 {
            for square in each(moves) {
                let child = self.play(discs, square);
                meter.add(1);
                best = best.max(-self.estimate(child, self.moves(child)));
                if best >= beta {
                    break;
                }
            }
            return Ok(best);
        }
        let mut candidates = Candidates::new();
        candidates.fill(self, discs, moves, 0);
        while best < beta
            && let Some(candidate) = candidates.take_best()
        {
            best = best.max(-self.value(candidate.child, depth - 1, (-beta, -alpha.max(best)), meter)?);
        }
        Ok(best)
    }
}
