//! A level's latest positions. About one in twenty is a transposition of another in the same round or just before it.

use arrayvec::ArrayVec;

use super::level::{CAPACITY, Level, PASSED, SCORE, TARGET};

/// The positions that are kept, and the slots that lead to them.
const KEPT: usize = 4 * CAPACITY;
const SLOTS: usize = 4 * KEPT;

#[derive(Clone, Copy)]
struct Entry {
    discs: [u64; 2],
    /// The part of the tag that says what was asked.
    question: u16,
    score: u8,
}

/// A ring of entries in the order of their arrival, with a hash table of their places.
#[derive(Clone)]
pub(super) struct Recent {
    entries: [Entry; KEPT],
    places: [u16; SLOTS],
    /// Where the entries of the current round begin.
    first: usize,
    /// Each row of the current round that repeats an earlier one, with that row.
    repeats: ArrayVec<[u16; 2], CAPACITY>,
}

impl Recent {
    pub const EMPTY: Recent = Recent {
        entries: [Entry { discs: [0; 2], question: 0, score: 0 }; _],
        places: [0; _],
        first: 0,
        repeats: ArrayVec::new_const(),
    };

    /// Notes the rows of a new round, and takes the moves away from those that it knows. Returns whether there are any.
    #[inline(always)]
    pub fn recall(&mut self, level: &mut Level, length: usize) -> bool {
        let mut knows_any = false;
        for row in 0..length {
            let (discs, tag) = ([level.own[row], level.other[row]], level.tags[row]);
            let question = (tag >> TARGET) as u16 | ((tag & PASSED) >> 48) as u16;
            let hash =
                discs[0].wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ discs[1].wrapping_mul(0xd1b5_4a32_d192_ed03);
            let place = (self.first + row) % KEPT;
            let earlier = usize::from(std::mem::replace(
                &mut self.places[(hash >> (64 - SLOTS.ilog2())) as usize],
                place as u16,
            )) % KEPT;
            let found = &self.entries[earlier];
            if found.discs[0] == discs[0] && found.discs[1] == discs[1] && found.question == question {
                (level.moves[row], level.scores[row], knows_any) = (0, u64::from(found.score) << SCORE, true);
                // An entry of this round has no score yet.
                let earlier_row = earlier.wrapping_sub(self.first) % KEPT;
                if earlier_row < row {
                    self.repeats.push([row as u16, earlier_row as u16]);
                }
            }
            (self.entries[place].discs, self.entries[place].question) = (discs, question);
        }
        knows_any
    }

    /// Once the round is over: scores the rows that repeat others, and keeps all the scores.
    #[inline(always)]
    pub fn remember(&mut self, level: &mut Level, length: usize) {
        for [row, earlier] in self.repeats.drain(..) {
            level.scores[row.into()] = level.scores[earlier.into()];
        }
        for row in 0..length {
            self.entries[(self.first + row) % KEPT].score = (level.scores[row] >> SCORE) as u8;
        }
        self.first = (self.first + length) % KEPT;
    }
}
