//! The order of moves in the endgame. What counts is not the best move but one that is good enough
//! and leaves a small tree, and that is mostly the one with the fewest replies ("fastest first").

use arrayvec::ArrayVec;

use super::rules::{Discs, Rules};
use crate::board::{around, count, each};
use crate::kernel::Kernel;

// The move-ordering weights, fitted to the node counts of endgames from our own games.
const REPLY: i32 = -16;
const CORNER_REPLY: i32 = -12;
const FRONTIER: i32 = -2;
const CORNER: i32 = 10;
const X_SQUARE: i32 = -8;
const ODD_QUADRANT: i32 = 6;

/// A move, with the position after it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub child: Discs,
    /// The child's moves.
    pub replies: u64,
    /// Higher is searched sooner.
    pub rank: i32,
    /// What an adviser expects the move to score, in steps of [`DISC`](crate::midgame::DISC).
    pub value: i32,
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
            self.0.push(Candidate { child, replies, rank, value: 0, square: square as u8 });
        }
    }

    /// Ranks a move above all the others.
    #[inline(always)]
    pub(super) fn put_first(&mut self, square: u8) {
        self.0
            .iter_mut()
            .filter(|candidate| candidate.square == square)
            .for_each(|first| first.rank = 1 << 16);
    }

    /// Removes the best-ranked move.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<Candidate> {
        let keys = self.0.iter().enumerate().map(|(index, candidate)| candidate.rank << 6 | index as i32);
        Some(self.0.swap_remove(keys.max()? as usize % 64))
    }
}
