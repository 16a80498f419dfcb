//! The solver's table: a word for each position where the board is small enough.
//!
//! An entry holds a key's low 40 bits. A hash of those chooses a pair of entries, and the key's other bits
//! flip the low bits of that choice, so the place and the entry together tell it from every other key.
//! An entry is one atomic word, so no thread sees half of one.
//!
//! The table begins small, which spares an easy position the memory and keeps it in the cache. It grows
//! when one search has half filled it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use plyforge_core::Result;
use plyforge_search::memory::{SharedMemory, granted, load, prefetch};
use plyforge_search::solve::{Bounds, ExactTable};

use crate::Bits;

const KEPT_BITS: u32 = 40;
/// Bits 0-5 and 6-11 say how far the bounds are from unknown, 12-15 hold the move plus one, 16-20
/// the work and 21-23 the age. An entry of zeros therefore claims nothing.
const DATA_BITS: u32 = 64 - KEPT_BITS;
const LARGEST_SCORE: i8 = 31;
/// A new table has 2 to this power of pairs.
const FIRST_BITS: u32 = 12;
/// One write in this many is counted.
const SAMPLE: usize = 256;

pub(super) enum SolverTable {
    Compact(Compact),
    Wide(ExactTable),
}

pub(super) struct Compact {
    memory_block: SharedMemory,
    /// The pairs in use, less one.
    mask: AtomicUsize,
    first_mask: usize,
    /// About how many entries this search has written.
    written: AtomicUsize,
    age: u64,
}

impl SolverTable {
    /// A table of at most `bytes` for keys of `key_bits` bits.
    pub(super) fn new(bytes: usize, key_bits: u32, shared: bool) -> Result<SolverTable> {
        let index_bits = (granted(bytes) / 16).max(4).ilog2().min(key_bits);
        if key_bits > 60 || key_bits > index_bits + KEPT_BITS {
            return ExactTable::new(bytes, shared).map(SolverTable::Wide);
        }
        let first_mask = (1 << index_bits.min(FIRST_BITS.max(key_bits.saturating_sub(KEPT_BITS)))) - 1;
        let (memory_block, mask) = (SharedMemory::new(16 << index_bits)?, AtomicUsize::new(first_mask));
        let table = Compact { memory_block, mask, first_mask, written: AtomicUsize::new(0), age: 0 };
        Ok(SolverTable::Compact(table))
    }

    /// Lets several threads use it from now on.
    pub(super) fn share(&mut self) {
        if let SolverTable::Wide(table) = self {
            table.share();
        }
    }

    pub(super) fn clear(&mut self) {
        match self {
            SolverTable::Compact(table) => {
                table.memory_block.clear();
                (table.age, *table.mask.get_mut()) = (0, table.first_mask);
            }
            SolverTable::Wide(table) => table.clear(),
        }
    }

    pub(super) fn new_search(&mut self) {
        match self {
            SolverTable::Compact(table) => (table.age, *table.written.get_mut()) = ((table.age + 1) % 8, 0),
            SolverTable::Wide(table) => table.new_search(),
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: impl Bits) {
        match self {
            SolverTable::Compact(table) => prefetch(&table.memory_block[table.index(key.words()[0]) / 4]),
            SolverTable::Wide(table) => table.prefetch(key.words()),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: impl Bits) -> Bounds {
        match self {
            SolverTable::Compact(table) => table.get(key.words()[0]),
            SolverTable::Wide(table) => table.get(key.words()),
        }
    }

    /// Adds to what is known. `work`, below 32, says how costly that was.
    #[inline(always)]
    pub(super) fn put(&self, key: impl Bits, bounds: Bounds, work: u32) {
        match self {
            SolverTable::Compact(table) => table.put(key.words()[0], bounds, work),
            SolverTable::Wide(table) => table.put(key.words(), bounds, work),
        }
    }
}

impl Compact {
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        (hash(key << DATA_BITS) ^ (key >> KEPT_BITS) as usize) & self.mask.load(Relaxed)
    }

    #[inline(always)]
    fn pair(&self, index: usize) -> &[AtomicU64] {
        &self.memory_block[index / 4][index % 4 * 2..][..2]
    }

    /// Other threads may go on meanwhile: an entry is true in any pair whose index ends as its own does.
    #[cold]
    fn count_writes(&self) {
        let (old, largest) = (self.mask.load(Relaxed), 4 * self.memory_block.len() - 1);
        let new = (4 * old + 3).min(largest);
        let is_full = self.written.fetch_add(SAMPLE, Relaxed) > old;
        if !is_full || old == new || self.mask.compare_exchange(old, new, Relaxed, Relaxed).is_err() {
            return;
        }
        for index in 0..=old {
            for slot in 0..2 {
                let entry = load(&self.pair(index)[slot]);
                self.pair(index)[slot].store(0, Relaxed);
                self.pair(index | hash(entry >> DATA_BITS << DATA_BITS) & new & !old)[slot]
                    .store(entry, Relaxed);
            }
        }
    }

    #[inline(always)]
    fn get(&self, key: u64) -> Bounds {
        let pair = self.pair(self.index(key));
        find(key, load(&pair[0]), load(&pair[1]))
    }

    /// The first entry keeps the costliest position, and the second the latest.
    #[inline(always)]
    fn put(&self, key: u64, bounds: Bounds, work: u32) {
        let index = self.index(key);
        let pair = self.pair(index);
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
        if index.is_multiple_of(SAMPLE) {
            self.count_writes();
        }
    }
}

/// A hash of the key's bits that an entry keeps, given in their place in the entry.
#[inline(always)]
fn hash(kept: u64) -> usize {
    let product = u128::from(kept) * 0x9e37_79b9_7f4a_7c15;
    ((product >> 64) as u64 ^ product as u64 >> 32) as usize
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
    use plyforge_core::mix;

    use super::*;

    fn compact(bytes: usize) -> Compact {
        let Ok(SolverTable::Compact(table)) = SolverTable::new(bytes, 49, true) else {
            panic!("the table is wide")
        };
        table
    }

    #[test]
    fn keys_that_share_their_stored_bits_never_share_a_pair() {
        let table = compact(16 << 9);
        let pairs: std::collections::HashSet<_> =
            (0..512).map(|high| table.index(high << KEPT_BITS | 12345)).collect();
        assert_eq!(pairs.len(), 512);
        assert!(
            matches!(SolverTable::new(16 << 8, 49, false), Ok(SolverTable::Wide(_))),
            "one index bit fewer cannot tell them apart"
        );
    }

    #[test]
    fn a_table_that_grows_under_two_threads_keeps_most_entries_and_mistakes_none() {
        let table = compact(8 << 20);
        // Many share their stored bits.
        let key = |index: u64| (index % 512) << KEPT_BITS | mix(index / 512) >> DATA_BITS;
        let truth = |index: u64| Bounds::proven((mix(index) % 20) as i32, 0, (index % 7) as u8);
        std::thread::scope(|scope| {
            for half in [0..50_000, 50_000..100_000] {
                scope.spawn(|| half.for_each(|index| table.put(key(index), truth(index), 0)));
            }
        });
        let found = (0..200_000).map(|index| (index, table.get(key(index))));
        let found = Vec::from_iter(found.filter(|(_, bounds)| bounds.lower >= 0));
        assert!(
            found.iter().all(|&(index, it)| index < 100_000
                && (it.lower, it.best) == (truth(index).lower, truth(index).best))
        );
        assert!(found.len() > 50_000, "{}", found.len());
    }
}
