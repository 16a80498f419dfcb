//! Connect Four for a network: a plane for each side's stones, and an action for each column.

use plyforge_core::Encoding;

use crate::{Bits, Board, Column, ConnectFour, State};

impl<B: Board> Encoding for ConnectFour<B> {
    fn input_shape(&self) -> [usize; 3] {
        [2, self.board.height() as usize, self.board.width() as usize]
    }

    fn encode(&self, state: &Self::State, inputs: &mut [f32]) {
        let [_, rows, columns] = self.input_shape();
        for (plane, stones) in inputs.chunks_exact_mut(rows * columns).zip([state.own, state.other()]) {
            for (index, input) in plane.iter_mut().enumerate() {
                let square = self.board.square((index % columns) as u32, (index / columns) as u32);
                *input = f32::from((stones & square).any());
            }
        }
    }

    fn actions(&self) -> usize {
        self.board.width() as usize
    }

    fn action(&self, _: &Self::State, column: Column) -> usize {
        column.0.into()
    }

    fn symmetries(&self) -> usize {
        2
    }

    fn map_state(&self, state: &Self::State, symmetry: usize) -> Self::State {
        let map = |stones| if symmetry == 0 { stones } else { self.board.mirror(stones) };
        State { own: map(state.own), all: map(state.all), seat: state.seat }
    }

    fn map_move(&self, column: Column, symmetry: usize) -> Column {
        if symmetry == 0 { column } else { Column(self.board.width() as u8 - 1 - column.0) }
    }
}
