//! Draughts for a network, turned so that the side to move plays upward.

use plyforge_core::{Encoding, Game};

use crate::board::{Board, each};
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
    /// Men and kings of each side, and the share of the moves before a draw that is left.
    fn input_shape(&self) -> [usize; 3] {
        [5, self.variant().board.size, self.variant().board.size]
    }

    fn encode(&self, state: &State, inputs: &mut [f32]) {
        let (State { own, other, kings, countdown, .. }, size) = (*state, self.variant().board.size);
        let (pieces, left) = inputs.split_at_mut(4 * size * size);
        pieces.fill(0.0);
        let sets = [own & !kings, own & kings, other & !kings, other & kings];
        for (plane, squares) in pieces.chunks_exact_mut(size * size).zip(sets) {
            for (row, column) in each(self.upward(state, squares)).map(Board::place) {
                plane[row * size + column] = 1.0;
            }
        }
        left.fill(f32::from(countdown.left()) / f32::from(2 * self.variant().king_moves));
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
}
