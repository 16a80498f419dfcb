//! The sequential probability ratio test, which plays only until the games decide between two
//! claims about the Elo difference.
//!
//! Each claim fixes only the expected score, so it is given the likeliest distribution of pairs that
//! has that score (the generalised test).

use std::fmt;

use plyforge_core::elo::{ELO, logistic};
use plyforge_core::{Result, input_error, quoted};
use serde::Serialize;

use super::Pairs;

/// A result that has not occurred counts as this much of a pair, so that no claim is impossible.
const UNSEEN: f64 = 1e-3;

/// The two claims, and the errors that are accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// H0 says that the first player is this much stronger.
    pub elo0: f64,
    /// H1 says that it is this much stronger.
    pub elo1: f64,
    /// The logarithm of how much likelier the games are under H1.
    pub llr: f64,
    /// H0 is accepted when `llr` falls to this.
    pub lower: f64,
    /// H1 is accepted when it rises to this.
    pub upper: f64,
    /// `H0` or `H1`, once the test is decided.
    pub accepted: Option<&'static str>,
}

impl Sprt {
    /// Reads `ELO0,ELO1` or `ELO0,ELO1,ALPHA,BETA`.
    pub fn parse(text: &str) -> Result<Sprt> {
        let numbers = text.split(',').map(|number| number.trim().parse()).collect::<Result<Vec<f64>, _>>();
        let sprt = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => Some(Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }),
            Ok(&[elo0, elo1, alpha, beta]) => Some(Sprt { elo0, elo1, alpha, beta }),
            _ => None,
        };
        let is_rate = |rate: f64| 0.0 < rate && rate < 0.5;
        let is_sound = |&Sprt { elo0, elo1, alpha, beta }: &Sprt| {
            -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0 && is_rate(alpha) && is_rate(beta)
        };
        sprt.filter(is_sound).ok_or_else(|| {
            let wanted = "two rising Elo differences within 1000, and perhaps two error rates below 0.5";
            let given = quoted(text);
            input_error!("a test is {wanted}, such as 0,10 or 0,10,0.05,0.05, not {given}")
        })
    }

    pub(crate) fn test(self, pairs: &Pairs) -> Test {
        let Sprt { elo0, elo1, alpha, beta } = self;
        let llr =
            if pairs.is_empty() { 0.0 } else { log_likelihood(pairs, elo1) - log_likelihood(pairs, elo0) };
        let (lower, upper) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        let accepted = (llr >= upper).then_some("H1").or((llr <= lower).then_some("H0"));
        Test { elo0, elo1, llr, lower, upper, accepted }
    }
}

/// Whether new games have become so rare that a test, in which a repeat counts once, gives up.
pub(crate) fn only_repeats(games: u64, distinct: u64) -> bool {
    games >= 20 * distinct + 200
}

/// What [`Sprt::parse`] reads.
impl fmt::Display for Sprt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{},{},{}", self.elo0, self.elo1, self.alpha, self.beta)
    }
}

/// Up to a constant. The likeliest distribution with a given mean divides each observed share by
/// `1 + tilt * (score - mean)`, for the one tilt that gives it that mean.
fn log_likelihood(pairs: &Pairs, elo: f64) -> f64 {
    let mean = logistic(elo / ELO);
    let terms = || pairs.results().map(|(count, score)| (count.max(UNSEEN), score - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..44 {
        let tilt = (low + high) / 2.0;
        let excess: f64 = terms().map(|(count, offset)| count * offset / (1.0 + tilt * offset)).sum();
        (low, high) = if excess > 0.0 { (tilt, high) } else { (low, tilt) };
    }
    -terms().map(|(count, offset)| count * ((low + high) / 2.0 * offset).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;
    use crate::ratings::pairs::tests::random_pair;

    fn decide(sprt: Sprt, mut next: impl FnMut() -> usize) -> Option<&'static str> {
        let mut pairs = Pairs::new([0; 5]);
        (0..100_000).find_map(|_| {
            pairs.counts[next()] += 1;
            sprt.test(&pairs).accepted
        })
    }

    #[test]
    fn the_test_keeps_its_error_rates() {
        let mut rng = Rng::new(1);
        for (text, truth, wrong, rate) in
            [("0,30", 0.0, "H1", 0.05), ("0,30", 30.0, "H0", 0.05), ("-20,20,0.01,0.1", -20.0, "H1", 0.01)]
        {
            let sprt = Sprt::parse(text).unwrap();
            let errors =
                (0..4000).filter(|_| decide(sprt, || random_pair(truth, &mut rng)) == Some(wrong)).count();
            println!("{text} at {truth}: {errors} of 4000");
            assert!((0.5 * rate..1.15 * rate).contains(&(errors as f64 / 4000.0)));
        }
    }

    #[test]
    fn the_test_ends_when_every_pair_has_the_same_result() {
        let sprt = Sprt::parse("0,5").unwrap();
        assert_eq!([0, 2, 4].map(|halves| decide(sprt, || halves)), [Some("H0"), Some("H0"), Some("H1")]);
    }

    #[test]
    fn claims_and_rates_that_make_no_test_are_refused() {
        assert!(
            ["5,0", "0", "0,5,0.5,0.1", "0,nan", "0,5,0,0"].iter().all(|text| Sprt::parse(text).is_err())
        );
    }
}
