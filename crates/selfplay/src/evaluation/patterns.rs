//! Fitting pattern tables by stochastic gradient descent, one position at a time.
//!
//! Most features are rare, and two things make the most of them. A feature's steps shrink as it is
//! seen more often, and what is learned at one phase carries over in part to the others.

use std::collections::BTreeMap;

use plyforge_core::{Inputs, Result};
use plyforge_eval::{MAX_KNOTS, Tables};
use plyforge_search::SharedEvaluation;
use plyforge_search::patterns::{Layout, Patterns, layout, purpose, read};

use super::model::Model;

/// The share of a step that reaches a knot falls by `e` over this much of the game.
const CARRY: f32 = 0.4;
/// A feature's rate is the run's times `1 + BOOST / sqrt(NEW + times seen)`.
const BOOST: f32 = 300.0;
const NEW: f32 = 100.0;
/// With few games to go by, the rare features would learn each of them by heart and drown the common ones.
/// So at first every feature counts as seen this much more often, which wears off over so many steps.
const CAUTION: f32 = 30_000.0;
const CAUTIOUS_STEPS: u64 = 600_000;

type Row = [f32; MAX_KNOTS];

struct Fit {
    layout: Layout,
    /// For each feature, in points.
    weights: Vec<Row>,
    seen: Vec<f32>,
    steps: u64,
    /// How much of a step at one knot goes to each.
    carried: [Row; MAX_KNOTS],
}

impl Fit {
    /// Goes on from tables that were fitted to this many `examples`.
    fn new(layout: Layout, tables: &Tables, examples: u64) -> Fit {
        let row = |row: &[i16]| {
            std::array::from_fn(|knot| row.get(knot).map_or(0.0, |&it| f32::from(it) / layout.resolution))
        };
        let share =
            |from: usize, to: usize| (-(from.abs_diff(to) as f32) / (layout.knots - 1) as f32 / CARRY).exp();
        Fit {
            layout,
            weights: tables.weights.chunks(layout.knots).map(row).collect(),
            seen: vec![NEW + 10.0 * examples as f32 / layout.features as f32; layout.features],
            steps: 10 * examples,
            carried: std::array::from_fn(|from| std::array::from_fn(|to| share(from, to))),
        }
    }

    /// The weights as they are stored, without notes or spreads.
    fn tables(&self) -> Tables {
        let (Layout { knots, resolution, .. }, mut weights) = (self.layout, Vec::new());
        for row in &self.weights {
            weights.extend(
                row[..knots].iter().map(|weight| (weight * resolution + 0.5f32.copysign(*weight)) as i16),
            );
        }
        Tables { weights, ..Tables::empty(0, knots) }
    }

    /// How far the target is above what the weights make of a position.
    fn error(&self, features: &Inputs, phase: f32, target: f32) -> f32 {
        let mut sums: Row = Default::default();
        for &(feature, count) in &features.0 {
            sums.iter_mut()
                .zip(self.weights[feature as usize])
                .for_each(|(sum, weight)| *sum += count * weight);
        }
        let value: f32 =
            sums.iter().zip(Tables::blend(self.layout.knots, phase)).map(|(sum, share)| sum * share).sum();
        target - if self.layout.unit.is_none() { value } else { value.tanh() }
    }

    /// One step down the squared error or, for a payoff, the cross-entropy. Gives the error before it.
    fn learn(&mut self, features: &Inputs, phase: f32, target: f32, rate: f32) -> f32 {
        let (error, mut step): (f32, Row) = (self.error(features, phase, target), Default::default());
        for (share, carried) in Tables::blend(self.layout.knots, phase).into_iter().zip(self.carried) {
            step.iter_mut().zip(carried).for_each(|(step, carried)| *step += rate * error * share * carried);
        }
        self.steps += 1;
        let caution =
            CAUTION * (CAUTIOUS_STEPS.saturating_sub(self.steps) as f32 / CAUTIOUS_STEPS as f32).powi(2);
        for &(feature, count) in &features.0 {
            let (seen, row) = (&mut self.seen[feature as usize], &mut self.weights[feature as usize]);
            *seen += 1.0;
            let size = count * (1.0 + BOOST / (*seen + caution).sqrt());
            row.iter_mut().zip(step).for_each(|(weight, step)| *weight += size * step);
        }
        error
    }
}

/// A game's pattern tables.
pub(super) struct PatternModel<G> {
    game: G,
    fit: Fit,
    features: Inputs,
}

impl<G: Patterns> PatternModel<G> {
    /// Tables whose weights are all zero.
    pub fn new(game: &G) -> Result<Self> {
        let layout = layout(game)?;
        let fit = Fit::new(layout, &Tables::empty(layout.features, layout.knots), 0);
        Ok(PatternModel { game: game.clone(), fit, features: Inputs::default() })
    }

    /// Finds the state's features, and gives its phase.
    fn look_at(&mut self, state: &G::State) -> f32 {
        self.features.0.clear();
        self.game.features(state, &mut self.features)
    }
}

impl<G: Patterns> Model<G> for PatternModel<G> {
    fn unit(&self) -> Option<f64> {
        self.fit.layout.unit
    }

    fn adopt(&mut self, file: &[u8]) -> Result<()> {
        self.fit = Fit::new(self.fit.layout, &read(&self.game, file)?, 0);
        Ok(())
    }

    fn start(&mut self, examples: u64) {
        self.fit = Fit::new(self.fit.layout, &self.fit.tables(), examples);
    }

    fn error(&mut self, state: &G::State, label: f32) -> f32 {
        let phase = self.look_at(state);
        self.fit.error(&self.features, phase, label)
    }

    fn learn(&mut self, state: &G::State, label: f32, rate: f32) -> f32 {
        let phase = self.look_at(state);
        self.fit.learn(&self.features, phase, label, rate)
    }

    fn evaluation(&self) -> Result<SharedEvaluation<G>> {
        Ok(self.game.learned(self.fit.tables()))
    }

    fn file(&self, mut notes: BTreeMap<String, String>, states: &[G::State]) -> Result<Vec<u8>> {
        notes.extend(purpose(&self.game)?.notes());
        let spreads = self.game.learned(self.fit.tables()).measure_spreads(&self.game, states)?;
        Ok(Tables { notes, spreads, ..self.fit.tables() }.write())
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;

    #[test]
    fn it_finds_weights_that_change_with_the_phase() {
        let layout = Layout { version: 1, features: 2, knots: 3, resolution: 10.0, unit: None };
        let (mut fit, mut rng) = (Fit::new(layout, &Tables::empty(2, 3), 0), Rng::new(1));
        for _ in 0..50_000 {
            let (phase, count) = (rng.unit() as f32, rng.below(3) as f32 - 1.0);
            fit.learn(&Inputs(vec![(0, 1.0), (1, count)]), phase, 8.0 * phase - 3.0 * count, 0.002);
        }
        assert_eq!(fit.tables().weights, [0, 40, 80, -30, -30, -30]);
    }
}
