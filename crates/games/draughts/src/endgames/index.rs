//! A number for each position of a few pieces.
//!
//! Each side sees the board from its own end, so colours do not matter. A piece is an item: a man on
//! one of the squares that a man can be on, or a king on any. A side's pieces are a set of items,
//! which has its rank among all sets of its size.

use crate::State;
use crate::board::{Board, each};
use crate::state::Side;

/// No position in the tables has more pieces.
pub(super) const MOST_PIECES: usize = 4;

/// The positions with this many pieces for one side and for the other, whichever is to move. A move
/// that captures nothing stays in its group, and a capture leads to an earlier one.
pub(super) const GROUPS: [[usize; 2]; 4] = [[1, 1], [2, 1], [2, 2], [3, 1]];

/// The ways to choose `count` of `items`.
const fn choices(items: usize, count: usize) -> usize {
    match count {
        1 => items,
        2 => items * items.saturating_sub(1) / 2,
        _ => items * items.saturating_sub(1) * items.saturating_sub(2) / 6,
    }
}

pub(super) struct Index {
    /// For each side, for a man and for a king, the item on each bit.
    items: [[[u8; 64]; 2]; 2],
    /// White's items, each as its square and whether it is a king.
    pieces: Vec<(u64, bool)>,
}

impl Index {
    pub fn new(board: &Board) -> Index {
        let men = each(board.squares & !board.rows[0]).map(|square| (square, false));
        let pieces = Vec::from_iter(men.chain(each(board.squares).map(|square| (square, true))));
        let mut items = [[[0; 64]; 2]; 2];
        for (item, &(square, is_king)) in pieces.iter().enumerate() {
            for (side, square) in [square, board.turned(square)].into_iter().enumerate() {
                items[side][usize::from(is_king)][square.trailing_zeros() as usize] = item as u8;
            }
        }
        Index { items, pieces }
    }

    /// The number of sets of this many items.
    pub fn sets(&self, count: usize) -> usize {
        choices(self.pieces.len(), count)
    }

    /// The number of places in a group. Where two pieces share a square, a place holds no position.
    pub fn size(&self, group: usize) -> usize {
        let [more, fewer] = GROUPS[group];
        self.sets(more) * self.sets(fewer) * if more == fewer { 1 } else { 2 }
    }

    /// The rank of one side's pieces, of which there are one to three.
    #[inline]
    pub fn rank(&self, side: Side, pieces: u64, kings: u64) -> usize {
        let item = |square: u64| {
            self.items[side as usize][usize::from(square & kings != 0)][square.trailing_zeros() as usize % 64]
        };
        let mut set = each(pieces).fold(0u128, |set, square| set | 1 << item(square));
        let (mut rank, mut count) = (0, 0);
        while set != 0 {
            count += 1;
            rank += choices(set.trailing_zeros() as usize, count);
            set &= set - 1;
        }
        rank
    }

    /// White's sets of this many items by their rank, each as its squares and its kings.
    pub fn armies(&self, count: usize) -> Vec<(u64, u64)> {
        let smaller = if count == 1 { vec![(0, 0)] } else { self.armies(count - 1) };
        let with = |(item, &(square, is_king)): (usize, &(u64, bool))| {
            let below = &smaller[..if count == 1 { 1 } else { choices(item, count - 1) }];
            let king = if is_king { square } else { 0 };
            below.iter().map(move |&(pieces, kings)| (pieces | square, kings | king))
        };
        self.pieces.iter().enumerate().flat_map(with).collect()
    }

    /// The place in their group of the sides with these numbers of pieces and ranks, the mover's first.
    #[inline]
    pub fn join(&self, counts: [usize; 2], ranks: [usize; 2]) -> usize {
        let half = if counts[0] < counts[1] { self.sets(counts[0]) } else { 0 };
        (half + ranks[0]) * self.sets(counts[1]) + ranks[1]
    }

    /// A position's group and its place there, if it has one.
    #[inline]
    pub fn locate(&self, state: &State) -> Option<(usize, usize)> {
        let counts = [state.own, state.other].map(|pieces| pieces.count_ones() as usize);
        let group =
            GROUPS.iter().position(|&group| group == [counts[0].max(counts[1]), counts[0].min(counts[1])])?;
        let own = self.rank(state.side, state.own, state.kings);
        let other = self.rank(state.side.opponent(), state.other, state.kings);
        Some((group, self.join(counts, [own, other])))
    }
}
