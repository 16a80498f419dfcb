//! How often each move has cut off: anywhere (Schaeffer, "The History Heuristic and Alpha-Beta Search Enhancements in
//! Practice", 1989), and as the reply to each of the last two moves (continuation history).

use plyforge_core::Seat;

/// The moves that are told apart for each seat.
const SLOTS: usize = 384;
/// Both seats' slots, and one for a null move or no move.
const MOVES: usize = 2 * SLOTS + 1;
/// Each score stays within this size.
pub(super) const LIMIT: i32 = 1 << 14;

/// A seat's move, as the history knows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u16);

impl Slot {
    pub const NONE: Slot = Slot(MOVES as u16 - 1);

    #[inline(always)]
    pub fn new(seat: Seat, move_slot: usize) -> Slot {
        Slot((seat.index() % 2 * SLOTS + move_slot % SLOTS) as u16)
    }
}

type Scores = [i16; MOVES];

pub(super) struct History {
    anywhere: Box<Scores>,
    /// By the earlier move. It is empty if continuations do not count.
    after: Vec<Scores>,
    /// What they count for, in 256ths.
    weight: i32,
}

/// Moves a score toward its limit, and by less the nearer it is.
#[inline(always)]
fn adjust(score: &mut i16, change: i32) {
    *score += (change - i32::from(*score) * change.abs() / LIMIT) as i16;
}

impl History {
    pub fn new(continuation: f32) -> History {
        let after = vec![[0; MOVES]; if continuation > 0.0 { MOVES } else { 0 }];
        History { anywhere: Box::new([0; MOVES]), after, weight: (continuation * 256.0) as i32 }
    }

    pub fn clear(&mut self) {
        self.anywhere.fill(0);
        self.after.as_flattened_mut().fill(0);
    }

    /// The score of a move that follows the `earlier` ones.
    #[inline(always)]
    pub fn score(&self, Slot(slot): Slot, earlier: [Slot; 2]) -> i32 {
        let slot = usize::from(slot);
        let after =
            |earlier: Slot| self.after.get(usize::from(earlier.0)).map_or(0, |it| i32::from(it[slot]));
        i32::from(self.anywhere[slot]) + (after(earlier[0]) + after(earlier[1])) * self.weight / 256
    }

    /// Notes whether a move cut off in a search of this depth.
    #[inline(always)]
    pub fn learn(&mut self, Slot(slot): Slot, earlier: [Slot; 2], depth: u32, has_cut: bool) {
        let step = (depth * (16 * depth + 96)).min(2400) as i32;
        let (slot, change) = (usize::from(slot), if has_cut { step } else { -step });
        adjust(&mut self.anywhere[slot], change);
        for earlier in earlier {
            if let Some(scores) = self.after.get_mut(usize::from(earlier.0)) {
                adjust(&mut scores[slot], change);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_scores_most_after_the_moves_that_it_refuted_and_never_overflows() {
        let [reply, refuted, other] = [1, 2, 3].map(|slot| Slot::new(Seat::FIRST, slot));
        let mut history = History::new(1.0);
        (0..1000).for_each(|_| history.learn(reply, [refuted, Slot::NONE], 200, true));
        assert_eq!(history.score(reply, [refuted, other]), 2 * LIMIT);
        assert_eq!(history.score(reply, [other, other]), LIMIT);
        assert_eq!(history.score(other, [refuted, other]), 0);
    }
}
