//! The rules. Bit `3 * row + column` stands for a square.

use plyforge_core::{Game, Payoffs, Seat, Turn};

/// The rows, the columns and the diagonals. An octal digit is a row.
pub(crate) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// Tic-tac-toe. X starts.
#[derive(Clone, Copy, Debug)]
pub struct TicTacToe;

/// The marks on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(crate) marks: [u16; 2],
}

/// One of the nine squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square(pub(crate) u8);

impl Square {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn bit(self) -> u16 {
        1 << self.0
    }
}

impl State {
    pub(crate) fn taken(&self) -> u16 {
        self.marks[0] | self.marks[1]
    }

    pub(crate) fn seat(&self) -> Seat {
        Seat::new(self.taken().count_ones() as usize % 2)
    }

    pub(crate) fn has_line(&self, seat: Seat) -> bool {
        LINES.iter().any(|line| line & !self.marks[seat.index()] == 0)
    }
}

impl Game for TicTacToe {
    type State = State;
    type Move = Square;

    fn start(&self) -> State {
        State { marks: [0, 0] }
    }

    fn turn(&self, state: &State) -> Turn {
        match state.seat() {
            seat if state.has_line(seat.opponent()) => Turn::Over(Payoffs::win(seat.opponent(), 2)),
            _ if state.taken() == 0o777 => Turn::Over(Payoffs::draw(2)),
            seat => Turn::Seat(seat),
        }
    }

    fn moves(&self, state: &State, visit: impl FnMut(Square)) {
        (0..9).map(Square).filter(|square| state.taken() & square.bit() == 0).for_each(visit);
    }

    fn play(&self, state: &State, square: Square) -> State {
        let mut next = *state;
        next.marks[state.seat().index()] |= square.bit();
        next
    }

    fn viewpoint(&self, state: &State) -> Seat {
        state.seat()
    }
}
