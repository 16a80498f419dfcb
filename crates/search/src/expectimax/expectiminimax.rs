//! Expectiminimax, as in the textbook: minimax in which a chance node is worth the average of its
//! children, each weighted by its probability (Michie, "Game-Playing and Game-Learning Automata", 1966).

use super::walk::{ANY, Node, Walk};
use crate::trace::Tracer;
use crate::{Playable, Stopped};

/// The expected payoff of `state` for Max, looking `depth` choices ahead. Rolls use up no depth.
pub(super) fn expectiminimax<G: Playable, T: Tracer<G>>(
    walk: &mut Walk<G, T>,
    state: &G::State,
    depth: u32,
) -> Result<f64, Stopped> {
    match walk.visit(state, depth)? {
        Node::Leaf => Ok(walk.leaf(state)),
        Node::Chance => {
            let mut average = 0.0;
            for roll in walk.game.legal_moves(state) {
                let value =
                    walk.follow(state, roll, ANY, |walk, child| expectiminimax(walk, child, depth))?;
                average += walk.game.probability(state, roll) * value;
            }
            Ok(average)
        }
        Node::Choice(seat) => {
            let mut best = if seat == walk.max { f64::NEG_INFINITY } else { f64::INFINITY };
            for mv in walk.game.legal_moves(state) {
                let value =
                    walk.follow(state, mv, ANY, |walk, child| expectiminimax(walk, child, depth - 1))?;
                best = if seat == walk.max { best.max(value) } else { best.min(value) };
            }
            Ok(best)
        }
    }
}
