//! A solver's table that holds each position whole, and so never takes one for another.
//!
//! A cache line has three 128-bit keys, their data and a version. A writer makes the version odd
//! while it writes, and a reader that sees it odd or changed treats the line as a miss (a seqlock).

use std::sync::atomic::{Ordering, fence};

use plyforge_core::Result;

use crate::memory::{Line, SharedMemory, load, prefetch};

/// The version is the low half of this word. The data of slot `s` is half `s + 1` from there on.
const VERSION: usize = 6;
const AGES: u32 = 8;

/// What is proven about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Its value is at least this.
    pub lower: i8,
    /// Its value is at most this.
    pub upper: i8,
    /// The move to try first, below 128, or [`Bounds::NO_MOVE`].
    pub best: u8,
}

impl Bounds {
    /// No move is known.
    pub const NO_MOVE: u8 = 127;
    /// Nothing is known.
    pub const UNKNOWN: Bounds = Bounds { lower: -127, upper: 127, best: Bounds::NO_MOVE };

    /// What a null-window search proved by returning `score`.
    #[inline(always)]
    pub fn proven(score: i32, threshold: i32, best: u8) -> Bounds {
        if score >= threshold {
            Bounds { lower: score as i8, best, ..Bounds::UNKNOWN }
        } else {
            Bounds { upper: score as i8, ..Bounds::UNKNOWN }
        }
    }

    /// The bound that says which side of `threshold` the value is on, if one does.
    #[inline(always)]
    pub fn answer(self, threshold: i32) -> Option<i32> {
        let (lower, upper) = (i32::from(self.lower), i32::from(self.upper));
        if lower >= threshold { Some(lower) } else { (upper < threshold).then_some(upper) }
    }

    /// All that this and an older entry know together.
    #[inline(always)]
    pub fn merged(self, old: Bounds) -> Bounds {
        let best = if self.best == Bounds::NO_MOVE { old.best } else { self.best };
        Bounds { lower: self.lower.max(old.lower), upper: self.upper.min(old.upper), best }
    }

    /// The bounds in the low 23 bits.
    #[inline(always)]
    pub fn pack(self) -> u32 {
        u32::from_le_bytes([self.lower as u8, self.upper as u8, self.best, 0])
    }

    /// Undoes `pack`, ignoring higher bits.
    #[inline(always)]
    pub fn unpack(data: u32) -> Bounds {
        Bounds { lower: data as i8, upper: (data >> 8) as i8, best: (data >> 16) as u8 & 127 }
    }
}

/// The table. No position may have the key `[0, 0]`, which marks an empty slot.
pub struct ExactTable {
    memory: SharedMemory,
    /// The lines in use.
    lines: usize,
    age: u32,
    shared: bool,
}

impl ExactTable {
    /// A table of this size, for one thread or, if `shared`, for several.
    pub fn new(bytes: usize, shared: bool) -> Result<ExactTable> {
        let memory = SharedMemory::new(bytes)?;
        Ok(ExactTable { lines: memory.len(), memory, age: 0, shared })
    }

    /// Uses no more than this much from now on, which spares a small search the memory. After a change of
    /// size, few of the old entries are found.
    pub fn use_at_most(&mut self, bytes: usize) {
        self.lines = (bytes / size_of::<Line>()).clamp(1, self.memory.len());
    }

    /// Lets several threads use it from now on.
    pub fn share(&mut self) {
        self.shared = true;
    }

    /// Empties the table.
    pub fn clear(&mut self) {
        self.memory.clear();
        self.age = 0;
    }

