//! The rules.

use plyforge_core::simd::Level;
use plyforge_core::{Game, Payoffs, Rng, Seat, Turn};

use crate::{Bits, Board, Word};

/// Connect Four on a board `B`.
#[derive(Clone, Debug)]
pub struct ConnectFour<B> {
    pub(crate) board: B,
    pub(crate) simd: Level,
}

/// The stones on the board, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State<B> {
    /// The stones of the side to move.
    pub(crate) own: B,
    pub(crate) all: B,
    pub(crate) seat: Seat,
}

/// A column, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(pub(crate) u8);

impl<B: Bits> State<B> {
    /// The stones of the side that moved last.
    #[inline(always)]
    pub(crate) fn other(&self) -> B {
        self.own ^ self.all
    }

    #[inline(always)]
    pub(crate) fn stones(&self, seat: Seat) -> B {
        if seat == self.seat { self.own } else { self.other() }
    }
}

impl<B: Board> ConnectFour<B> {
    pub(crate) fn new(board: B, simd: Level) -> Self {
        ConnectFour { board, simd }
    }

    /// The square where a stone dropped into the column lands.
    #[inline(always)]
    pub(crate) fn landing(&self, state: &State<B::Bits>, column: Column) -> B::Bits {
        state.all.plus(self.board.bottom()) & self.board.column(column.0.into())
    }

    #[inline(always)]
    pub(crate) fn empties(&self, state: &State<B::Bits>) -> i32 {
        (self.board.squares() ^ state.all).count()
    }
}

impl<B: Board> Game for ConnectFour<B> {
    type State = State<B::Bits>;
    type Move = Column;

    fn start(&self) -> Self::State {
        State { own: B::Bits::ZERO, all: B::Bits::ZERO, seat: Seat::FIRST }
    }

    #[inline(always)]
    fn turn(&self, state: &Self::State) -> Turn {
        if self.board.has_four(state.other()) {
            Turn::Over(Payoffs::win(state.seat.opponent(), 2))
        } else if state.all == self.board.squares() {
            Turn::Over(Payoffs::draw(2))
        } else {
            Turn::Seat(state.seat)
        }
    }

    #[inline(always)]
    fn moves(&self, state: &Self::State, mut visit: impl FnMut(Column)) {
        for column in (0..self.board.width() as u8).map(Column) {
            if self.landing(state, column).any() {
                visit(column);
            }
        }
    }

    #[inline(always)]
    fn play(&self, state: &Self::State, column: Column) -> Self::State {
        let all = state.all | self.landing(state, column);
        State { own: state.other(), all, seat: state.seat.opponent() }
    }

    #[inline(always)]
    fn viewpoint(&self, state: &Self::State) -> Seat {
        state.seat
    }

    #[inline(always)]
    fn count_moves(&self, state: &Self::State) -> usize {
        self.board.playable(state.all).count() as usize
    }

    /// Draws columns until one has room, which is quicker than listing those that do.
    #[inline(always)]
    fn random_move(&self, state: &Self::State, rng: &mut Rng) -> Column {
        assert!(state.all != self.board.squares(), "a full board has no move");
        loop {
            let column = Column(rng.below(self.board.width() as usize) as u8);
            if self.landing(state, column).any() {
                return column;
            }
        }
    }

    #[inline]
    fn playout(&self, state: &Self::State, rng: &mut Rng) -> Payoffs {
        let (board, mut last, mut all, mut seat) = (self.board, state.other(), state.all, state.seat);
        // A copy of the generator stays in registers.
        let mut local = rng.clone();
        while !board.has_four(last) && all != board.squares() {
            // A full column is drawn again. Treating that as a move which changes nothing saves a branch.
            let stone = all.plus(board.bottom()) & board.column(local.below(board.width() as usize) as u32);
            all = all | stone;
            last = last ^ std::hint::select_unpredictable(stone.any(), all, B::Bits::ZERO);
        }
        *rng = local;
        if (all ^ state.all).count() % 2 == 0 {
            seat = seat.opponent();
        }
        if board.has_four(last) { Payoffs::win(seat, 2) } else { Payoffs::draw(2) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::standard;

    #[test]
    fn the_fast_playout_is_the_game_that_random_moves_give() {
        let game = standard();
        for seed in 0..2000 {
            let (mut state, mut rng) = (game.start(), Rng::new(seed));
            while let Turn::Seat(_) = game.turn(&state) {
                state = game.play(&state, game.random_move(&state, &mut rng));
            }
            assert_eq!(Turn::Over(game.playout(&game.start(), &mut Rng::new(seed))), game.turn(&state));
        }
    }
}
