//! Columns of words that are read and written a vector at a time.

use std::ops::{Index, IndexMut};

use crate::kernel::{Lanes, MOST_LANES};

/// The words after a column's rows. They let whole vectors be stored at the end, and keep two columns from falling
/// into the same sets of the cache.
pub(super) const SPARE: usize = 9 * MOST_LANES;

/// A word for each row, and the spare words. The number of rows is a power of two, so that a cheap remainder can
/// stand in for a check of a row's bounds.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Column<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Column<WORDS> {
    pub const EMPTY: Self = Column([0; WORDS]);

    #[inline(always)]
    fn place(row: usize) -> usize {
        debug_assert!(row < WORDS - SPARE);
        row % (WORDS - SPARE)
    }

    /// The words of the widest vector that begins at a row.
    #[inline(always)]
    pub fn words(&mut self, row: usize) -> &mut [u64; MOST_LANES] {
        self.0[Self::place(row)..].first_chunk_mut().expect("there are spare words")
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, like: L, row: usize) -> L {
        like.load(self.0[Self::place(row)..].first_chunk().expect("there are spare words"))
    }

    #[inline(always)]
    pub fn store(&mut self, row: usize, words: impl Lanes) {
        words.store(self.words(row));
    }

    /// Stores the `chosen` lanes next to each other. A column can be filtered in place in this way.
    #[inline(always)]
    pub fn store_chosen(&mut self, row: usize, words: impl Lanes, chosen: u32) {
        self.store(row, words.compress(chosen));
    }
}

impl<const WORDS: usize> Index<usize> for Column<WORDS> {
    type Output = u64;

    #[inline(always)]
    fn index(&self, row: usize) -> &u64 {
        &self.0[Self::place(row)]
    }
}

impl<const WORDS: usize> IndexMut<usize> for Column<WORDS> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut u64 {
        &mut self.0[Self::place(row)]
    }
}

/// The first row of each vector that a list of this length takes.
#[inline(always)]
pub(super) fn vectors<L: Lanes>(_: L, length: usize) -> impl Iterator<Item = usize> {
    (0..length.div_ceil(L::COUNT)).map(|index| index * L::COUNT)
}

/// The number of each lane's row, in the vector that begins at `row`.
#[inline(always)]
pub(super) fn rows<L: Lanes>(like: L, row: usize) -> L {
    like.load(&[0, 1, 2, 3, 4, 5, 6, 7]) + like.splat(row as u64)
}

/// A bit for each lane of that vector that is within the list. The other lanes hold whatever was there before.
#[inline(always)]
pub(super) fn held<L: Lanes>(_: L, row: usize, length: usize) -> u32 {
    (1 << (length - row).min(L::COUNT)) - 1
}

/// The number of chosen lanes.
#[inline(always)]
pub(super) fn how_many<L: Lanes>(_: L, chosen: u32) -> usize {
    (if L::COUNT == 1 { chosen } else { chosen.count_ones() }) as usize
}
