//! The transposition table: what earlier searches found out about each state.
//!
//! An entry is two words. One is the value. The other has the rest of the entry, and a check made of the key
//! and the value. A read that overlaps another thread's write fails that check and is a miss, so no lock is
//! needed (Hyatt and Mann, "A Lockless Transposition-Table Implementation for Parallel Search", 2002).

use std::sync::atomic::Ordering::Relaxed;

use plyforge_core::{Result, Value};

use crate::memory::{SharedMemory, load, prefetch};

/// The depth of an entry whose lines all ran to the end of the game.
pub(super) const COMPLETE: u8 = u8::MAX;
/// Move indices from this one up are not kept.
const NO_MOVE: usize = (1 << 9) - 1;
const AGES: u64 = 64;
/// The bits of an entry below its check.
const DATA_BITS: u32 = 25;

/// What one search of a state found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// Wins count their moves from this state.
    pub score: Value,
    /// The value is no less than the score.
    pub at_least: bool,
    /// The value is no more than the score.
    pub at_most: bool,
    /// The moves looked ahead.
    pub depth: u8,
    /// The best move, as a small number. For the tuned search, its place in the game's own order, or in that of
    /// the noisy moves.
    pub best: Option<usize>,
}

impl Entry {
    /// All but the value. Bits 0-7 are the depth, 8-9 the bounds, 10-18 the move, and 19-24 the age.
    #[inline]
    fn pack(self, age: u64) -> u64 {
        let best = self.best.map_or(NO_MOVE, |index| index.min(NO_MOVE)) as u64;
        u64::from(self.depth)
            | u64::from(self.at_least) << 8
            | u64::from(self.at_most) << 9
            | best << 10
            | age << 19
    }

    #[inline]
    fn unpack(data: u64, value: u64) -> Entry {
        let best = (data >> 10) as usize & NO_MOVE;
        Entry {
            score: Value(value as i64),
            at_least: data >> 8 & 1 == 1,
            at_most: data >> 9 & 1 == 1,
            depth: data as u8,
            best: (best != NO_MOVE).then_some(best),
        }
    }
}

/// The low bits of the key, whose high ones choose the line, mixed with every bit of the value.
#[inline(always)]
fn check(key: u64, value: u64) -> u64 {
    (key << DATA_BITS ^ value.wrapping_mul(0x9e37_79b9_7f4a_7c15)) >> DATA_BITS
}

/// Four entries to a cache line.
pub struct TranspositionTable {
    memory: SharedMemory,
    age: u64,
    used: bool,
}

impl TranspositionTable {
    /// A table of this size.
    pub fn new(bytes: usize) -> Result<TranspositionTable> {
        Ok(TranspositionTable { memory: SharedMemory::new(bytes)?, age: 0, used: false })
    }

    /// Empties the table.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.memory.clear();
        }
        self.age = 0;
    }

    /// Makes the entries so far the first to be replaced.
    pub fn new_search(&mut self) {
        (self.age, self.used) = ((self.age + 1) % AGES, true);
    }

    /// Starts fetching what is known under a key.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.memory.line(key));
    }

    /// What is known under a key.
    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let mut slots = self.memory.line(key).chunks_exact(2).map(|slot| (load(&slot[0]), load(&slot[1])));
        let found = slots.find(|&(data, value)| data >> DATA_BITS == check(key, value) && data != 0);
        found.map(|(data, value)| Entry::unpack(data, value))
    }

    /// Stores over the same state's entry, or else over the oldest and shallowest.
    #[inline]
    pub fn put(&self, key: u64, entry: Entry) {
        let line = self.memory.line(key);
        let worth = |&slot: &usize| match load(&line[slot]) {
            data if data >> DATA_BITS == check(key, load(&line[slot + 1])) => 0,
            data => 1 + (data & 0xff) + if (data >> 19) % AGES == self.age && data != 0 { 256 } else { 0 },
        };
        let slot = [0, 2, 4, 6].into_iter().min_by_key(worth).unwrap_or(0);
        let value = entry.score.0 as u64;
        line[slot].store(check(key, value) << DATA_BITS | entry.pack(self.age), Relaxed);
        line[slot + 1].store(value, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Scale, Score};

    use super::*;

    fn entry(score: Score, depth: u8) -> Entry {
        Entry { score: Scale::Exact.value(score), at_least: true, at_most: false, depth, best: Some(300) }
    }

    #[test]
    fn a_full_line_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(64).unwrap();
        for (key, depth) in [(1, 9), (2, 3), (3, COMPLETE), (4, 7), (5, 1)] {
            table.put(key, entry(Score::decided(-3, 8), depth));
        }
        assert_eq!(table.get(2), None);
        assert_eq!(table.get(3), Some(entry(Score::decided(-3, 8), COMPLETE)));
        assert_eq!(table.get(5).map(|entry| entry.depth), Some(1));
    }

    #[test]
    fn any_fraction_is_stored_exactly_with_its_bound() {
        let table = TranspositionTable::new(64).unwrap();
        table.put(1, entry(Score::estimate(0.1), 4));
        assert_eq!(table.get(1), Some(entry(Score::estimate(0.1), 4)));
    }

    #[test]
    fn half_of_another_write_is_a_miss() {
        let table = TranspositionTable::new(64).unwrap();
        for other in [0.1f64.next_up(), -0.1, 0.2, 0.0] {
            table.put(1, entry(Score::estimate(0.1), 4));
            table.memory[0].iter().skip(1).step_by(2).for_each(|word| {
                word.store(Scale::Exact.value(Score::estimate(other)).0 as u64, Relaxed);
            });
            assert_eq!(table.get(1), None);
        }
    }
}
