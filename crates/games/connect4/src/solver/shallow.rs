//! The last few moves before the horizon, where searching again is quicker than any table.

use plyforge_search::Meter;

use super::children::Children;
use super::node::Node;
use crate::Board;
use crate::lanes::Kernel;

/// A lower bound of at least `threshold`, or an upper bound below it, for a node whose own bounds are neither.
#[inline(always)]
pub(super) fn search<B: Board, K: Kernel>(
    kernel: K,
    board: B,
    node: &Node<B::Bits>,
    threshold: i32,
    meter: &mut Meter,
) -> i32 {
    meter.add(1);
    // A win with the move after next gets this much. If that is too little, the next move has to leave no defence.
    let later = (node.empties - 3) / 2;
    if later < threshold {
        return later + i32::from(Children::has_defenceless(kernel, board, node));
    }
    kernel.run(
        #[inline(always)]
        move || {
            let mut children = Children::of(kernel, board, node);
            if let Some(score) = children.sure_score(threshold) {
                return score;
            }
            children.rank(kernel, board, node, threshold);
            let mut best = -100;
            while best < threshold
                && let Some(column) = children.take_best()
            {
                best = best.max(-search(kernel, board, &children.node(node, column), 1 - threshold, meter));
            }
            best
        },
    )
}
