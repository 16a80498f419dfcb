//! A stable sort for lists of moves. The searches are compiled for each game, and each copy of the
//! standard library's sort is twenty times as much code as this.

use std::cmp::Ordering;

/// Sorts a short list, and keeps equal items in their order.
pub(crate) trait Ranking<T> {
    /// As `sort_by`.
    fn rank_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn rank_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.rank_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Ranking<T> for [T] {
    fn rank_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for next in 1..self.len() {
            let place = self[..next].partition_point(|item| compare(item, &self[next]).is_le());
            self[place..=next].rotate_right(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;

    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        let mut rng = Rng::new(1);
        for length in 0..60 {
            let mut ours = Vec::from_iter((0..length).map(|index| (rng.below(8), index)));
            let mut theirs = ours.clone();
            ours.rank_by_key(|item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
