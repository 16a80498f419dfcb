//! Counting different games in a fixed amount of memory.
//!
//! Only the smallest fingerprints are kept. While all fit, the count is exact; after that, how
//! closely they lie tells how many there are, to about 0.3% (the "k minimum values" method).

use std::collections::BTreeMap;

use crate::schedule::PlayerSet;

const KEPT: usize = 1 << 17;
/// New fingerprints enter the map so many at a time and in order, which misses the cache far less often.
const BATCH: usize = 1 << 14;

#[derive(Clone, Default)]
pub(crate) struct Distinct {
    fingerprints: BTreeMap<u64, PlayerSet>,
    pending: Vec<(u64, PlayerSet)>,
    /// The smallest that has been dropped.
    ceiling: Option<u64>,
}

impl Distinct {
    pub(crate) fn add(&mut self, fingerprint: u64, table: PlayerSet) {
        if self.ceiling.is_none_or(|ceiling| fingerprint < ceiling) {
            self.pending.push((fingerprint, table));
            if self.pending.len() == BATCH {
                self.flush();
            }
        }
    }

    /// Brings the counts up to date with all that has been added.
    pub(crate) fn flush(&mut self) {
        self.pending.sort_unstable();
        self.fingerprints.extend(self.pending.drain(..));
        while self.fingerprints.len() > KEPT {
            self.ceiling = self.fingerprints.pop_last().map(|(fingerprint, _)| fingerprint);
        }
    }

    /// The games that each kept fingerprint stands for.
    fn scale(&self) -> f64 {
        self.ceiling.map_or(1.0, |ceiling| u64::MAX as f64 / ceiling as f64)
    }

    /// The count, and whether it is exact.
    pub(crate) fn count(&self) -> (u64, bool) {
        ((self.fingerprints.len() as f64 * self.scale()) as u64, self.ceiling.is_none())
    }

    /// The most games that so many kept fingerprints may stand for. An estimate is raised by three
    /// standard errors, so that games are not taken for repeats by the luck of the sample.
    fn upper_bound(&self, kept: usize) -> f64 {
        let kept = kept as f64;
        if self.ceiling.is_none() { kept } else { (kept + 3.0 * kept.sqrt() + 9.0) * self.scale() }
    }

    /// The most different games that there may be.
    pub(crate) fn most(&self) -> f64 {
        self.upper_bound(self.fingerprints.len())
    }

    /// The same for each table.
    pub(crate) fn most_by_table(&self) -> impl Fn(PlayerSet) -> f64 {
        let mut kept = BTreeMap::new();
        self.fingerprints.values().for_each(|&table| *kept.entry(table).or_default() += 1);
        move |table| self.upper_bound(kept.get(&table).copied().unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::mix;

    use super::*;

    fn table(number: u64) -> PlayerSet {
        PlayerSet::of([(number % 100) as u16].into_iter())
    }

    fn distinct(numbers: impl Iterator<Item = u64>) -> Distinct {
        let mut distinct = Distinct::default();
        numbers.for_each(|number| distinct.add(mix(number), table(number)));
        distinct.flush();
        distinct
    }

    #[test]
    fn the_count_is_exact_while_it_fits_and_close_after_that_in_any_order() {
        assert_eq!(distinct((0..1_000_000).map(|number| number % 100_000)).count(), (100_000, true));
        let (estimate, is_exact) = distinct((0..1_000_000).chain(0..500_000)).count();
        assert!(!is_exact && estimate.abs_diff(1_000_000) < 10_000);
        assert_eq!(distinct((0..1_000_000).rev()).count().0, estimate);
    }

    #[test]
    fn a_table_that_repeats_stands_out_from_those_that_do_not_in_a_sample() {
        let distinct = distinct((0..1_000_000).map(|number| if number % 100 == 0 { 0 } else { number }));
        let most = distinct.most_by_table();
        assert!(most(table(0)) < 100.0 && (1..100).all(|number| most(table(number)) > 9_900.0));
    }
}
