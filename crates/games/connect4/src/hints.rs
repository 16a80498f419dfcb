//! What the searches are told about Connect Four.

use plyforge_core::{Hints, Score, Seat, mix};

use crate::{Bits, Board, Column, ConnectFour, Word};

impl<B: Board> Hints for ConnectFour<B> {
    #[inline]
    fn key(&self, state: &Self::State) -> u64 {
        // The sum differs for any two positions: in each column, the carry marks the height.
        let [low, high] = state.own.plus(state.all).plus(self.board.bottom()).words();
        mix(low ^ mix(high))
    }

    #[inline]
    fn promise(&self, state: &Self::State, column: Column) -> i32 {
        let (board, stone) = (self.board, self.landing(state, column));
        let dangers = board.threats(state.other(), state.all);
        if board.has_four(state.own | stone) {
            10_000
        } else if (stone & dangers).any() {
            5_000
        } else if (stone << 1 & dangers).any() {
            -5_000
        } else {
            let off_centre = (2 * i32::from(column.0) + 1 - board.width() as i32).abs();
            60 * board.threats(state.own | stone, state.all | stone).count() - 6 * off_centre
        }
    }

    fn moves_left(&self, state: &Self::State) -> Option<u32> {
        Some(self.empties(state) as u32)
    }

    fn opening_plies(&self) -> u32 {
        4
    }

    #[inline]
    fn move_slot(&self, state: &Self::State, column: Column) -> usize {
        self.landing(state, column).first() as usize
    }

    /// Pons's score: 1 for a win with one's last stone, and one more for each stone to spare.
    #[inline]
    fn final_score(&self, state: &Self::State, seat: Seat, ply: u32) -> Score {
        let margin = if self.board.has_four(state.other()) { self.empties(state) / 2 + 1 } else { 0 };
        Score::decided(if seat == state.seat { -margin } else { margin }, ply)
    }
}
