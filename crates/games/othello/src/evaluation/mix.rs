//! `mix`: corners, edges, stable discs and mobility, scaled to be read as discs (after Rosenbloom,
//! "A World-Championship-Level Othello Program", 1982).

use crate::board::{Board, around, count};
use crate::kernel::Kernel;
use crate::solver::Discs;
use crate::stability;

pub(crate) type Weights = [f32; 9];

/// The weights. `x` and `c` are the squares diagonally and straight beside an empty corner.
pub(crate) const DEFAULTS: [(&str, f32); 9] = [
    ("corner", 7.0),
    ("x", -5.0),
    ("c", -2.0),
    ("edge", 0.25),
    ("stable", 1.0),
    ("mobility", 1.5),
    ("frontier", 0.5),
    ("disc", 0.75),
    ("parity", 1.0),
];

/// The position's worth to the side to move, which has `moves`.
#[inline(always)]
pub(crate) fn evaluate(
    kernel: impl Kernel,
    board: &Board,
    weights: &Weights,
    discs: Discs,
    moves: u64,
) -> f32 {
    let Discs { own, other } = discs;
    let [corner, x, c, edge, stable, mobility, frontier, disc, parity] = *weights;
    let (empty, replies) = (board.squares ^ own ^ other, kernel.moves(other, own) & board.squares);
    let lead = |squares: u64| (count(own & squares) - count(other & squares)) as f32;
    let risky = around(empty & board.corners);
    // Without a corner, next to nothing is stable.
    let mut stable_discs = 0;
    if board.corners & !empty != 0 {
        stable_discs =
            stability::stable(board, own, own | other) | stability::stable(board, other, own | other);
    }
    // A move is worth more to the side that has few, and one that takes a corner counts double.
    let freedom = |moves: u64| 4.0 * ((count(moves) + count(moves & board.corners)) as f32 + 1.0).sqrt();
    let left = count(empty) as f32 / board.area as f32;
    let lateness = (1.0 - 3.0 * left).max(0.0);

    let shape = corner * lead(board.corners) + x * lead(risky & !board.rim) + c * lead(risky & board.rim);
    shape * (1.0 - lateness)
        + edge * lead(board.rim & !risky & !board.corners)
        + stable * lead(stable_discs)
        + mobility * (freedom(moves) - freedom(replies))
        + frontier * (count(around(other) & empty) - count(around(own) & empty)) as f32
        + disc * lateness * lead(!stable_discs)
        + parity * (1.0 - left) * if count(empty) % 2 == 1 { 1.0 } else { -1.0 }
}
