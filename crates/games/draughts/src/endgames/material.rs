//! The tables have a part for each balance of men and kings. Colours do not matter, so the side with more is White.

use crate::State;
use crate::board::{Board, Side};

/// No table has more pieces.
pub(super) const MOST_PIECES: u32 = 6;

/// White's men, Black's men, White's kings and Black's kings.
pub(super) type Sets = [u64; 4];

/// How many there are of each, in the order of [`Sets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material(pub [u32; 4]);

impl Material {
    /// More than any [`Material::number`].
    pub const NUMBERS: usize = MOST_PIECES.pow(4) as usize;

    /// Those of up to so many pieces, each after those that a capture or a crowning leads to.
    pub fn all(pieces: u32) -> Vec<Material> {
        let digits = |number: u32| [3, 2, 1, 0].map(|place| number / MOST_PIECES.pow(place) % MOST_PIECES);
        let is_kept = |it: &Material| {
            let [white, black] = it.strengths();
            it.pieces() <= pieces && white >= black && black.0 > 0
        };
        let mut all = Vec::from_iter((0..Material::NUMBERS as u32).map(digits).map(Material).filter(is_kept));
        all.sort_by_key(|material| material.level());
        all
    }

    /// A position as its part holds it: its material, its pieces, and the side to move. Both sides have pieces.
    #[inline(always)]
    pub fn of(board: &Board, state: &State) -> (Material, Sets, Side) {
        let mut sets = [state.own, state.other].map(|pieces| [pieces & !state.kings, pieces & state.kings]);
        let mut counts = sets.map(|side| side.map(u64::count_ones));
        let [own, other] = counts.map(|[men, kings]| (men + kings, kings));
        let side = if own >= other { Side::White } else { Side::Black };
        if side != state.side {
            sets = sets.map(|side| side.map(|pieces| board.turned(pieces)));
        }
        if side == Side::Black {
            sets.reverse();
            counts.reverse();
        }
        let material = Material([counts[0][0], counts[1][0], counts[0][1], counts[1][1]]);
        (material, [sets[0][0], sets[1][0], sets[0][1], sets[1][1]], side)
    }

    /// Each side's pieces and kings.
    fn strengths(self) -> [(u32, u32); 2] {
        [0, 1].map(|side| (self.0[side] + self.0[side + 2], self.0[side + 2]))
    }

    pub fn pieces(self) -> u32 {
        self.0.iter().sum()
    }

    /// Parts of one level do not depend on each other.
    pub fn level(self) -> (u32, u32) {
        (self.pieces(), self.0[0] + self.0[1])
    }

    /// The sides to move that are stored. Where both have the same, the one to move is White.
    pub fn sides(self) -> &'static [Side] {
        let [white, black] = self.strengths();
        if white == black { &[Side::White] } else { &[Side::White, Side::Black] }
    }

    /// Those that crowning a man makes of it.
    pub fn crownings(self) -> impl Iterator<Item = Material> {
        [0, 1].into_iter().filter(move |&side| self.0[side] > 0).map(move |side| {
            let mut counts = self.0;
            (counts[side], counts[side + 2]) = (counts[side] - 1, counts[side + 2] + 1);
            let [white, black] = Material(counts).strengths();
            Material(if white >= black { counts } else { [counts[1], counts[0], counts[3], counts[2]] })
        })
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        self.0.iter().fold(0, |number, count| number * MOST_PIECES + count) as usize
    }

    /// Such as `KKM-KM`, with a letter for each king and man.
    pub fn name(self) -> String {
        let side = |side: usize| "K".repeat(self.0[side + 2] as usize) + &"M".repeat(self.0[side] as usize);
        format!("{}-{}", side(0), side(1))
    }
}
