//! Max-n: a value for each seat, of which each player makes its own as large as it can (Luckhardt and
//! Irani, "An Algorithmic Solution of N-Person Games", 1986). It also serves for opponents who slip.

use plyforge_core::MAX_SEATS;

use super::walk::{ANY, Node, Values, Walk};
use crate::trace::Tracer;
use crate::{Playable, Stopped};

fn add(total: Values, weight: f64, values: Values) -> Values {
    std::array::from_fn(|seat| total[seat] + weight * values[seat])
}

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// Each seat's expected payoff, if the others move at random with probability `slip`.
    pub(super) fn maxn(&mut self, state: &G::State, depth: u32, slip: f64) -> Result<Values, Stopped> {
        match self.visit(state, depth)? {
            Node::Leaf => Ok(self.leaves(state)),
            Node::Chance => {
                let mut average = [0.0; MAX_SEATS];
                for roll in self.game.legal_moves(state) {
                    let values =
                        self.follow(state, roll, ANY, |walk, child| walk.maxn(child, depth, slip))?;
                    average = add(average, self.game.probability(state, roll), values);
                }
                Ok(average)
            }
            Node::Choice(seat) => {
                let (moves, careless) =
                    (self.game.legal_moves(state), if seat == self.max { 0.0 } else { slip });
                let (mut best, mut by_slips) = ([f64::NEG_INFINITY; MAX_SEATS], [0.0; MAX_SEATS]);
                for &mv in &moves {
                    let values =
                        self.follow(state, mv, ANY, |walk, child| walk.maxn(child, depth - 1, slip))?;
                    by_slips = add(by_slips, careless / moves.len() as f64, values);
                    if values[seat.index()] > best[seat.index()] {
                        best = values;
                    }
                }
                Ok(add(by_slips, 1.0 - careless, best))
            }
        }
    }
}
