//! The transposition table: what earlier searches found out about each state.
//!
//! An entry is two words, the data and the key XOR the data. A read that overlaps another thread's
//! write fails that check and is a miss, so no lock is needed (Hyatt and Mann, "A Lockless
//! Transposition-Table Implementation for Parallel Search", 2002).

use std::sync::atomic::Ordering::Relaxed;

use plyforge_core::{InputError, Score};

use crate::memory::{SharedMemory, load, prefetch};

/// The depth of an entry whose lines all ran to the end of the game.
pub(super) const COMPLETE: u8 = u8::MAX;
/// Move indices from this one up are not kept.
const NO_MOVE: usize = (1 << 15) - 1;
const AGES: u64 = 64;

/// What one search of a state found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// Wins count their moves from this state.
    pub score: Score,
    /// The value is no less than the score.
    pub at_least: bool,
    /// The value is no more than the score.
    pub at_most: bool,
    /// The moves looked ahead.
    pub depth: u8,
    /// The best move, as a small number. For the tuned search, its place in the game's own order.
    pub best: Option<usize>,
}

impl Entry {
    /// Bits 0-32 score, 33-34 bounds, 35-42 depth, 43-57 move, 58-63 age.
    #[inline]
    fn pack(self, age: u64) -> u64 {
        let bounds = u64::from(self.at_least) << 33 | u64::from(self.at_most) << 34;
        // A score that does not fit leaves an entry that is good for its move alone.
        let score = self.score.pack().map_or(0, |score| score | bounds);
        let best = self.best.map_or(NO_MOVE, |index| index.min(NO_MOVE)) as u64;
        score | u64::from(self.depth) << 35 | best << 43 | age << 58
    }

    #[inline]
    fn unpack(data: u64) -> Entry {
        let best = (data >> 43) as usize & NO_MOVE;
        Entry {
            score: Score::unpack(data),
            at_least: data >> 33 & 1 == 1,
            at_most: data >> 34 & 1 == 1,
            depth: (data >> 35) as u8,
            best: (best != NO_MOVE).then_some(best),
        }
    }
}

/// Four entries to a cache line.
pub struct TranspositionTable {
    memory_block: SharedMemory,
    age: u64,
    used: bool,
}

impl TranspositionTable {
    /// A table of this size.
    pub fn new(bytes: usize) -> Result<TranspositionTable, InputError> {
        Ok(TranspositionTable { memory_block: SharedMemory::new(bytes)?, age: 0, used: false })
    }

    /// Empties the table.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.memory_block.clear();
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
        prefetch(self.memory_block.line(key));
    }

    /// What is known under a key.
    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let mut slots =
            self.memory_block.line(key).chunks_exact(2).map(|slot| (load(&slot[0]), load(&slot[1])));
        slots.find(|&(check, data)| check ^ data == key && data != 0).map(|(_, data)| Entry::unpack(data))
    }

    /// Stores over the same state's entry, or else over the oldest and shallowest.
    #[inline]
    pub fn put(&self, key: u64, entry: Entry) {
        let line = self.memory_block.line(key);
        let worth = |slot: &usize| match load(&line[slot + 1]) {
            data if load(&line[*slot]) ^ data == key => 0,
            data => 1 + (data >> 35 & 0xff) + if data >> 58 == self.age && data != 0 { 256 } else { 0 },
        };
        let slot = [0, 2, 4, 6].into_iter().min_by_key(worth).unwrap_or(0);
        let data = entry.pack(self.age);
        line[slot].store(key ^ data, Relaxed);
        line[slot + 1].store(data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score, depth: u8) -> Entry {
        Entry { score, at_least: true, at_most: false, depth, best: Some(300) }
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
    fn a_score_that_would_be_rounded_bounds_nothing() {
        let table = TranspositionTable::new(64).unwrap();
        table.put(1, entry(Score::estimate(0.1), 4));
        let found = table.get(1).unwrap();
        assert_eq!((found.at_least, found.at_most, found.best), (false, false, Some(300)));
    }
}
