//! A match equity table: the value of each score before a game, from -1 for a lost match to 1 for a won one.

use crate::stakes::LONGEST_MATCH;

pub(super) const SIZE: usize = LONGEST_MATCH as usize + 1;

/// Scores are the points that each side still needs.
pub(crate) struct MatchTable {
    /// If a side needs one point, the game to come is the Crawford game.
    pub(super) before_crawford: Vec<[f64; SIZE]>,
    /// For the side that needs so many points against one, once the Crawford game has been played.
    pub(super) after_crawford: [f64; SIZE],
}

impl MatchTable {
    /// For the side that needs `own` points, which may be none, against one that needs some.
    #[inline]
    pub(super) fn value(&self, own: u32, other: u32, is_after_crawford: bool) -> f64 {
        match (own as usize, other as usize) {
            (0, _) => 1.0,
            (own, 1) if is_after_crawford => self.after_crawford[own],
            (1, other) if is_after_crawford => -self.after_crawford[other],
            (own, other) => self.before_crawford[own][other],
        }
    }
}
