//! Minimax, as in the textbook: Max takes the largest of its children's values, Min the smallest,
//! and every node is visited (Shannon, "Programming a Computer for Playing Chess", 1950).

use plyforge_core::Score;

use super::walk::{Node, Walk};
use crate::trace::{Tracer, everything};
use crate::{Playable, Stopped};

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// The value of `state` for Max, looking `depth` moves ahead.
    pub(super) fn minimax(&mut self, state: &G::State, depth: u32) -> Result<Score, Stopped> {
        match self.visit(state, depth)? {
            Node::Leaf(value) => Ok(value),
            Node::Max => {
                let mut best = -Score::INFINITY;
                for mv in self.game.legal_moves(state) {
                    let value =
                        self.follow(state, mv, everything(), |walk, child| walk.minimax(child, depth - 1))?;
                    if value > best {
                        best = value;
                        self.prefer(mv);
                    }
                }
                Ok(best)
            }
            Node::Min => {
                let mut best = Score::INFINITY;
                for mv in self.game.legal_moves(state) {
                    let value =
                        self.follow(state, mv, everything(), |walk, child| walk.minimax(child, depth - 1))?;
                    if value < best {
                        best = value;
                        self.prefer(mv);
                    }
                }
                Ok(best)
            }
        }
    }
}
