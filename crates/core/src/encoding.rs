//! A game as a network sees it.

use crate::{Game, Payoffs};

/// The inputs of a network that are not zero, each with its index. Most inputs are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inputs(pub Vec<(u32, f32)>);

impl Inputs {
    /// Sets one input, which has not been set before.
    #[inline(always)]
    pub fn set(&mut self, index: usize, value: f32) {
        if value != 0.0 {
            self.0.push((index as u32, value));
        }
    }

    /// Sets an input to 1 for each bit, at the index that `place` gives for the bit's number.
    #[inline(always)]
    pub fn set_each(&mut self, mut bits: u64, place: impl Fn(usize) -> usize) {
        while bits != 0 {
            self.0.push((place(bits.trailing_zeros() as usize) as u32, 1.0));
            bits &= bits - 1;
        }
    }
}

/// Numbers for a network's inputs and outputs, and the symmetries that multiply its examples.
pub trait Encoding<G: Game = Self>: Send + Sync {
    /// Goes up whenever the numbers change their meaning, so that older weights are refused.
    fn version(&self) -> u32 {
        1
    }

    /// The number of inputs.
    fn inputs(&self) -> usize;

    /// Adds the state's inputs, as its [viewpoint](Game::viewpoint) sees them.
    fn encode(&self, state: &G::State, inputs: &mut Inputs);

    /// The number of inputs of an NNUE.
    fn nnue_inputs(&self) -> usize {
        self.inputs()
    }

    /// Adds the inputs of an NNUE, as the side to move sees the state and as its opponent does. The two share their
    /// weights, so fewer games are needed if both are given.
    fn encode_for_nnue(&self, state: &G::State, [own, _other]: &mut [Inputs; 2]) {
        self.encode(state, own);
    }

    /// The number of action indices.
    fn actions(&self) -> usize;

    /// The index of a move. No two moves of one state share it.
    fn action(&self, state: &G::State, mv: G::Move) -> usize;

    /// The ways in which a game can end, unless those are a win for each seat and a draw.
    fn outcomes(&self) -> Option<Vec<Payoffs>> {
        None
    }

    /// The number of symmetries. Symmetry 0 changes nothing.
    fn symmetries(&self) -> usize {
        1
    }

    /// A state's image under a symmetry.
    fn map_state(&self, state: &G::State, _symmetry: usize) -> G::State {
        state.clone()
    }

    /// A move's image under a symmetry.
    fn map_move(&self, mv: G::Move, _symmetry: usize) -> G::Move {
        mv
    }

    /// The training settings that suit the game better than the usual ones, as TOML. A table named
    /// after a method is for that method alone.
    fn recipe(&self) -> &'static str {
        ""
    }

    /// The file of the network that comes with the game.
    fn shipped(&self) -> Option<&'static [u8]> {
        None
    }
}

/// The image of a square, numbered row by row, under one of the eight symmetries of a square board.
pub const fn square_symmetry(square: usize, size: usize, symmetry: usize) -> usize {
    let (row, column) = (square / size, square % size);
    let column = if symmetry & 1 == 0 { column } else { size - 1 - column };
    let row = if symmetry & 2 == 0 { row } else { size - 1 - row };
    if symmetry & 4 == 0 { row * size + column } else { column * size + row }
}
