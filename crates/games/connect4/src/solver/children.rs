//! The vector kernel: all that the search needs to know about a node's children, a column to a lane.

use super::key;
use super::node::Node;
use crate::lanes::{Kernel, Lanes};
use crate::{Bits, Board, Shape, Word};

/// No board is wider.
const WIDEST: usize = 9;

/// A rank holds the move's score above this many bits, and its column in them.
const COLUMN_BITS: u32 = 4;
/// No score takes away as much as this, so a move's rank is never 0.
const BASE: i32 = 10_000;

// The move-ordering weights, fitted to the node counts of positions from our own games. A pair is for
// the side that has to hold out, and for the one that has to win.
const THREAT: i32 = 24;
const THREAT_ON_OWN_ROW: i32 = 12;
/// A move that forces the reply mostly spends a threat for nothing.
const FORCING: [i32; 2] = [-4, -10];
const UNDER_OWN_THREAT: [i32; 2] = [-20, -26];
const TWO_UNDER_OWN_THREAT: [i32; 2] = [6, 0];
const ON_OWN_ROW: [i32; 2] = [2, 2];
const ON_OWN_STONE: [i32; 2] = [0, 6];
const ON_TOP_ROW: [i32; 2] = [3, 9];
const CANNOT_LOSE: [i32; 2] = [4, 4];
const OFF_CENTRE: i32 = -2;
/// The table's move, which reached another threshold.
const TABLE_MOVE: i32 = 30;

/// Runs the code for each vector of columns that has a safe move, with the first of them.
macro_rules! for_lanes {
    ($board:expr, $node:expr, $first:ident => $body:block) => {
        if <B::Vector<K>>::COUNT == 1 {
            for $first in $node.columns($board) $body
        } else {
            for group in 0..B::COLUMNS / <B::Vector<K>>::COUNT {
                let $first = group * <B::Vector<K>>::COUNT;
                $body
            }
        }
    };
}

/// A value for each column.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row<B>(pub [B; WIDEST]);

impl<B: Bits> Row<B> {
    pub(super) const ZERO: Row<B> = Row([B::ZERO; WIDEST]);

    #[inline(always)]
    fn of(value: impl Fn(u32) -> B) -> Row<B> {
        let mut row = Row::ZERO;
        for column in 0..B::COLUMNS {
            row.0[column] = value(column as u32);
        }
        row
    }

    #[inline(always)]
    fn greatest(&self) -> i32 {
        self.0[..B::COLUMNS].iter().fold(B::ZERO, |most, &value| most.max(value)).words()[0] as i32
    }
}

/// The lanes of columns without a safe move have no stone, guarantee or rank, and else nothing of use.
pub(super) struct Children<B> {
    pub stone: Row<B>,
    dangers: Row<B>,
    safe: Row<B>,
    /// See [`Node::guarantee`].
    pub guarantee: Row<B>,
    /// Higher is searched sooner.
    pub rank: Row<B>,
}

#[inline(always)]
fn columns<B: Board>(board: B) -> Row<B::Bits> {
    Row::of(|column| board.column(column.min(board.width() - 1)).when(column < board.width()))
}

/// What a score adds to a rank. A sum of these wraps back into the positive.
#[inline(always)]
fn in_rank<W: Word>(none: W, score: i32) -> W {
    let size = none.constant(u64::from(score.unsigned_abs()) << COLUMN_BITS);
    if score < 0 { none.minus(size) } else { size }
}

#[inline(always)]
fn splat<B: Bits, K: Kernel>(kernel: K, node: &Node<B>) -> Node<B::Vector<K>> {
    Node {
        own: node.own.splat(kernel),
        all: node.all.splat(kernel),
        threats: node.threats.splat(kernel),
        dangers: node.dangers.splat(kernel),
        safe: node.safe.splat(kernel),
        empties: node.empties,
    }
}

impl<B: Bits> Children<B> {
    #[inline(always)]
    pub(super) fn of<K: Kernel>(kernel: K, board: impl Board<Bits = B>, node: &Node<B>) -> Children<B> {
        let zero = Row::ZERO;
        let mut children = Children { stone: zero, dangers: zero, safe: zero, guarantee: zero, rank: zero };
        let (shape, parent, none) = (board.splat(kernel), splat(kernel, node), B::ZERO.splat(kernel));
        for_lanes!(board, node, first => {
            let stone = parent.safe & none.load(&columns(board).0[first..]);
            let child = parent.child(shape, stone);
            stone.store(&mut children.stone.0[first..]);
            child.dangers.store(&mut children.dangers.0[first..]);
            child.safe.store(&mut children.safe.0[first..]);
            stone.if_any(child.guarantee(shape), none).store(&mut children.guarantee.0[first..]);
        });
        children
    }

