//! How far a run has come.
//!
//! Several pairs of games are open at once, so that threads need not wait for each other. Their steps are taken in
//! order, and each step opens the next pair. A pair is thus always played around the values of a fixed number of
//! steps earlier, and neither threads nor interruptions change the result.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::spsa::Spsa;

/// The pairs that are open at once: so few of the run's that the values hardly move meanwhile.
fn open_pairs(spsa: &Spsa) -> u64 {
    (spsa.iterations / 100).clamp(8, 128)
}

/// A pair of games whose step has not been taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct OpenPair {
    /// The values when it was opened.
    centre: Vec<f64>,
    /// For each game that is finished, the first candidate's result: 1, 0 or -1.
    results: [Option<i8>; 2],
}

/// Games count from 0, and games `2k` and `2k + 1` are the pair of iteration `k`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    pub values: Vec<f64>,
    /// The steps that have been taken.
    steps: u64,
    open: VecDeque<OpenPair>,
    /// The pairs that one candidate won.
    pub decisive_pairs: u64,
    pub forfeits: u64,
    pub adjudicated: u64,
    pub seconds: f64,
}

impl Progress {
    pub(super) fn new(spsa: &Spsa) -> Progress {
        let values = spsa.parameters.iter().map(|parameter| parameter.start).collect();
        let mut progress = Progress { values, ..Progress::default() };
        (0..open_pairs(spsa)).for_each(|_| progress.open_next(spsa));
        progress
    }

    fn open_next(&mut self, spsa: &Spsa) {
        if self.steps + (self.open.len() as u64) < spsa.iterations {
            self.open.push_back(OpenPair { centre: self.values.clone(), results: [None; 2] });
        }
    }

    /// Whether a run with this plan can have come here.
    pub(super) fn fits(&self, spsa: &Spsa) -> bool {
        let are_values = |values: &[f64]| {
            values.len() == spsa.parameters.len()
                && spsa
                    .parameters
                    .iter()
                    .zip(values)
                    .all(|(parameter, &value)| parameter.clamp(value) == value)
        };
        let is_pair = |pair: &OpenPair| {
            are_values(&pair.centre) && pair.results.iter().flatten().all(|result| (-1..=1).contains(result))
        };
        let open = spsa.iterations.checked_sub(self.steps).map(|left| left.min(open_pairs(spsa)));
        open == Some(self.open.len() as u64)
            && are_values(&self.values)
            && self.open.iter().all(is_pair)
            && self.open.front().is_none_or(|pair| pair.results.contains(&None))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.open.is_empty()
    }

    /// The games that are finished.
    pub(super) fn games(&self) -> u64 {
        2 * self.steps + self.open.iter().flat_map(|pair| pair.results).flatten().count() as u64
    }

    /// The games of the open pairs.
    pub(super) fn open_games(&self) -> Range<u64> {
        2 * self.steps..2 * (self.steps + self.open.len() as u64)
    }

    /// The two candidates of an open game, unless it is finished.
    pub(super) fn candidates(&self, spsa: &Spsa, game: u64) -> Option<[Vec<f64>; 2]> {
        let pair = &self.open[(game / 2 - self.steps) as usize];
        pair.results[(game % 2) as usize].is_none().then(|| spsa.candidates(game / 2, &pair.centre))
    }

    /// Takes the first candidate's result in an open game, and every step that this allows.
    pub(super) fn record(&mut self, spsa: &Spsa, game: u64, result: i8) {
        self.open[(game / 2 - self.steps) as usize].results[(game % 2) as usize] = Some(result);
        while let Some(&OpenPair { results: [Some(first), Some(second)], .. }) = self.open.front() {
            spsa.update(self.steps, f64::from(first + second), &mut self.values);
            self.decisive_pairs += u64::from(first + second != 0);
            self.steps += 1;
            self.open.pop_front();
            self.open_next(spsa);
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;
    use crate::tune::parameter::Parameter;

    /// A player loses 100 Elo for each parameter that is half its range from the optimum.
    fn elo(parameters: &[Parameter], values: &[f64], optimum: &[f64]) -> f64 {
        let error =
            |index: usize| (values[index] - optimum[index]) / (parameters[index].max - parameters[index].min);
        (0..values.len()).map(|index| -400.0 * error(index).powi(2)).sum()
    }

    /// Tunes by games of chance that the stronger candidate wins more often. `pick` chooses the game that ends next.
    fn tuned(spsa: &Spsa, optimum: &[f64], mut pick: impl FnMut(usize) -> usize) -> Progress {
        let mut progress = Progress::new(spsa);
        let (mut waiting, mut next) = (Vec::new(), 0);
        while !progress.is_finished() {
            waiting.extend(next..progress.open_games().end);
            next = progress.open_games().end;
            let game = waiting.remove(pick(waiting.len()));
            let candidates = progress.candidates(spsa, game).unwrap();
            let [first, second] = candidates.map(|values| elo(spsa.parameters, &values, optimum));
            let wins =
                Rng::stream(spsa.seed, game).unit() < 1.0 / (1.0 + 10f64.powf((second - first) / 400.0));
            progress.record(spsa, game, if wins { 1 } else { -1 });
            assert!(progress.fits(spsa));
        }
        progress
    }

    fn parameters() -> [Parameter; 4] {
        ["c=3.5:0..4", "margin=20:0..400", "depth=2:1..9", "beyond=0.0:-1..1"]
            .map(|it| Parameter::parse(it).unwrap())
    }

    #[test]
    fn noisy_games_lead_to_the_optimum_or_to_the_end_of_the_range_that_is_nearest_to_it() {
        let (parameters, iterations) = (&parameters(), 10_000);
        for seed in 0..3 {
            let spsa = Spsa { parameters, iterations, rate: Spsa::usual_rate(iterations), seed };
            let found = tuned(&spsa, &[1.0, 300.0, 6.0, -3.0], |_| 0).values;
            // The start is 430 Elo weaker.
            assert!(elo(parameters, &found, &[1.0, 300.0, 6.0, -1.0]) > -10.0, "{found:?}");
        }
    }

    #[test]
    fn the_order_in_which_games_end_does_not_change_the_result() {
        let (spsa, mut rng) =
            (Spsa { parameters: &parameters(), iterations: 300, rate: 0.05, seed: 1 }, Rng::new(2));
        let in_order = tuned(&spsa, &[1.0, 300.0, 6.0, 0.0], |_| 0);
        assert_eq!(in_order.games(), 600);
        assert_eq!(tuned(&spsa, &[1.0, 300.0, 6.0, 0.0], |waiting| rng.below(waiting)), in_order);
    }
}
