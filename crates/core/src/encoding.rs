//! A game as a network sees it.

use crate::Game;

/// Numbers for a network's inputs and outputs, and the symmetries that multiply its examples.
pub trait Encoding: Game {
    /// The inputs as planes, rows and columns.
    fn input_shape(&self) -> [usize; 3];

    /// Writes the state, as the side to move sees it, over `inputs`, which has the shape's size.
    fn encode(&self, state: &Self::State, inputs: &mut [f32]);

    /// The number of action indices.
    fn actions(&self) -> usize;

    /// The index of a move. No two moves of one state share it.
    fn action(&self, state: &Self::State, mv: Self::Move) -> usize;

    /// The number of symmetries. Symmetry 0 changes nothing.
    fn symmetries(&self) -> usize {
        1
    }

    /// A state's image under a symmetry.
    fn map_state(&self, state: &Self::State, _symmetry: usize) -> Self::State {
        state.clone()
    }

    /// A move's image under a symmetry.
    fn map_move(&self, mv: Self::Move, _symmetry: usize) -> Self::Move {
        mv
    }
}

/// The image of a square, numbered row by row, under one of the eight symmetries of a square board.
pub const fn square_symmetry(square: usize, size: usize, symmetry: usize) -> usize {
    let (row, column) = (square / size, square % size);
    let column = if symmetry & 1 == 0 { column } else { size - 1 - column };
    let row = if symmetry & 2 == 0 { row } else { size - 1 - row };
    if symmetry & 4 == 0 { row * size + column } else { column * size + row }
}