    /// Whether some move leaves the opponent no safe one.
    #[inline(always)]
    pub(super) fn has_defenceless<K: Kernel>(kernel: K, board: impl Board<Bits = B>, node: &Node<B>) -> bool {
        let (shape, parent, none) = (board.splat(kernel), splat(kernel, node), B::ZERO.splat(kernel));
        let mut found = none;
        for_lanes!(board, node, first => {
            let stone = parent.safe & none.load(&columns(board).0[first..]);
            found = found | parent.child(shape, stone).safe.if_any(none, stone);
        });
        found.has_bits()
    }

    /// The score of a move that is seen to reach the threshold.
    #[inline(always)]
    pub(super) fn sure_score(&self, threshold: i32) -> Option<i32> {
        Some(self.guarantee.greatest() - 1).filter(|&score| score >= threshold.max(0))
    }

    /// Ranks the moves by what can be seen at once.
    #[inline(always)]
    pub(super) fn rank<K: Kernel>(
        &mut self,
        kernel: K,
        board: impl Board<Bits = B>,
        node: &Node<B>,
        threshold: i32,
    ) {
        let bases = Row::of(|column| {
            let off_centre = (2 * column + 1).abs_diff(board.width()) as i32;
            in_rank(B::ZERO, BASE + OFF_CENTRE * off_centre) | B::ZERO.constant(column.into())
        });
        // If the players answer each other in each column, the last to move gets the rows of the top's parity.
        let own_rows = if node.empties & 1 == 1 { board.top_parity() } else { !board.top_parity() };
        let reachable = (!board.above(node.dangers & !own_rows) & !(node.dangers << 1)).splat(kernel);
        let (shape, parent, own_rows) = (board.splat(kernel), splat(kernel, node), own_rows.splat(kernel));
        let none = B::ZERO.splat(kernel);
        for_lanes!(board, node, first => {
            let (stone, dangers) = (none.load(&self.stone.0[first..]), none.load(&self.dangers.0[first..]));
            let useful = dangers & reachable;
            let mut rank = none.load(&bases.0[first..]);
            for (squares, each) in [(useful, THREAT), (useful & own_rows, THREAT_ON_OWN_ROW)] {
                rank = rank.plus(squares.ones().times((each as u32) << COLUMN_BITS));
            }
            for (squares, [holding, winning]) in [
                (dangers & shape.playable(parent.all | stone), FORCING),
                (stone << 1 & parent.threats, UNDER_OWN_THREAT),
                (stone << 2 & parent.threats, TWO_UNDER_OWN_THREAT),
                (stone & own_rows, ON_OWN_ROW),
                (stone & parent.own << 1, ON_OWN_STONE),
                (stone & !(shape.squares() >> 1), ON_TOP_ROW),
                (none.load(&self.guarantee.0[first..]), CANNOT_LOSE),
            ] {
                let bonus = if threshold > 0 { in_rank(B::ZERO, winning) } else { in_rank(B::ZERO, holding) };
                rank = squares.if_any(rank.plus(bonus.splat(kernel)), rank);
            }
            stone.if_any(rank, none).store(&mut self.rank.0[first..]);
        });
    }

    /// Adds to the score of a move, which stays within what a rank can hold.
    #[inline(always)]
    pub(super) fn promote(&mut self, column: usize, score: i32) {
        self.rank.0[column] = self.rank.0[column].plus(in_rank(B::ZERO, score.clamp(-BASE / 4, BASE / 4)));
    }

    /// Promotes the table's move, if it has one.
    #[inline(always)]
    pub(super) fn promote_table_move(&mut self, column: usize) {
        if self.rank.0.get(column).is_some_and(|rank| rank.any()) {
            self.promote(column, TABLE_MOVE);
        }
    }

    /// Each child's plain key.
    #[inline(always)]
    pub(super) fn keys<K: Kernel>(&self, kernel: K, board: impl Board<Bits = B>, node: &Node<B>) -> Row<B> {
        let (mut keys, shape, parent) = (Row::ZERO, board.splat(kernel), splat(kernel, node));
        for_lanes!(board, node, first => {
            let all = parent.all | parent.all.load(&self.stone.0[first..]);
            key::plain(shape, parent.own ^ parent.all, all).store(&mut keys.0[first..]);
        });
        keys
    }

    /// The position after the move in this column.
    #[inline(always)]
    pub(super) fn node(&self, parent: &Node<B>, column: usize) -> Node<B> {
        let (stone, dangers, safe) = (self.stone.0[column], self.dangers.0[column], self.safe.0[column]);
        let (own, all) = (parent.own ^ parent.all, parent.all | stone);
        Node { own, all, threats: parent.threats & !stone, dangers, safe, empties: parent.empties - 1 }
    }

    /// The column of the best-ranked move that has not been taken yet.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<usize> {
        let best = self.rank.greatest();
        let column = best as usize % (1 << COLUMN_BITS);
        self.rank.0[column] = B::ZERO;
        (best != 0).then_some(column)
    }
}
