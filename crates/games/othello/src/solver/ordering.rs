//! The order of moves in the endgame. What counts is not the best move but one that is good enough
//! and leaves a small tree, and that is mostly the one with the fewest replies ("fastest first").

use arrayvec::ArrayVec;
use plyforge_search::{Meter, Stopped};

use super::lookahead;
use super::shallow::{Discs, Rules};
use crate::board::{around, count, each};
use crate::kernel::Kernel;

// What makes a move look good, fitted to the nodes that endgames from our own games take.
const REPLY: i32 = -16;
const CORNER_REPLY: i32 = -16;
const FRONTIER: i32 = -2;
const CORNER: i32 = 10;
const X_SQUARE: i32 = -8;
const ODD_QUADRANT: i32 = 8;
/// What a disc of the look-ahead's value counts for. The root wants the best move, not a quick one.
const DISC: f32 = 6.0;
const DISC_AT_ROOT: f32 = 64.0;
/// Values further than this from the threshold are all alike.
const REACH: f32 = 36.0;

/// A move, with the position after it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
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
            let rank = REPLY * count(replies)
                + CORNER_REPLY * count(replies & board.corners)
                + FRONTIER * count(around(child.other) & (empty ^ disc))
                + CORNER * has(board.corners)
                + X_SQUARE * has(risky & !board.rim)
                + ODD_QUADRANT * has(odd);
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
        let (low, high) =
            threshold.map_or((-1e3, 1e3), |threshold| (threshold as f32 - REACH, threshold as f32 + REACH));
        for candidate in &mut self.0 {
            let value = -lookahead::value(rules, candidate.child, depth, (-high, -low), meter)?;
            candidate.rank +=
                (value.clamp(low, high) * if threshold.is_some() { DISC } else { DISC_AT_ROOT }) as i32;
        }
        Ok(())
    }

    /// Removes the best-ranked move.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<Candidate> {
        let keys = self.0.iter().enumerate().map(|(index, candidate)| candidate.rank << 6 | index as i32);
        Some(self.0.swap_remove(keys.max()? as usize % 64))
    }
}
