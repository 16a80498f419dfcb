//! A bound on the value, without search, from the opponent's simplest plan: answer every move in
//! the same column.
//!
//! That plan shares out the empty squares in advance. Where a column has an odd number, its lowest
//! is paired with the lowest of another such column. If the mover's share holds no line of four,
//! the mover cannot win; if the follower's does, the mover loses. These are the claimeven and
//! baseinverse rules and the odd threat of Allis, "A Knowledge-based Approach of Connect-Four", 1988.
//! Where there is no such plan, every empty square counts as the mover's.

use crate::{Shape, Word};

/// 0 if the plan proves nothing, and else one more than the least score that the follower gets. The side
/// to move has the stones `own`, and `dangers` are the follower's threats.
#[inline(always)]
pub(crate) fn guarantee<W: Word>(board: impl Shape<Bits = W>, own: W, all: W, dangers: W, empties: i32) -> W {
    let (empty, playable, none) = (board.squares() ^ all, board.playable(all), all.constant(0));

    // With an odd number of empties the follower would be the one to run out of answers, unless a
    // threat on one of the other rows closes an odd number of squares above it.
    let followers_rows = if empties & 1 == 0 {
        board.top_parity()
    } else {
        let odd_threat = (dangers & !board.top_parity() & !playable).lowest();
        let spare_bit = board.squares().plus(odd_threat) & !board.squares();
        odd_threat.if_any(board.top_parity() ^ spare_bit.minus(spare_bit >> board.height()), none)
    };

    let bases = playable & followers_rows;
    let followers = empty & followers_rows & !bases;
    let closed = board.above(dangers & followers);
    let movers = own | empty & !followers & !closed;

    // The first two bases are paired with each other, so the mover gets only one of them.
    let first_base = bases.lowest();
    let second_base = (bases ^ first_base).lowest();
    let movers_fours = board.fours(movers ^ first_base) | board.fours(movers ^ second_base);

    // The closed squares are still empty when the follower wins, which says how early that is.
    let win = (closed.ones() >> 1).plus(all.constant(2));
    movers_fours.if_any(none, board.fours(own ^ all | followers).if_any(win, all.constant(1)))
}
