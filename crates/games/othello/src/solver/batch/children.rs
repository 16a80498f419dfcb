//! The moves of a ranked level.

use super::column::{Column, SPARE};
use super::level::{CAPACITY, FULL, Level, MOST_EMPTIES, ROW};
use crate::kernel::MOST_LANES;

/// The rows for the moves of a level.
pub(super) const MOVES: usize = (FULL * MOST_EMPTIES + WINDOW).next_power_of_two();
/// The keys that are compared at once, which are more than the moves of one position.
pub(super) const WINDOW: usize = 16;

/// A position whose search goes on.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Parent {
    pub tag: u64,
    /// The row of its first child.
    pub first: u16,
    /// The children with lower keys have been searched.
    pub floor: u16,
    pub moves: u8,
    /// Those not yet searched.
    pub left: u8,
}

/// The positions after each move of a level, with those of one parent next to each other.
#[derive(Clone)]
pub(super) struct Children {
    pub own: Column<{ MOVES + SPARE }>,
    pub other: Column<{ MOVES + SPARE }>,
    pub replies: Column<{ MOVES + SPARE }>,
    /// A child's cost, and then the low bits of its row.
    pub keys: [u16; MOVES + WINDOW],
    pub parents: [Parent; CAPACITY],
    /// By the parents' rows of arrival.
    pub best: [u8; CAPACITY],
    /// For each row of the next level, its parent's.
    pub parent_rows: [u16; CAPACITY],
}

impl Children {
    pub const EMPTY: Children = Children {
        own: Column::EMPTY,
        other: Column::EMPTY,
        replies: Column::EMPTY,
        keys: [0; _],
        parents: [Parent { tag: 0, first: 0, floor: 0, moves: 0, left: 0 }; _],
        best: [0; _],
        parent_rows: [0; _],
    };

    /// Lists the moves of the first `open` rows: each as its parent's discs, and its square in place of the replies.
    /// Returns their number.
    #[inline(always)]
    pub fn list(&mut self, level: &Level, open: usize) -> usize {
        let mut listed = 0;
        for row in 0..open {
            let (mut moves, tag) = (level.moves[row], level.tags[row]);
            let count = moves.count_ones() as u8;
            self.parents[row % CAPACITY] =
                Parent { tag, first: listed as u16, floor: 0, moves: count, left: count };
            self.best[(tag & ROW) as usize % CAPACITY] = 0;
            // Writing a whole vector is quicker than counting. The next parent overwrites what is too much.
            let mut at = listed;
            while moves != 0 {
                *self.own.words(at) = [level.own[row]; MOST_LANES];
                *self.other.words(at) = [level.other[row]; MOST_LANES];
                for square in self.replies.words(at) {
                    *square = moves.trailing_zeros().into();
                    moves &= moves.wrapping_sub(1);
                }
                at += MOST_LANES;
            }
            listed += usize::from(count);
        }
        listed
    }
}
