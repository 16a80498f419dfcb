//! A small alpha-beta search with the `mix` evaluation. It advises the solver where the network cannot: in the
//! variants, and for a problem too small to repay reading the network.

use plyforge_search::{Meter, Stopped};

use super::adviser::{Adviser, GuessContext, REACH};
use super::ordering::{Candidate, Candidates};
use super::rules::{Discs, Rules};
use crate::board::{count, each};
use crate::evaluation::mix;
use crate::kernel::Kernel;
use crate::midgame::DISC;

impl<K: Kernel> Adviser for Rules<K> {
    fn guess(
        &mut self,
        discs: Discs,
        _: u64,
        GuessContext { clock, .. }: &GuessContext,
    ) -> Result<i32, Stopped> {
        let depth = (count(self.empty(discs)) as u32 / 3).clamp(1, 8);
        Ok((self.value(discs, depth, (f32::MIN, f32::MAX), &mut clock.meter())? / 2.0).round() as i32 * 2)
    }

    fn value_moves(
        &self,
        _: Discs,
        candidates: &mut [Candidate],
        depth: u32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let window = ((-threshold - REACH) as f32, (-threshold + REACH) as f32);
        for candidate in candidates {
            candidate.value = (-self.value(candidate.child, depth, window, meter)? * DISC as f32) as i32;
        }
        Ok(())
    }
}

impl<K: Kernel> Rules<K> {
    /// The value in discs, `depth` moves ahead, if it lies inside the window, and otherwise a bound.
    #[inline(always)]
    fn value(&self, discs: Discs, depth: u32, window: (f32, f32), meter: &mut Meter) -> Result<f32, Stopped> {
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