    /// Makes the entries so far the first to be replaced.
    pub fn new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline(always)]
    fn line(&self, [a, b]: [u64; 2]) -> &Line {
        let folded = u128::from(a ^ 0x2d35_8dcc_aa6c_78a5) * u128::from(b ^ 0x8bb8_4b93_962e_acc9);
        let hash = ((folded >> 64) as u64 ^ folded as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.memory[((u128::from(hash) * self.lines as u128) >> 64) as usize]
    }

    /// Starts fetching the position's line.
    #[inline(always)]
    pub fn prefetch(&self, key: [u64; 2]) {
        prefetch(self.line(key));
    }

    /// What is known about the position.
    #[inline(always)]
    pub fn get(&self, key: [u64; 2]) -> Bounds {
        let line = self.line(key);
        let head = line[VERSION].load(Ordering::Acquire);
        let Some(slot) = find(line, key) else { return Bounds::UNKNOWN };
        let data = data(head, load(&line[VERSION + 1]))[slot];
        fence(Ordering::Acquire);
        if head & 1 == 0 && load(&line[VERSION]) == head { Bounds::unpack(data) } else { Bounds::UNKNOWN }
    }

    /// Adds to what is known. `work`, below 64, says how costly that was; the cheapest entry goes.
    #[inline(always)]
    pub fn put(&self, key: [u64; 2], mut bounds: Bounds, work: u32) {
        let line = self.line(key);
        let head = load(&line[VERSION]);
        if self.shared {
            let lock =
                || line[VERSION].compare_exchange(head, head | 1, Ordering::Acquire, Ordering::Relaxed);
            if head & 1 == 1 || lock().is_err() {
                return; // Another thread is writing here, and an entry can be spared.
            }
            fence(Ordering::Release);
        }
        // Bits 0-22 bounds, 23-28 work, 29-31 age.
        let mut data = data(head, load(&line[VERSION + 1]));
        let worth = |slot: usize| {
            ((data[slot] >> 23 & 63) + if data[slot] >> 29 == self.age { 64 } else { 0 }) << 2 | slot as u32
        };
        let slot = match find(line, key) {
            Some(slot) => {
                bounds = bounds.merged(Bounds::unpack(data[slot]));
                slot
            }
            None => (worth(0).min(worth(1)).min(worth(2)) & 3) as usize % 3,
        };
        data[slot] = bounds.pack() | work << 23 | self.age << 29;
        line[2 * slot].store(key[0], Ordering::Relaxed);
        line[2 * slot + 1].store(key[1], Ordering::Relaxed);
        line[VERSION + 1].store(u64::from(data[1]) | u64::from(data[2]) << 32, Ordering::Relaxed);
        line[VERSION]
            .store(u64::from((head as u32).wrapping_add(2)) | u64::from(data[0]) << 32, Ordering::Release);
    }
}

#[inline(always)]
fn find(line: &Line, key: [u64; 2]) -> Option<usize> {
    (0..3).find(|slot| (load(&line[2 * slot]) ^ key[0]) | (load(&line[2 * slot + 1]) ^ key[1]) == 0)
}

#[inline(always)]
fn data(head: u64, tail: u64) -> [u32; 3] {
    [(head >> 32) as u32, tail as u32, (tail >> 32) as u32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_bounds_of_one_position_are_merged() {
        let table = ExactTable::new(64, false).unwrap();
        table.put([1, 2], Bounds::proven(-4, -5, 9), 1);
        table.put([1, 2], Bounds::proven(6, 7, 3), 1);
        assert_eq!(table.get([1, 2]), Bounds { lower: -4, upper: 6, best: 9 });
        assert_eq!(table.get([2, 1]), Bounds::UNKNOWN);
    }

    #[test]
    fn threads_that_fight_over_one_line_never_read_another_positions_bounds() {
        let table = ExactTable::new(64, true).unwrap();
        let truth =
            |[a, b]: [u64; 2]| Bounds { lower: a as i8, upper: 20 + b as i8, best: (a * 4 + b) as u8 };
        let fight = |seed| {
            let (mut rng, mut hits) = (plyforge_core::Rng::new(seed), 0);
            for _ in 0..500_000 {
                let [written, read] = [(); 2].map(|()| [1 + rng.below(3) as u64, rng.below(3) as u64]);
                table.put(written, truth(written), rng.below(4) as u32);
                let found = table.get(read);
                assert!(found == Bounds::UNKNOWN || found == truth(read));
                hits += u32::from(found != Bounds::UNKNOWN);
            }
            hits
        };
        let hits = std::thread::scope(|scope| {
            let other = scope.spawn(|| fight(1));
            fight(2) + other.join().unwrap()
        });
        assert!(hits > 0);
    }
}
