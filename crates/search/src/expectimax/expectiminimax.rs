//! Expectiminimax, as in the textbook: minimax in which a chance node is worth the average of its
//! children, each weighted by its probability (Michie, "Game-Playing and Game-Learning Automata", 1966).

use super::walk::{ANY, Node, Walk};
use crate::trace::Tracer;
use crate::{Playable, Stopped};

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// The expected payoff of `state` for Max, looking `depth` choices ahead. Rolls use up no depth.
    pub(super) fn expectiminimax(&mut self, state: &G::State, depth: u32) -> Result<f64, Stopped> {
        match self.visit(state, depth)? {
            Node::Leaf => Ok(self.leaf(state)),
            Node::Chance => {
                let mut average = 0.0;
                for roll in self.game.legal_moves(state) {
                    let value =
                        self.follow(state, roll, ANY, |walk, child| walk.expectiminimax(child, depth))?;
                    average += self.game.probability(state, roll) * value;
                }
                Ok(average)
            }
            Node::Choice(seat) => {
                let mut best = if seat == self.max { f64::NEG_INFINITY } else { f64::INFINITY };
                for mv in self.game.legal_moves(state) {
                    let value =
                        self.follow(state, mv, ANY, |walk, child| walk.expectiminimax(child, depth - 1))?;
                    best = if seat == self.max { best.max(value) } else { best.min(value) };
                }
                Ok(best)
            }
        }
    }
}
