//! What the searches are told about Othello.

use plyforge_core::simd::Simd;
use plyforge_core::{Hints, Score, Seat, mix, with_simd};

use crate::board::{around, count};
use crate::kernel::Kernel;
use crate::{Move, Othello, State};

impl Othello {
    /// A move looks good if it takes a corner, keeps away from empty ones, and leaves few replies.
    #[inline(always)]
    fn order_score(&self, kernel: impl Kernel, state: &State, mv: Move) -> i32 {
        let (next, corners, disc) = (self.play_with(kernel, state, mv), self.board.corners, 1 << (mv.0 % 64));
        let risky = around(corners & !(next.own | next.other));
        let place = 100 * count(disc & corners)
            - 30 * count(disc & risky)
            - 40 * count(disc & risky & !self.board.rim);
        place - 20 * count(next.moves) - 60 * count(next.moves & corners)
    }
}

impl Hints for Othello {
    #[inline]
    fn key(&self, state: &State) -> u64 {
        mix(state.own ^ mix(state.other ^ 0x9e37_79b9_7f4a_7c15))
    }

    #[inline]
    fn promise(&self, state: &State, mv: Move) -> i32 {
        with_simd!(self.simd, kernel => kernel.run(#[inline(always)] move || self.order_score(kernel, state, mv)))
    }

    #[inline]
    fn move_slot(&self, _: &State, mv: Move) -> usize {
        mv.0.into()
    }

    #[inline]
    fn final_score(&self, state: &State, seat: Seat, ply: u32) -> Score {
        Score::decided(self.board.final_margin(state.discs(seat), state.discs(seat.opponent())), ply)
    }

    fn moves_left(&self, state: &State) -> Option<u32> {
        Some(self.board.area as u32 - (state.own | state.other).count_ones())
    }

    fn evaluation_scale(&self) -> Option<f64> {
        Some(16.0)
    }

    fn opening_plies(&self) -> u32 {
        self.board.size as u32 - 2
    }

    fn margin_can_grow(&self) -> bool {
        true
    }
}
