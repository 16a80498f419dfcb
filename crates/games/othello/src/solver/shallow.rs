//! The search of one position with a few empty squares.
//!
//! Each function is a null-window search: it returns a lower bound of at least `threshold`,
//! or an upper bound below it.

use super::rules::{Discs, Rules, WORST};
use crate::board::count;
use crate::kernel::{Kernel, Lanes, One, last_flips};

/// The quadrants that have an odd number of empty squares, for a board in each lane. Moving there tends to get the
/// last move there.
#[inline(always)]
pub(super) fn odd_quadrants_in_lanes<L: Lanes>(mut empty: L) -> L {
    // Fold each quadrant into its first bit, and spread that bit over the quadrant again.
    for step in [1, 2, 8, 16] {
        empty = empty ^ empty >> step;
    }
    empty.within(0x0000_0011_0000_0011).times(0x0f0f_0f0f)
}

/// The same for one board.
#[inline(always)]
pub(super) fn odd_quadrants(empty: u64) -> u64 {
    odd_quadrants_in_lanes(One(empty)).0
}

impl<K: Kernel> Rules<K> {
    /// Any number of empties, though it is only fast for a few. Also returns the nodes visited.
    #[inline(always)]
    pub(super) fn few(&self, discs: Discs, threshold: i32) -> (i32, u32) {
        self.kernel.run(
            #[inline(always)]
            move || self.few_node(discs, threshold),
        )
    }

    #[inline(always)]
    fn few_node(&self, discs: Discs, threshold: i32) -> (i32, u32) {
        let (moves, empty, mut nodes) = (self.moves(discs), self.empty(discs), 1);
        if moves == 0 {
            if let Some(score) = self.ending(discs) {
                return (score, 1);
            }
            let (score, below) = self.few(discs.passed(), 1 - threshold);
            return (-score, below + 1);
        }
        let (odd, mut best, three_left) = (odd_quadrants(empty), WORST, count(empty) == 3);
        let mut left = moves;
        while left != 0 {
            let square = std::hint::select_unpredictable(left & odd != 0, left & odd, left).trailing_zeros();
            left ^= 1 << square;
            let child = self.play(discs, square);
            let (score, below) = if three_left {
                self.last_two(child, empty ^ 1 << square, 1 - threshold)
            } else {
                self.few(child, 1 - threshold)
            };
            (best, nodes) = (best.max(-score), nodes + below);
            if best >= threshold {
                break;
            }
        }
        (best, nodes)
    }

    #[inline(always)]
    fn last_two(&self, discs: Discs, empty: u64, threshold: i32) -> (i32, u32) {
        let (a, b) = (empty.trailing_zeros(), 63 - empty.leading_zeros());
        let (best, nodes) = self.either(discs, a, b, threshold);
        if best != WORST {
            return (best, nodes);
        }
        match if self.passes { self.either(discs.passed(), a, b, 1 - threshold) } else { (WORST, 0) } {
            (WORST, _) => (self.board.final_margin(discs.own, discs.other), 1),
            (best, nodes) => (-best, nodes + 1),
        }
    }

    /// The same, if the side to move is known to have no move.
    #[inline(always)]
    pub(super) fn pass_with_two_left(&self, discs: Discs, threshold: i32) -> i32 {
        let empty = self.empty(discs);
        let (a, b) = (empty.trailing_zeros(), 63 - empty.leading_zeros());
        match if self.passes { self.either(discs.passed(), a, b, 1 - threshold).0 } else { WORST } {
            WORST => self.board.final_margin(discs.own, discs.other),
            best => -best,
        }
    }

    /// The better of the two moves, or `WORST` if neither is legal.
    #[inline(always)]
    fn either(&self, discs: Discs, a: u32, b: u32, threshold: i32) -> (i32, u32) {
        let (mut best, mut nodes) = (WORST, 1);
        for (square, last) in [(a, b), (b, a)] {
            let flips = self.kernel.flips(discs.own, discs.other, square);
            if flips != 0 {
                (best, nodes) = (best.max(-self.last_one(discs.after(square, flips), last)), nodes + 1);
                if best >= threshold {
                    break;
                }
            }
        }
        (best, nodes)
    }

    /// The exact score with one square left.
    #[inline(always)]
    fn last_one(&self, discs: Discs, square: u32) -> i32 {
        // The lead now, which is odd.
        let lead = 2 * count(discs.own) + 1 - self.board.area;
        match last_flips(discs.own, square) {
            0 => match last_flips(discs.other, square) {
                lost if lost > 0 && self.passes => lead - 2 * lost - 1,
                _ => lead + lead.signum(),
            },
            won => lead + 2 * won + 1,
        }
    }
}
