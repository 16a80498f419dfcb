//! Two players' results by pairs of games: one opening, played from both sides. An opening that
//! favours a side favours each player once, so pairs scatter less than their games do.

use plyforge_core::elo::{ELO, Z};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pairs {
    /// The number of pairs in which the first player scored 0, ½, 1, 1½ and 2.
    pub counts: [u64; 5],
    /// What each counts for, which is less than 1 if games repeat.
    pub weight: f64,
}

/// Those results as shares of a pair's points.
const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How much stronger the first of two players is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// In Elo points.
    pub difference: f64,
    /// The low end of its 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// The number of pairs in which it scored 0, ½, 1, 1½ and 2.
    pub pairs: [u64; 5],
}

impl Pairs {
    pub(crate) fn new(counts: [u64; 5]) -> Pairs {
        Pairs { counts, weight: 1.0 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.counts == [0; 5]
    }

    /// For each result: the pairs that it counts for, and its share of a pair's points.
    pub(super) fn results(&self) -> impl Iterator<Item = (f64, f64)> {
        self.counts.iter().map(|&count| self.weight * count as f64).zip(SCORES)
    }

    /// The difference, if there is a pair.
    pub(crate) fn difference(&self) -> Option<Difference> {
        let sum =
            |term: &dyn Fn(f64) -> f64| self.results().map(|(count, score)| count * term(score)).sum::<f64>();
        let (count, points) = (sum(&|_| 1.0), sum(&|score| score));
        // Half a pair at each extreme leaves room for results that have not occurred yet.
        let (padded, mean) = (count + 1.0, (points + 0.5) / (count + 1.0));
        let squares = sum(&|score| (score - mean).powi(2)) + (mean.powi(2) + (1.0 - mean).powi(2)) / 2.0;
        let reach = ELO * Z * (squares / (padded * count)).sqrt() / (mean * (1.0 - mean));
        let elo = |score: f64| ELO * (score / (1.0 - score)).ln();
        let difference = elo(if 0.0 < points && points < count { points / count } else { mean });
        let (low, high) = (elo(mean) - reach, elo(mean) + reach);
        (count > 0.0).then_some(Difference { difference, low, high, pairs: self.counts })
    }
}

#[cfg(test)]
pub(super) mod tests {
    use plyforge_core::Rng;

    use super::*;
    use plyforge_core::elo::logistic;

    /// The half-points of a pair with this expected score, whose opening favours a side.
    pub fn random_pair(elo: f64, rng: &mut Rng) -> usize {
        let bias = 0.25 * rng.unit();
        let mut game = |score: f64| {
            let luck = rng.unit();
            usize::from(luck < score - 0.1) + usize::from(luck < score + 0.1)
        };
        game(logistic(elo / ELO) + bias) + game(logistic(elo / ELO) - bias)
    }

    #[test]
    fn the_interval_covers_the_truth_about_95_times_in_100() {
        let mut rng = Rng::new(1);
        for (elo, count) in [(0.0, 50), (80.0, 50), (20.0, 500)] {
            let covers = |_: &u32| {
                let mut pairs = Pairs::new([0; 5]);
                (0..count).for_each(|_| pairs.counts[random_pair(elo, &mut rng)] += 1);
                pairs.difference().is_some_and(|found| (found.low..=found.high).contains(&elo))
            };
            let covered = (0..4000).filter(covers).count();
            println!("{elo} Elo, {count} pairs: {covered} of 4000");
            assert!((3740..3880).contains(&covered));
        }
    }

    #[test]
    fn pairs_that_are_all_split_or_all_won_give_a_finite_interval() {
        let (split, won) = (
            Pairs::new([0, 0, 50, 0, 0]).difference().unwrap(),
            Pairs::new([0, 0, 0, 0, 50]).difference().unwrap(),
        );
        assert!(split.difference == 0.0 && split.low < -10.0 && split.high > 10.0);
        assert!(
            0.0 < won.low && won.low < won.difference && won.difference < won.high && won.high.is_finite()
        );
        assert_eq!(Pairs::new([0; 5]).difference(), None);
    }
}
