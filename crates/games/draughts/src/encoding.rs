//! Draughts for a network, turned so that the side to move plays upward.

use plyforge_core::{Encoding, Game, Hints, Horizon, Inputs};

use crate::state::Side;
use crate::{Draughts, Move, State};

/// Actions for captures that have the same ends as an earlier move of their position.
const SPARE_ACTIONS: usize = 256;

impl Draughts {
    fn upward(&self, state: &State, squares: u64) -> u64 {
        if state.side == Side::White { squares } else { self.variant().board.turned(squares) }
    }
}

impl Encoding for Draughts {
    /// Men and kings of each side, whether a capture is due, and how near a draw by rule is.
    fn inputs(&self) -> usize {
        4 * self.variant().board.area() + 2
    }

    fn encode(&self, state: &State, inputs: &mut Inputs) {
        let (State { own, other, kings, countdown, .. }, board) = (*state, &self.variant().board);
        let planes = [own & !kings, own & kings, other & !kings, other & kings];
        for (plane, squares) in planes.into_iter().enumerate() {
            let index = |bit: usize| plane * board.area() + board.number(1 << bit) - 1;
            inputs.set_each(self.upward(state, squares), index);
        }
        let moves_left = f32::from(countdown.left()) / f32::from(2 * self.variant().king_moves);
        inputs.set(4 * board.area(), f32::from(self.horizon(state) == Horizon::Forced));
        inputs.set(4 * board.area() + 1, 1.0 - moves_left);
    }

    /// One for each first and last square, and the spare ones.
    fn actions(&self) -> usize {
        self.variant().board.area().pow(2) + SPARE_ACTIONS
    }

    fn action(&self, state: &State, mv: Move) -> usize {
        let (board, ends) = (&self.variant().board, |mv: &Move| (mv.from(), mv.to()));
        let index = |square| board.number(self.upward(state, square)) - 1;
        let moves = if mv.captured() == 0 { Default::default() } else { self.legal_moves(state) };
        let mut repeats =
            (0..moves.len()).filter(|&at| moves[..at].iter().any(|it| ends(it) == ends(&moves[at])));
        match repeats.position(|at| moves[at] == mv) {
            Some(spare) => board.area().pow(2) + spare.min(SPARE_ACTIONS - 1),
            None => index(mv.from()) * board.area() + index(mv.to()),
        }
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }
}
