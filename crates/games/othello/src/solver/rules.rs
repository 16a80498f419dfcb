//! The rules, in the form that the solver and the selective search use.

use plyforge_core::mix;

use crate::Othello;
use crate::board::{Board, count};
use crate::kernel::Kernel;
use crate::stability::stable;

/// Below every score.
pub(super) const WORST: i32 = -127;

/// A position without its colours: `own` is to move.
#[derive(Clone, Copy)]
pub(crate) struct Discs {
    pub own: u64,
    pub other: u64,
}

impl Discs {
    #[inline(always)]
    pub(crate) fn passed(self) -> Discs {
        Discs { own: self.other, other: self.own }
    }

    #[inline(always)]
    pub(crate) fn after(self, square: u32, flips: u64) -> Discs {
        Discs { own: self.other ^ flips, other: self.own | flips | 1 << square }
    }

    #[inline(always)]
    pub(crate) fn key(self) -> [u64; 2] {
        [self.own, self.other]
    }

    #[inline(always)]
    pub(crate) fn hash(self) -> u64 {
        mix(self.own.wrapping_add(mix(self.other)))
    }
}

/// The rules, bound to one vector path.
#[derive(Clone, Copy)]
pub(crate) struct Rules<K> {
    pub kernel: K,
    pub board: Board,
    pub passes: bool,
}

impl<K: Kernel> Rules<K> {
    pub(crate) fn new(game: &Othello, kernel: K) -> Rules<K> {
        Rules { kernel, board: game.board, passes: game.passes }
    }

    #[inline(always)]
    pub(super) fn empty(&self, discs: Discs) -> u64 {
        self.board.squares ^ discs.own ^ discs.other
    }

    #[inline(always)]
    pub(crate) fn moves(&self, discs: Discs) -> u64 {
        self.kernel.moves(discs.own, discs.other) & self.board.squares
    }

    #[inline(always)]
    pub(super) fn play(&self, discs: Discs, square: u32) -> Discs {
        discs.after(square, self.kernel.flips(discs.own, discs.other, square))
    }

    /// For a side without a move: the final score if that ends the game, and `None` if it passes.
    #[inline(always)]
    pub(crate) fn ending(&self, discs: Discs) -> Option<i32> {
        (!self.passes || self.moves(discs.passed()) == 0)
            .then(|| self.board.final_margin(discs.own, discs.other))
    }

    /// An upper bound below `threshold`, if the opponent has so many stable discs.
    #[inline(always)]
    pub(super) fn stability_cutoff(&self, discs: Discs, empties: i32, threshold: i32) -> Option<i32> {
        let bound = |stable: u64| self.board.area - 2 * count(stable);
        // Each empty square leaves at least one of the opponent's discs unstable, as a rule.
        if bound(discs.other) + 2 * empties >= threshold {
            return None;
        }
        Some(bound(stable(&self.board, discs.other, discs.own | discs.other)))
            .filter(|&most| most < threshold)
    }
}
