//! The selective search's positions, and making and evaluating them.

use std::sync::Arc;

use super::estimator::{DISC, Estimator};
use super::probcut::Margins;
use crate::indices::Indices;
use crate::kernel::Kernel;
use crate::solver::{Discs, Finisher};

/// In place of an estimate that has not been needed yet.
pub(super) const UNKNOWN: i32 = i32::MIN;

/// What all threads of a search have in common.
pub(super) struct Shared<K, E> {
    pub kernel: K,
    pub finisher: Finisher<K>,
    pub estimator: Arc<E>,
    pub margins: Margins,
}

/// A position with its pattern indices, its legal moves and its evaluation.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub indices: Indices,
    pub discs: Discs,
    pub moves: u64,
    pub estimate: i32,
}

impl<K: Kernel, E: Estimator> Shared<K, E> {
    pub fn node(&self, discs: Discs, moves: u64) -> Node {
        let indices = self.kernel.run(
            #[inline(always)]
            || Indices::of(E::STEPS, discs.own, discs.other),
        );
        Node { indices, discs, moves, estimate: UNKNOWN }
    }

    /// The node after a move, whose discs and legal moves are known.
    #[inline(always)]
    pub fn child_with(&self, node: &Node, square: u32, discs: Discs, moves: u64) -> Node {
        let indices = node.indices.after(E::STEPS, square, node.discs.other ^ discs.own);
        Node { indices, discs, moves, estimate: UNKNOWN }
    }

    #[inline(always)]
    pub fn child(&self, node: &Node, square: u32) -> Node {
        let discs = node.discs.after(square, self.kernel.flips(node.discs.own, node.discs.other, square));
        self.child_with(node, square, discs, self.kernel.moves(discs.own, discs.other))
    }

    /// The node's evaluation. One that has no move is evaluated after its pass.
    #[inline(always)]
    pub fn estimate(&self, node: &Node) -> i32 {
        if node.estimate != UNKNOWN { node.estimate } else { self.evaluate(node) }
    }

    // One copy of the evaluation's code serves the whole search, which keeps it in the cache.
    #[inline(never)]
    pub fn evaluate(&self, node: &Node) -> i32 {
        if node.moves == 0 {
            return match self.finisher.rules().ending(node.discs) {
                Some(score) => score * DISC,
                None => -self.evaluate(&self.passed(node)),
            };
        }
        self.kernel.run(
            #[inline(always)]
            || self.estimator.estimate(self.kernel, node.discs, node.moves, &node.indices),
        )
    }

    #[cold]
    pub fn passed(&self, node: &Node) -> Node {
        let discs = node.discs.passed();
        Node {
            indices: node.indices.passed(),
            discs,
            moves: self.finisher.rules().moves(discs),
            estimate: UNKNOWN,
        }
    }
}
