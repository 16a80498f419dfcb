//! A side whose checkers are all home or off, and its place in the tables.

use crate::board::{CHECKERS, HOME, Side};

/// The checkers on the points from 1 to 6.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Home([u8; 6]);

/// `WAYS[points][checkers]` is the number of ways to put fewer than so many checkers on so many points.
const WAYS: [[u32; CHECKERS as usize + 2]; 7] = {
    let mut ways = [[1; CHECKERS as usize + 2]; 7];
    let mut points = 1;
    while points < 7 {
        ways[points][0] = 0;
        let mut checkers = 1;
        while checkers < CHECKERS as usize + 2 {
            ways[points][checkers] = ways[points][checkers - 1] + ways[points - 1][checkers];
            checkers += 1;
        }
        points += 1;
    }
    ways
};

impl Home {
    /// The number of homes with at most so many checkers. They have the lowest indices.
    pub const fn count(checkers: u8) -> usize {
        WAYS[6][checkers as usize + 1] as usize
    }

    #[inline]
    pub fn of(side: &Side) -> Option<Home> {
        (side.with(1) & !HOME == 0).then(|| Home([1, 2, 3, 4, 5, 6].map(|point| side[point])))
    }

    /// It grows with the checkers on or above each point, so every step leads to a lower one. The empty home is 0.
    #[inline]
    pub fn index(self) -> usize {
        let mut above = 0;
        let term = |(points, &count): (usize, &u8)| {
            above += usize::from(count);
            WAYS[points + 1][above] as usize
        };
        self.0.iter().rev().enumerate().map(term).sum()
    }

    pub fn at(mut index: usize) -> Home {
        let above = [6, 5, 4, 3, 2, 1].map(|points| {
            let checkers = WAYS[points].partition_point(|&ways| ways as usize <= index) - 1;
            index -= WAYS[points][checkers] as usize;
            checkers as u8
        });
        Home(std::array::from_fn(|point| above[point] - above.get(point + 1).unwrap_or(&0)))
    }

    /// Where one die can lead. An empty home stays as it is.
    pub fn steps(self, die: usize) -> impl Iterator<Item = Home> {
        let last = self.0.iter().rposition(|&count| count > 0);
        let step = move |from: usize| {
            let mut after = self;
            after.0[from] = after.0[from].checked_sub(1)?;
            match from.checked_sub(die) {
                Some(to) => after.0[to] += 1,
                None if from + 1 == die || Some(from) == last => {}
                None => return None,
            }
            Some(after)
        };
        (0..6).filter_map(step).chain(last.is_none().then_some(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_home_has_its_own_index_and_steps_lead_to_lower_ones() {
        assert_eq!([Home::count(6), Home::count(CHECKERS)], [924, 54_264]);
        for index in 1..Home::count(CHECKERS) {
            let home = Home::at(index);
            assert_eq!(home.index(), index);
            assert!((1..7).flat_map(|die| home.steps(die)).all(|after| after.index() < index));
        }
    }
}
