//! A row for each side, from the mover on, and one for the die.

use plyforge_core::Encoding;

use crate::rules::{PIECES, each};
use crate::{Kimble, Move, State};

/// The 32 squares, and the share of the pieces that are in the base.
const WIDTH: usize = 33;

impl Encoding for Kimble {
    fn input_shape(&self) -> [usize; 3] {
        [1, self.players + 1, WIDTH]
    }

    fn encode(&self, state: &State, inputs: &mut [f32]) {
        inputs.fill(0.0);
        let (sides, die) = inputs.split_at_mut(self.players * WIDTH);
        for (later, row) in sides.chunks_mut(WIDTH).enumerate() {
            let own = state.pieces[(state.seat.index() + later) % self.players];
            each(own).for_each(|square| row[square as usize] = 1.0);
            row[WIDTH - 1] = (PIECES - own.count_ones()) as f32 / PIECES as f32;
        }
        // With three players the empty corner makes the seats unlike.
        (die[usize::from(state.face)], die[7], die[8 + state.seat.index()]) =
            (1.0, f32::from(state.rolled), f32::from(self.players == 3));
    }

    fn actions(&self) -> usize {
        WIDTH + 1
    }

    fn action(&self, _: &State, mv: Move) -> usize {
        match mv {
            Move::Roll(index) | Move::From(index) => index.into(),
            Move::Enter => WIDTH - 1,
            Move::Pass => WIDTH,
        }
    }
}
