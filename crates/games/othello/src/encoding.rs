//! Othello for a network: a plane for each side's discs, and an action for each square and the pass.

use plyforge_core::{Encoding, square_symmetry};

use crate::board::each;
use crate::{Move, Othello, State};

impl Encoding for Othello {
    fn input_shape(&self) -> [usize; 3] {
        [2, self.board.size, self.board.size]
    }

    fn encode(&self, state: &State, inputs: &mut [f32]) {
        inputs.fill(0.0);
        for (plane, discs) in inputs.chunks_exact_mut(self.board.area as usize).zip([state.own, state.other])
        {
            each(discs).for_each(|bit| plane[self.board.index_of(bit)] = 1.0);
        }
    }

    fn actions(&self) -> usize {
        self.board.area as usize + 1
    }

    fn action(&self, _: &State, mv: Move) -> usize {
        if mv == Move::PASS { self.board.area as usize } else { self.board.index_of(mv.0.into()) }
    }

    fn symmetries(&self) -> usize {
        8
    }

    fn map_state(&self, state: &State, symmetry: usize) -> State {
        let map = |discs| each(discs).map(|bit| 1 << square_symmetry(bit as usize, 8, symmetry)).sum();
        self.state(map(state.own), map(state.other), state.seat)
    }

    fn map_move(&self, mv: Move, symmetry: usize) -> Move {
        if mv == Move::PASS { mv } else { Move(square_symmetry(mv.0.into(), 8, symmetry) as u8) }
    }
}
