//! From a position to its entry in the tables.
//!
//! An entry is 0 for a draw, or one more than the moves to the end. The side to move wins if those are odd. A position
//! in which a capture is due has no entry, since its captures soon give it one. That about halves the files.

use plyforge_search::solve::Ending;

use super::index::Index;
use super::material::Material;
use crate::variant::Variant;
use crate::{State, generator};

pub(super) const DRAW: u8 = 0;
/// The entry of a position without a move.
pub(super) const LOST: u8 = 1;

pub(super) fn is_loss(entry: u8) -> bool {
    entry % 2 == 1
}

pub(super) fn ending(entry: u8) -> Ending {
    match entry {
        DRAW => Ending::Draw,
        _ if is_loss(entry) => Ending::Loss(u32::from(entry) - 1),
        _ => Ending::Win(u32::from(entry) - 1),
    }
}

/// The best of some moves, as the entry of the position that they are made in.
#[derive(Clone, Copy, Default)]
pub(super) struct BestMove(Option<u8>);

impl BestMove {
    /// Adds a move that leads to a position with this entry.
    #[inline]
    pub fn add(&mut self, after: u8) {
        let merit = |entry: u8| match entry {
            DRAW => 256,
            _ if is_loss(entry) => i32::from(entry),
            _ => 512 - i32::from(entry),
        };
        let entry = if after == DRAW { DRAW } else { after.saturating_add(1) };
        self.0 = Some(self.0.filter(|&best| merit(best) > merit(entry)).unwrap_or(entry));
    }

    pub fn entry(self) -> u8 {
        self.0.unwrap_or(LOST)
    }
}

/// Parts, wherever they are kept.
pub(super) trait Parts {
    fn variant(&self) -> &Variant;

    fn index(&self) -> &Index;

    /// What a part has at a place, if it can be read.
    fn stored(&self, material: Material, place: usize) -> Option<u8>;

    /// A position's entry.
    #[inline]
    fn entry(&self, state: &State) -> Option<u8> {
        if state.own == 0 {
            Some(LOST)
        } else if state.other == 0 {
            Some(LOST + u8::from(generator::has_move(self.variant(), state)))
        } else if generator::capturers(self.variant(), state) != 0 {
            self.backed_up(state)
        } else {
            let (material, sets, side) = Material::of(&self.variant().board, state);
            self.stored(material, self.index().place(material, sets, side))
        }
    }

    /// The entry that follows from those after each of a position's moves.
    #[inline(never)]
    fn backed_up(&self, state: &State) -> Option<u8> {
        let (variant, mut best, mut is_known) = (self.variant(), BestMove::default(), true);
        generator::moves(variant, state, |mv| match self.entry(&state.after(variant, mv)) {
            Some(entry) => best.add(entry),
            None => is_known = false,
        });
        is_known.then(|| best.entry())
    }
}

/// Parts in memory, with a byte for each place.
pub(super) struct Unpacked {
    variant: &'static Variant,
    index: Index,
    /// By each material's number. Those that are not there are empty.
    pub parts: Vec<Vec<u8>>,
}

impl Unpacked {
    pub fn new(variant: &'static Variant) -> Unpacked {
        Unpacked { variant, index: Index::new(&variant.board), parts: vec![Vec::new(); Material::NUMBERS] }
    }
}

impl Parts for Unpacked {
    fn variant(&self) -> &Variant {
        self.variant
    }

    fn index(&self) -> &Index {
        &self.index
    }

    #[inline]
    fn stored(&self, material: Material, place: usize) -> Option<u8> {
        self.parts[material.number()].get(place).copied()
    }
}
