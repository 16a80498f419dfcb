//! What draughts tells a search.

use plyforge_core::{Hints, Horizon, Selectivity, mix};

use crate::variant::with_rules;
use crate::{Draughts, Move, State, generator};

impl Hints for Draughts {
    #[inline]
    fn key(&self, state: &State) -> u64 {
        mix(mix(state.own | (state.side as u64) << 63) ^ state.other).wrapping_add(mix(state.kings))
    }

    #[inline]
    fn promise(&self, state: &State, mv: Move) -> i32 {
        let captured = mv.captured();
        let gain =
            if captured == 0 { 0 } else { captured.count_ones() + (captured & state.kings).count_ones() };
        100 * (gain as i32 + i32::from(state.crowns(self.variant(), mv)))
    }

    /// The first square, and the diagonal of a short step.
    #[inline]
    fn move_slot(&self, _: &State, mv: Move) -> usize {
        let (from, to) = (mv.from().trailing_zeros(), mv.to().trailing_zeros());
        (from * 4 + u32::from(to > from) * 2 + (from ^ to) % 2) as usize
    }

    #[inline(always)]
    fn horizon(&self, state: &State) -> Horizon {
        match with_rules!(self, rules => generator::capturers(rules, state)) {
            0 => Horizon::Quiet,
            _ => Horizon::Forced,
        }
    }

    #[inline]
    fn may_reduce(&self, state: &State, mv: Move) -> bool {
        mv.captured() == 0 && !state.crowns(self.variant(), mv)
    }

    fn selectivity(&self) -> Selectivity {
        Selectivity {
            aspiration: 0.07,
            reduction: 1.1,
            reduction_growth: 0.24,
            reduction_cut: 0.45,
            reduction_worsening: 0.37,
            reduction_history: 0.85,
            singular: 0.015,
            continuation: 1.1,
            ..Selectivity::default()
        }
    }

    #[inline]
    fn cut_margin(&self, depth: u32) -> Option<f64> {
        Some(0.125 + f64::from(depth) / 32.0)
    }

    #[inline]
    fn moves_to_draw(&self, state: &State) -> Option<u32> {
        Some(state.countdown.left().into())
    }

    fn evaluation_scale(&self) -> Option<f64> {
        Some(1.5)
    }

    fn opening_plies(&self) -> u32 {
        4
    }
}
