//! Kimble for a network: each side's pieces and the danger that they are in, from the mover on, and the die.

use plyforge_core::{Encoding, Inputs, shipped};

use crate::rules::{LAP, PIECES, TRACK, attackers, each};
use crate::{Kimble, Move, State};

/// Where each part of a side's inputs begins, after those for its 32 squares.
const IN_BASE: usize = 32;
const DANGER: usize = IN_BASE + PIECES as usize + 1;
const ON_STARTS: usize = DANGER + 7;
const PROGRESS: usize = ON_STARTS + 1;
const SIDE: usize = PROGRESS + 1;
/// A square, entering or passing.
const ORIGINS: usize = 34;

impl Encoding for Kimble {
    fn inputs(&self) -> usize {
        self.players * SIDE + 2 * 7 + 3
    }

    fn encode(&self, state: &State, inputs: &mut Inputs) {
        for later in 0..self.players {
            let (seat, first) = ((state.seat.index() + later) % self.players, later * SIDE);
            let (own, opponents) = (state.pieces[seat], self.opponents(state, seat));
            inputs.set_each(own.into(), |square| first + square);
            inputs.set(first + IN_BASE + (PIECES - own.count_ones()) as usize, 1.0);
            // The attackers of the pieces on each stretch of four squares.
            let mut danger = [0; 7];
            each(own & TRACK).for_each(|square| danger[square as usize / 4] += attackers(opponents, square));
            (first + DANGER..).zip(danger).for_each(|(index, count)| inputs.set(index, count as f32));
            let progress =
                |pieces: u32| each(pieces).map(|square| square + 8).sum::<u32>() as f32 / LAP as f32;
            inputs.set(first + ON_STARTS, progress(own & self.entries(state, seat)));
            inputs.set(first + PROGRESS, progress(own) / 2.0);
        }
        let die = self.players * SIDE;
        inputs.set(die + 7 * usize::from(state.rolled) + usize::from(state.face), 1.0);
        // With three players the empty corner makes the seats unlike.
        inputs.set(die + 14 + state.seat.index() % 3, f32::from(self.players == 3));
    }

    fn actions(&self) -> usize {
        8 * ORIGINS
    }

    /// Where the move begins, and whether it captures, leaves an attacker's reach or lands within one.
    fn action(&self, state: &State, mv: Move) -> usize {
        let origin = match mv {
            Move::Roll(face) => return face.into(),
            Move::Pass => return ORIGINS - 1,
            Move::Enter => ORIGINS as u32 - 2,
            Move::From(square) => square.into(),
        };
        let opponents = self.opponents(state, state.seat.index());
        let landing = mv.destination(state.face);
        let is_attacked = |square| attackers(opponents, square) > 0;
        let traits = [opponents >> landing & 1 == 1, is_attacked(origin), is_attacked(landing)];
        origin as usize + ORIGINS * traits.into_iter().fold(0, |kind, has| 2 * kind + usize::from(has))
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }

    /// There is one for each number of players, with and without the mine. Each serves for either die.
    fn shipped(&self) -> Option<&'static [u8]> {
        Some(match (self.players, self.mine) {
            (2, false) => shipped!("networks/2.safetensors"),
            (3, false) => shipped!("networks/3.safetensors"),
            (_, false) => shipped!("networks/4.safetensors"),
            (2, true) => shipped!("networks/2-mine.safetensors"),
            (3, true) => shipped!("networks/3-mine.safetensors"),
            (_, true) => shipped!("networks/4-mine.safetensors"),
        })
    }
}
