//! Connect Four for a network. It sees each side's stones, the playable squares, the squares that would
//! give each side four in a line or three in an open one, and who would move last. An action is a column.

use plyforge_core::{Encoding, Inputs, shipped};

use crate::{Bits, Board, Column, ConnectFour, State};

const PLANES: usize = 7;

impl<B: Board> ConnectFour<B> {
    /// The empty squares of the lines that hold two of these stones and nothing else.
    #[inline(always)]
    fn beside_pairs(&self, stones: B::Bits, all: B::Bits) -> B::Bits {
        let (empty, [across, down, up]) = (self.board.squares() ^ all, self.board.sideways());
        let mut found = B::Bits::ZERO;
        for step in [1, across, down, up] {
            let along = |squares: B::Bits| [0, 1, 2, 3].map(|place| squares >> (place * step));
            let ([a, b, c, d], [w, x, y, z]) = (along(stones), along(stones | empty));
            let lines = w & x & y & z & (a & b & !(c | d) | c & d & !(a | b) | (a ^ b) & (c ^ d));
            found = found | lines | lines << step | lines << (2 * step) | lines << (3 * step);
        }
        found & empty
    }
}

impl<B: Board> Encoding for ConnectFour<B> {
    fn inputs(&self) -> usize {
        PLANES * (self.board.width() * self.board.height()) as usize + 1
    }

    fn encode(&self, state: &State<B::Bits>, inputs: &mut Inputs) {
        let (board, own, other, all) = (&self.board, state.own, state.other(), state.all);
        let (height, area) = (board.height() as usize, (board.width() * board.height()) as usize);
        let planes: [_; PLANES] = [
            own,
            other,
            board.playable(all),
            board.threats(own, all),
            board.threats(other, all),
            self.beside_pairs(own, all),
            self.beside_pairs(other, all),
        ];
        for (plane, squares) in planes.into_iter().enumerate() {
            for (first, word) in [0, 64].into_iter().zip(squares.words()) {
                inputs.set_each(word, |bit| plane * area + first + bit - (first + bit) / (height + 1));
            }
        }
        inputs.set(PLANES * area, (self.empties(state) % 2) as f32);
    }

    fn actions(&self) -> usize {
        self.board.width() as usize
    }

    fn action(&self, _: &State<B::Bits>, column: Column) -> usize {
        column.0.into()
    }

    fn symmetries(&self) -> usize {
        2
    }

    fn map_state(&self, state: &State<B::Bits>, symmetry: usize) -> State<B::Bits> {
        let map = |stones| if symmetry == 0 { stones } else { self.board.mirror(stones) };
        State { own: map(state.own), all: map(state.all), seat: state.seat }
    }

    fn map_move(&self, column: Column, symmetry: usize) -> Column {
        if symmetry == 0 { column } else { Column(self.board.width() as u8 - 1 - column.0) }
    }

    fn recipe(&self) -> &'static str {
        include_str!("recipe.toml")
    }

    fn shipped(&self) -> Option<&'static [u8]> {
        ((self.board.width(), self.board.height()) == (7, 6)).then(|| shipped!("learned/7x6.safetensors"))
    }
}
