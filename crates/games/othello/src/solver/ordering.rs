//! The order of moves in the endgame. What counts is not the best move but one that is good enough
//! and leaves a small tree, and that is mostly the one with the fewest replies ("fastest first").

use arrayvec::ArrayVec;
use plyforge_search::{Meter, Stopped};

use super::shallow::{Discs, Rules};
use super::{lookahead, p};
use crate::board::{around, count, each};
use crate::kernel::Kernel;

/// A move, with the position after it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub child: Discs,
    /// The child's moves.
    pub replies: u64,
    /// Higher is searched sooner.
    pub rank: i32,
    pub square: u8,
}

/// The moves of a node that are still to be searched.
pub(super) struct Candidates(pub ArrayVec<Candidate, 60>);

impl Candidates {
    #[inline(always)]
    pub(super) fn new() -> Candidates {
        Candidates(ArrayVec::new())
    }

    /// Adds `moves`, ranked by what can be seen at once. Those in `odd` quadrants get a bonus.
    #[inline(always)]
    pub(super) fn fill<K: Kernel>(&mut self, rules: &Rules<K>, discs: Discs, moves: u64, odd: u64) {
        let (board, empty) = (&rules.board, rules.empty(discs));
        let risky = around(empty & board.corners) & !board.corners;
        for square in each(moves) {
            let (child, disc) = (rules.play(discs, square), 1 << square);
            let replies = rules.moves(child);
            let has = |squares: u64| i32::from(disc & squares != 0);
            let rank = -16 * count(replies)
                - (16 + p(0)) * count(replies & board.corners)
                - (4 + p(1)) * count(around(child.other) & (empty ^ disc))
                + (16 + p(2)) * has(board.corners)
                - (8 + p(3)) * has(risky & !board.rim)
                + (8 + p(4)) * has(odd);
            self.0.push(Candidate { child, replies, rank, square: square as u8 });
        }
    }

    /// Adds to each rank what a search of `depth` more moves thinks of it. Values far from the
    /// `threshold` are not told apart.
    #[inline(always)]
    pub(super) fn look_ahead<K: Kernel>(
        &mut self,
        rules: &Rules<K>,
        depth: u32,
        threshold: Option<i32>,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let reach = (20 + p(9)) as f32;
        let (low, high) =
            threshold.map_or((-1e3, 1e3), |threshold| (threshold as f32 - reach, threshold as f32 + reach));
        for candidate in &mut self.0 {
            let value = -lookahead::value(rules, candidate.child, depth, (-high, -low), meter)?;
            candidate.rank +=
                (value.clamp(low, high) * if threshold.is_some() { (8 + p(5)) as f32 } else { 64.0 }) as i32;
        }
        Ok(())
    }

    /// Removes the best-ranked move, and returns its square and the position after it.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<(u8, Candidate)> {
        let keys = self.0.iter().enumerate().map(|(index, candidate)| candidate.rank << 6 | index as i32);
        let best = self.0.swap_remove(keys.max()? as usize % 64);
        Some((best.square, best))
    }
}
