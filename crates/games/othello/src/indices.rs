//! The index that says what stands on each of an evaluation's patterns, kept up to date from move to move.
//!
//! A square is a digit of balanced ternary: 1 for the side to move, -1 for the other and 0 if it is
//! empty. A move therefore adds a few constants to each index, and a change of sides negates it.

use crate::board::each;

/// The most patterns on the board. They fill whole vectors.
pub(crate) const MOST_PATTERNS: usize = 48;

/// What a disc of the side to move adds to each pattern's index, by its square.
pub(crate) type Steps = [Indices; 64];

/// Each pattern's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Indices(pub [i16; MOST_PATTERNS]);

impl Default for Indices {
    fn default() -> Indices {
        Indices::ZERO
    }
}

impl Indices {
    /// Those of the empty board.
    pub(crate) const ZERO: Indices = Indices([0; MOST_PATTERNS]);

    #[inline(always)]
    fn plus(mut self, steps: &Steps, squares: u64, times: i16) -> Indices {
        for square in each(squares) {
            for (index, step) in self.0.iter_mut().zip(steps[square as usize % 64].0) {
                *index = index.wrapping_add(step.wrapping_mul(times));
            }
        }
        self
    }

    #[inline(always)]
    pub(crate) fn of(steps: &Steps, own: u64, other: u64) -> Indices {
        Indices::ZERO.plus(steps, own, 1).plus(steps, other, -1)
    }

    /// As the other side sees them.
    #[inline(always)]
    pub(crate) fn passed(mut self) -> Indices {
        for index in &mut self.0 {
            *index = index.wrapping_neg();
        }
        self
    }

    /// After a move, as the next to move sees them.
    #[inline(always)]
    pub(crate) fn after(self, steps: &Steps, square: u32, flips: u64) -> Indices {
        self.plus(steps, 1 << (square % 64), 1).plus(steps, flips, 2).passed()
    }
}
