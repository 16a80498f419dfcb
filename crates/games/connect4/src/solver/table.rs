//! The solver's table: a word for each position where the board is small enough.
//!
//! Multiplying a key by an odd number loses nothing. The product's high bits choose a pair of
//! entries and the key's low 40 bits are stored, which together tell it from every other key. An
//! entry is one atomic word, so no thread sees half of one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plyforge_core::InputError;
use plyforge_search::memory::{Slab, load, prefetch};
use plyforge_search::solve::{Bounds, ExactTable};

use crate::Bits;

const KEPT_BITS: u32 = 40;
/// Bits 0-5 and 6-11 say how far the bounds are from unknown, 12-15 hold the move plus one, 16-20
/// the work and 21-23 the age. An entry of zeros therefore claims nothing.
const DATA_BITS: u32 = 64 - KEPT_BITS;
const LARGEST_SCORE: i8 = 31;

pub(super) enum Table {
    Compact(Compact),
    Wide(ExactTable),
}

pub(super) struct Compact {
    slab: Slab,
    multiplier: u64,
    shift: u32,
    age: u64,
}

impl Table {
    /// A table of at most `bytes` for keys of `key_bits` bits.
    pub(super) fn new(bytes: usize, key_bits: u32, shared: bool) -> Result<Table, InputError> {
        let index_bits = (bytes / 16).max(4).ilog2().min(key_bits);
        if key_bits > 60 || key_bits > index_bits + KEPT_BITS {
            return ExactTable::new(bytes, shared).map(Table::Wide);
        }
        let multiplier = (0x9e37_79b9_7f4a_7c15_u64 >> (64 - key_bits) | 1) << (64 - key_bits);
        Ok(Table::Compact(Compact {
            slab: Slab::new(16 << index_bits)?,
            multiplier,
            shift: 64 - index_bits,
            age: 0,
        }))
    }

    pub(super) fn clear(&mut self) {
        match self {
            Table::Compact(table) => {
                table.slab.clear();
                table.age = 0;
            }
            Table::Wide(table) => table.clear(),
        }
    }

    pub(super) fn new_search(&mut self) {
        match self {
            Table::Compact(table) => table.age = (table.age + 1) % 8,
            Table::Wide(table) => table.new_search(),
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: impl Bits) {
        match self {
            Table::Compact(table) => prefetch(&table.slab[table.index(key.words()[0]) / 4]),
            Table::Wide(table) => table.prefetch(key.words()),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: impl Bits) -> Bounds {
        match self {
            Table::Compact(table) => table.get(key.words()[0]),
            Table::Wide(table) => table.get(key.words()),
        }
    }

    /// Adds to what is known. `work`, below 32, says how costly that was.
    #[inline(always)]
    pub(super) fn put(&self, key: impl Bits, bounds: Bounds, work: u32) {
        match self {
            Table::Compact(table) => table.put(key.words()[0], bounds, work),
            Table::Wide(table) => table.put(key.words(), bounds, work),
        }
    }
}

impl Compact {
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (key.wrapping_mul(self.multiplier) >> self.shift) as usize
    }

    #[inline(always)]
    fn pair(&self, key: u64) -> &[AtomicU64] {
        let index = self.index(key);
        &self.slab[index / 4][index % 4 * 2..][..2]
    }

    #[inline(always)]
    fn get(&self, key: u64) -> Bounds {
        let pair = self.pair(key);
        find(key, load(&pair[0]), load(&pair[1]))
    }

    /// The first entry keeps the costliest position, and the second the latest.
    #[inline(always)]
    fn put(&self, key: u64, bounds: Bounds, work: u32) {
        let pair = self.pair(key);
        let (first, second) = (load(&pair[0]), load(&pair[1]));
        let Bounds { lower, upper, best } = bounds.merged(find(key, first, second));
        let (lower, upper) =
            (lower.max(-LARGEST_SCORE) + LARGEST_SCORE, LARGEST_SCORE - upper.min(LARGEST_SCORE));
        let data = lower as u64 | (upper as u64) << 6 | u64::from((best + 1) & 15) << 12;
        let entry = key << DATA_BITS | self.age << 21 | u64::from(work) << 16 | data;
        if holds(first, key) {
            pair[0].store(entry & !(31 << 16) | (first & 31 << 16).max(entry & 31 << 16), Relaxed);
        } else if u64::from(work) >= first >> 16 & 31 || first >> 21 & 7 != self.age {
            pair[0].store(entry, Relaxed);
            pair[1].store(first, Relaxed);
        } else {
            pair[1].store(entry, Relaxed);
        }
    }
}

#[inline(always)]
fn holds(entry: u64, key: u64) -> bool {
    (entry ^ key << DATA_BITS) >> DATA_BITS == 0
}

#[inline(always)]
fn find(key: u64, first: u64, second: u64) -> Bounds {
    use std::hint::select_unpredictable as select;
    let entry = select(holds(first, key), first, select(holds(second, key), second, 0));
    Bounds {
        lower: (entry & 63) as i8 - LARGEST_SCORE,
        upper: LARGEST_SCORE - (entry >> 6 & 63) as i8,
        best: ((entry >> 12 & 15) as u8).wrapping_sub(1) & Bounds::NO_MOVE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_that_share_their_stored_bits_never_share_a_pair() {
        let Table::Compact(table) = Table::new(16 << 9, 49, false).unwrap() else {
            panic!("the table is wide")
        };
        let pairs: std::collections::HashSet<_> =
            (0..512).map(|high| table.index(high << KEPT_BITS | 12345)).collect();
        assert_eq!(pairs.len(), 512);
        assert!(
            matches!(Table::new(16 << 8, 49, false), Ok(Table::Wide(_))),
            "one index bit fewer cannot tell them apart"
        );
    }
}
