//! The positions of a batch that have the same number of empty squares.
//!
//! Within a batch a score is a side's final number of discs, with any empty squares counted for the winner, and a
//! threshold is the number that the side to move needs.

use super::column::{Column, SPARE, vectors};
use crate::board::{Board, LEFT_EDGE, RIGHT_EDGE};
use crate::kernel::{Kernel, Lanes};
use crate::solver::rules::{Discs, Rules};

/// The most empty squares of a batch's positions.
pub(crate) const MOST_EMPTIES: usize = 10;
/// The positions of a full batch. More would be no quicker, and would see fewer of each other's results in the table.
pub(super) const FULL: usize = 200;
/// The rows of a level.
pub(super) const CAPACITY: usize = 256;

pub(super) type Words = Column<{ CAPACITY + SPARE }>;

// A tag says what is asked about a position, and follows it when the rows are filtered.
/// The row in which the position arrived, and where its score belongs.
pub(super) const ROW: u64 = 0xffff;
/// Where the discs that it needs are.
pub(super) const TARGET: u32 = 16;
/// Where the best score so far is. A finished score is in the same place of its word.
pub(super) const SCORE: u32 = 32;
/// The sign, which is set if the side to move has changed by a pass.
pub(super) const PASSED: u64 = 1 << 63;

#[derive(Clone)]
pub(super) struct Level {
    pub own: Words,
    pub other: Words,
    /// The moves that are still to be searched.
    pub moves: Words,
    pub tags: Words,
    /// By the row of arrival: a bound on the discs of the side that moved last, which settles what was asked.
    pub scores: Words,
}

impl Level {
    pub const EMPTY: Level = Level {
        own: Words::EMPTY,
        other: Words::EMPTY,
        moves: Words::EMPTY,
        tags: Words::EMPTY,
        scores: Words::EMPTY,
    };

    #[inline(always)]
    pub fn discs(&self, row: usize) -> Discs {
        Discs { own: self.own[row], other: self.other[row] }
    }

    /// The threshold of a row that has just arrived, as a difference in discs.
    #[inline(always)]
    pub fn threshold(&self, board: &Board, row: usize) -> i32 {
        2 * (self.tags[row] >> TARGET) as i32 - board.area
    }

    /// Gives such a row its score, from the difference in discs for its side to move.
    #[inline(always)]
    pub fn set_score(&mut self, board: &Board, row: usize, score: i32) {
        self.scores[row] = ((board.area - score) as u64 / 2) << SCORE;
    }
}

/// Finds the moves in the first `length` rows.
#[inline(always)]
pub(super) fn find_moves<K: Kernel, const WORDS: usize>(
    rules: &Rules<K>,
    [own, other]: [&Column<WORDS>; 2],
    moves: &mut Column<WORDS>,
    length: usize,
) {
    let squares = rules.kernel.splat(rules.board.squares);
    for row in vectors(squares, length) {
        moves.store(row, own.load(squares, row).moves(other.load(squares, row)) & squares);
    }
}

/// The squares that are next to one of these.
#[inline(always)]
pub(super) fn neighbours<L: Lanes>(squares: L) -> L {
    let beside = (squares << 1).within(!LEFT_EDGE) | (squares >> 1).within(!RIGHT_EDGE);
    let row = beside | squares;
    beside | row << 8 | row >> 8
}
