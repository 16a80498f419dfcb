//! A position as the solver holds it.

use super::follow_up;
use crate::{Bits, Board, Shape, Word};

/// A position in which the side to move cannot win at once, or a vector of such.
#[derive(Clone, Copy)]
pub(super) struct Node<W> {
    pub own: W,
    pub all: W,
    /// The empty squares that would win for the side to move.
    pub threats: W,
    /// Those that would win for the opponent.
    pub dangers: W,
    /// Where it can play without losing at once.
    pub safe: W,
    pub empties: i32,
}

/// The moves after which the opponent, whose threats are `dangers`, has no immediate win.
#[inline(always)]
fn safe_moves<W: Word>(board: impl Shape<Bits = W>, all: W, dangers: W) -> W {
    let playable = board.playable(all);
    let blocks = playable & dangers;
    let only_block = (blocks & blocks.minus(all.constant(1))).if_any(all.constant(0), blocks);
    blocks.if_any(only_block, playable) & !(dangers >> 1)
}

/// The moves that are left for deciding whether the value reaches the threshold. A win by a wide
/// margin has to come soon, so this says more about a search's size than the empty squares do.
#[inline(always)]
pub(super) fn horizon(empties: i32, threshold: i32) -> i32 {
    empties + 2 - 2 * threshold.max(1 - threshold)
}

impl<W: Word> Node<W> {
    /// The position after a stone lands on a safe square. Its own `safe` may be empty.
    #[inline(always)]
    pub(super) fn child(&self, board: impl Shape<Bits = W>, stone: W) -> Node<W> {
        let all = self.all | stone;
        let dangers = board.threats(self.own | stone, all);
        let (threats, safe) = (self.threats & !stone, safe_moves(board, all, dangers));
        Node { own: self.own ^ self.all, all, threats, dangers, safe, empties: self.empties - 1 }
    }

    /// One more than the least score that the side which has just moved is seen to get, or 0 if it may lose.
    #[inline(always)]
    pub(super) fn guarantee(&self, board: impl Shape<Bits = W>) -> W {
        let by_plan = follow_up::guarantee(board, self.own, self.all, self.dangers, self.empties);
        self.safe.if_any(by_plan, self.all.constant(self.empties as u64 / 2 + 1))
    }
}

impl<B: Bits> Node<B> {
    #[inline(always)]
    pub(super) fn new(board: impl Board<Bits = B>, own: B, all: B) -> Node<B> {
        let (threats, dangers) = (board.threats(own, all), board.threats(own ^ all, all));
        let empties = (board.squares() ^ all).count();
        Node { own, all, threats, dangers, safe: safe_moves(board, all, dangers), empties }
    }

    /// The least and the most that the side to move can get, as far as can be seen without search.
    pub(super) fn bounds(&self, board: impl Board<Bits = B>) -> (i32, i32) {
        let most = match self.guarantee(board).words()[0] as i32 {
            0 => (self.empties - 1) / 2,
            guarantee => 1 - guarantee,
        };
        // A safe move puts off a loss until the opponent's move after next.
        (if self.safe.any() { -((self.empties - 2).max(0) / 2) } else { most }, most)
    }

    /// The columns of the safe moves.
    #[inline(always)]
    pub(super) fn columns(&self, board: impl Board<Bits = B>) -> impl Iterator<Item = usize> {
        let mut moves = self.safe;
        std::iter::from_fn(move || {
            let column = moves.any().then(|| (moves.first() / (board.height() + 1)) as usize);
            moves = moves ^ moves.lowest();
            column
        })
    }
}
