//! A bound on the value, without search, from the opponent's simplest plan: answer every move in
//! the same column.
//!
//! That plan shares out the empty squares in advance. Where a column has an odd number, its lowest
//! is paired with the lowest of another such column. If the mover's share holds no line of four,
//! the mover cannot win; if the follower's does, the mover loses. These are the claimeven and
//! baseinverse rules and the odd threat of Allis, "A Knowledge-based Approach of Connect-Four", 1988.

use crate::{Bits, Board};

/// What [`upper_bound`] returns when the plan proves nothing.
pub(crate) const NO_BOUND: i32 = 100;

/// The most that the side to move, with stones `own`, can get. `dangers` are the follower's threats.
/// There are no branches, so that it can run in vector lanes.
#[inline(always)]
pub(crate) fn upper_bound<B: Board>(
    board: B,
    own: B::Bits,
    all: B::Bits,
    dangers: B::Bits,
    empties: i32,
) -> i32 {
    let (empty, playable) = (board.squares() ^ all, board.playable(all));

    // With an odd number of empties the follower would be the one to run out of answers, unless a
    // threat on one of the other rows closes an odd number of squares above it.
    let odd_threat = (dangers & !board.top_parity() & !playable).lowest().when(empties & 1 == 1);
    let spare_bit = board.squares().plus(odd_threat) & !board.squares();
    let followers_rows = board.top_parity() ^ spare_bit.minus(spare_bit >> board.height());
    let plan_exists = (empties & 1 == 0) | odd_threat.any();

    let bases = playable & followers_rows;
    let followers = empty & followers_rows & !bases;
    let closed = board.above(dangers & followers);
    let movers = own | empty & !followers & !closed;

    // The first two bases are paired with each other, so the mover gets only one of them.
    let first_base = bases.lowest();
    let second_base = (bases ^ first_base).lowest();
    let mover_has_four = board.has_four(movers ^ first_base) | board.has_four(movers ^ second_base);

    // The closed squares are still empty when the follower wins, which says how early that is.
    let follower_has_four = board.has_four(own ^ all | followers);
    let bound = if follower_has_four { -1 - (closed.count() >> 1) } else { 0 };
    if plan_exists & !mover_has_four { bound } else { NO_BOUND }
}
