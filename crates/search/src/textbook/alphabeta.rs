//! Alpha-beta, as in the textbook: minimax that skips the moves which cannot change the result
//! (Knuth and Moore, "An Analysis of Alpha-Beta Pruning", 1975).
//!
//! `alpha` is the most that Max is already sure of, higher up the tree, and `beta` the least that
//! Min is sure of. A node whose value falls outside them will never be reached by good play.

use plyforge_core::Score;

use super::walk::{Node, Walk};
use crate::trace::Tracer;
use crate::{Playable, Stopped};

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// The minimax value of `state` if it lies between `alpha` and `beta`, and otherwise a bound on it.
    pub(super) fn alphabeta(
        &mut self,
        state: &G::State,
        depth: u32,
        mut alpha: Score,
        mut beta: Score,
    ) -> Result<Score, Stopped> {
        match self.visit(state, depth)? {
            Node::Leaf(value) => Ok(value),
            Node::Max => {
                let mut best = -Score::INFINITY;
                for mv in self.game.legal_moves(state) {
                    let search = |walk: &mut Self, child: &_| walk.alphabeta(child, depth - 1, alpha, beta);
                    let value = self.follow(state, mv, (alpha, beta), search)?;
                    if value > best {
                        best = value;
                        self.prefer(mv);
                    }
                    if best >= beta {
                        break; // Min has something better than to come here.
                    }
                    alpha = alpha.max(best);
                }
                Ok(best)
            }
            Node::Min => {
                let mut best = Score::INFINITY;
                for mv in self.game.legal_moves(state) {
                    let search = |walk: &mut Self, child: &_| walk.alphabeta(child, depth - 1, alpha, beta);
                    let value = self.follow(state, mv, (alpha, beta), search)?;
                    if value < best {
                        best = value;
                        self.prefer(mv);
                    }
                    if best <= alpha {
                        break; // Max has something better than to come here.
                    }
                    beta = beta.min(best);
                }
                Ok(best)
            }
        }
    }
}
