//! Counting different games in a fixed amount of memory.
//!
//! Only the smallest fingerprints are kept. While all fit, the count is exact; after that, how
//! closely they lie tells how many there are, to about 0.3% (the "k minimum values" method).

const KEPT: usize = 1 << 17;

#[derive(Clone, Default)]
pub(crate) struct Distinct {
    prints: Vec<u64>,
    /// The largest that is kept, once some have been dropped.
    ceiling: Option<u64>,
}

impl Distinct {
    pub(crate) fn add(&mut self, print: u64) {
        if self.ceiling.is_none_or(|ceiling| print < ceiling) {
            self.prints.push(print);
            if self.prints.len() == KEPT + KEPT / 4 {
                self.settle();
            }
        }
    }

    fn settle(&mut self) {
        self.prints.sort_unstable();
        self.prints.dedup();
        if self.prints.len() > KEPT {
            self.prints.truncate(KEPT);
            self.ceiling = self.prints.last().copied();
        }
    }

    /// The count, and whether it is exact.
    pub(crate) fn count(&mut self) -> (u64, bool) {
        self.settle();
        let estimate = |ceiling: u64| ((KEPT - 1) as f64 * (u64::MAX as f64 / ceiling as f64)) as u64;
        (self.ceiling.map_or(self.prints.len() as u64, estimate), self.ceiling.is_none())
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::mix;

    use super::*;

    fn count(numbers: impl Iterator<Item = u64>) -> (u64, bool) {
        let mut distinct = Distinct::default();
        numbers.for_each(|number| distinct.add(mix(number)));
        distinct.count()
    }

    #[test]
    fn the_count_is_exact_while_it_fits_and_close_after_that_in_any_order() {
        assert_eq!(count((0..1_000_000).map(|number| number % 100_000)), (100_000, true));
        let (estimate, is_exact) = count((0..1_000_000).chain(0..500_000));
        assert!(!is_exact && estimate.abs_diff(1_000_000) < 10_000);
        assert_eq!(count((0..1_000_000).rev()).0, estimate);
    }
}
