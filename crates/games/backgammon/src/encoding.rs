//! Four inputs for each side's checkers on each point, as in Tesauro's TD-Gammon, and the dice.

use plyforge_core::Encoding;

use crate::board::BAR;
use crate::{Backgammon, Move, State};

/// Off, the points and the bar.
const PLACES: usize = BAR as usize + 1;

impl Encoding for Backgammon {
    fn input_shape(&self) -> [usize; 3] {
        [9, 1, PLACES]
    }

    fn encode(&self, state: &State, inputs: &mut [f32]) {
        inputs.fill(0.0);
        for (side, planes) in [state.own, state.other].iter().zip(inputs.chunks_mut(4 * PLACES)) {
            for (index, input) in planes.iter_mut().enumerate() {
                let above = f32::from(side[(index % PLACES) as u8].saturating_sub((index / PLACES) as u8));
                *input = if index < 3 * PLACES { above.min(1.0) } else { above / 2.0 };
            }
        }
        state.dice.into_iter().flatten().for_each(|die| inputs[8 * PLACES + usize::from(die)] += 1.0);
    }

    /// The ways to choose four places, with repeats.
    fn actions(&self) -> usize {
        PLACES * (PLACES + 1) * (PLACES + 2) * (PLACES + 3) / 24
    }

    /// Where the higher die and the lower are played from or, for a double, the set of places.
    fn action(&self, _: &State, mv: Move) -> usize {
        match mv {
            Move::Roll([high, low]) => usize::from(6 * high + low),
            Move::Play(play) => match (play.from.map(usize::from), play.dice) {
                ([a, b, c, d], [first, rest]) if first == rest => {
                    a * (a + 1) * (a + 2) * (a + 3) / 24 + b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d
                }
                ([a, b, ..], [first, rest]) => {
                    if first > rest {
                        a * PLACES + b
                    } else {
                        b * PLACES + a
                    }
                }
            },
        }
    }
}
