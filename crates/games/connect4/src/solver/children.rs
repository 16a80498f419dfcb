//! The vector kernel: all that the search needs to know about a node's children, a column to a lane.
//!
//! The loops over lanes have no branches, so the compiler turns each into a few vector instructions
//! for whichever path it is compiled for: one AVX-512 register, two of AVX2, or four of SSE2 or NEON.

use super::{follow_up, key};
use crate::{Bits, Board};

/// No board is wider.
const WIDEST: usize = 9;

// What makes a move look good, fitted to the nodes that positions from our own games take. A move
// that forces the reply mostly spends a threat for nothing, and so ranks low.
const THREAT: i64 = 24;
const THREAT_ON_OWN_ROW: i64 = 12;
const FORCING: i64 = -10;
const UNDER_OWN_THREAT: i64 = -20;
const ON_OWN_ROW: i64 = 2;
const CANNOT_LOSE: i64 = 4;
const CENTRAL: i64 = 2;

/// A position in which the side to move cannot win at once, and has a move that does not lose at once.
#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    pub own: B,
    pub all: B,
    /// The empty squares that would win for the side to move.
    pub threats: B,
    /// Those that would win for the opponent.
    pub dangers: B,
    /// Where it can play without losing at once.
    pub safe: B,
    pub empties: i32,
}

/// The moves after which the opponent, whose threats are `dangers`, has no immediate win.
#[inline(always)]
pub(super) fn safe_moves<B: Board>(board: B, all: B::Bits, dangers: B::Bits) -> B::Bits {
    let playable = board.playable(all);
    let blocks = playable & dangers;
    let moves = if blocks.any() { blocks.when(blocks == blocks.lowest()) } else { playable };
    moves & !(dangers >> 1)
}

impl<B: Bits> Node<B> {
    /// The position after a stone lands on a safe square. Its own `safe` may be empty.
    #[inline(always)]
    pub(super) fn child(&self, board: impl Board<Bits = B>, stone: B) -> Node<B> {
        let all = self.all | stone;
        let dangers = board.threats(self.own | stone, all);
        let safe = safe_moves(board, all, dangers);
        Node {
            own: self.own ^ self.all,
            all,
            threats: self.threats & !stone,
            dangers,
            safe,
            empties: self.empties - 1,
        }
    }

    /// The most that the side to move can get, as far as can be seen without search.
    #[inline(always)]
    pub(super) fn upper_bound(&self, board: impl Board<Bits = B>) -> i32 {
        let bound = follow_up::upper_bound(board, self.own, self.all, self.dangers, self.empties);
        if self.safe.any() { bound.min(self.empties.wrapping_sub(1) >> 1) } else { -(self.empties >> 1) }
    }
}

/// A lane for each column. The lanes of columns without a safe move hold nothing of use.
pub(super) struct Children<B> {
    pub stone: [B; WIDEST],
    dangers: [B; WIDEST],
    safe: [B; WIDEST],
    /// The least that the move gets, for the side that makes it.
    pub least: [i64; WIDEST],
    /// How good the move looks. The low four bits are its column, and 0 means that there is no move.
    pub rank: [i64; WIDEST],
}

impl<B: Bits> Children<B> {
    #[inline(always)]
    pub(super) fn of(board: impl Board<Bits = B>, node: &Node<B>) -> Children<B> {
        let zeros = [B::ZERO; WIDEST];
        let mut children =
            Children { stone: zeros, dangers: zeros, safe: zeros, least: [0; WIDEST], rank: [0; WIDEST] };
        let mut centrality = [0; WIDEST];
        for (lane, centrality) in centrality.iter_mut().enumerate().take(B::LANES) {
            let (column, width) = (lane as u32, board.width());
            children.stone[lane] = node.safe & board.column(column.min(width - 1)).when(column < width);
            *centrality = i64::from(16 - (2 * column as i32 + 1 - width as i32).abs());
        }
        // If the players answer each other in each column, the last to move gets the rows of the top's parity.
        let own_rows = if node.empties & 1 == 1 { board.top_parity() } else { !board.top_parity() };
        let reachable = !board.above(node.dangers & !own_rows) & !(node.dangers << 1);
        for (lane, &centrality) in centrality.iter().enumerate().take(B::LANES) {
            let stone = children.stone[lane];
            if size_of::<B>() > 8 && !stone.any() {
                continue; // Wide words are not vectorised, so an empty lane is worth skipping.
            }
            let child = node.child(board, stone);
            (children.dangers[lane], children.safe[lane]) = (child.dangers, child.safe);
            children.least[lane] = -i64::from(child.upper_bound(board));

            let useful = child.dangers & reachable;
            let bonus = |condition: bool, weight: i64| if condition { weight } else { 0 };
            let promise = (i64::from(useful.count()).wrapping_mul(THREAT))
                .wrapping_add(i64::from((useful & own_rows).count()).wrapping_mul(THREAT_ON_OWN_ROW))
                .wrapping_add(bonus((child.dangers & board.playable(child.all)).any(), FORCING))
                .wrapping_add(bonus((stone << 1 & node.threats).any(), UNDER_OWN_THREAT))
                .wrapping_add(bonus((stone & own_rows).any(), ON_OWN_ROW))
                .wrapping_add(bonus(children.least[lane] >= 0, CANNOT_LOSE))
                .wrapping_add(centrality.wrapping_mul(CENTRAL));
            children.rank[lane] = if stone.any() { promise.wrapping_add(1000) << 4 | lane as i64 } else { 0 };
        }
        children
    }

    /// Each child's table key, and whether that is its mirror image's.
    #[inline(always)]
    pub(super) fn keys(&self, board: impl Board<Bits = B>, node: &Node<B>) -> ([B; WIDEST], [B; WIDEST]) {
        let (mut keys, mut mirrored) = ([B::ZERO; WIDEST], [B::ZERO; WIDEST]);
        for lane in 0..B::LANES {
            let (key, is_mirrored) = key::canonical(board, node.own ^ node.all, node.all | self.stone[lane]);
            (keys[lane], mirrored[lane]) = (key, B::ONE.when(is_mirrored));
        }
        (keys, mirrored)
    }

    /// The position after the move in this column.
    #[inline(always)]
    pub(super) fn node(&self, parent: &Node<B>, column: usize) -> Node<B> {
        let (stone, dangers, safe) = (self.stone[column], self.dangers[column], self.safe[column]);
        let (own, all) = (parent.own ^ parent.all, parent.all | stone);
        Node { own, all, threats: parent.threats & !stone, dangers, safe, empties: parent.empties - 1 }
    }

    /// The column of the best-ranked move that has not been taken yet.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<usize> {
        let best = self.rank[..B::LANES].iter().fold(0, |best, &rank| best.max(rank));
        let column = (best & 15) as usize;
        self.rank[column] = 0;
        (best != 0).then_some(column)
    }
}
