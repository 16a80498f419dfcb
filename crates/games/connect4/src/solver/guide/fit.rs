//! Fitting the guide's weights by stochastic gradient descent.

use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Rng, with_simd};

use super::features::{FEATURES, Lines, counts, threat_features};
use super::{OUTPUTS, STEPS, WIDTH};
use crate::solver::node::Node;
use crate::{Board, Standard};

/// The most examples that are kept for each number of stones.
const KEPT: usize = 2_000_000;
/// This many examples are drawn together, so that their waits for memory overlap.
const BATCH: usize = 64;
/// The shares of the rate that go to an error in the work, and to the weights of the outputs.
const WORK_RATE: f32 = 0.3;
const OUTPUT_RATE: f32 = 0.1;

/// How the search of a position turned out.
#[derive(Clone, Copy)]
pub(super) struct Example {
    pub own: u64,
    pub all: u64,
    pub threshold: i8,
    /// Whether the move that led to it cut.
    pub is_cut: bool,
    /// The logarithm of its nodes.
    pub work: f32,
}

#[repr(align(64))]
struct Row([f32; WIDTH]);

pub(super) struct Fit {
    /// The weights, laid out as the guide's are.
    rows: Vec<Row>,
    /// By the number of stones.
    examples: Vec<Vec<Example>>,
}

impl Fit {
    pub fn new(rng: &mut Rng) -> Fit {
        let row = |index| {
            let size = if index >= FEATURES { 0.3 } else { 0.06 * f32::from(counts(index)) };
            Row(std::array::from_fn(|_| size * (2.0 * rng.unit() as f32 - 1.0)))
        };
        Fit { rows: (0..FEATURES + 2 * OUTPUTS).map(row).collect(), examples: vec![Vec::new(); 43] }
    }

    /// The weights as they are stored.
    pub fn weights(&self) -> Vec<i16> {
        self.rows.iter().flat_map(|row| row.0).map(|weight| (weight * STEPS).round() as i16).collect()
    }

    pub fn add(&mut self, example: Example, rng: &mut Rng) {
        let kept = &mut self.examples[example.all.count_ones() as usize];
        if kept.len() < KEPT { kept.push(example) } else { kept[rng.below(KEPT)] = example }
    }

    /// Takes `steps`, at a learning rate that runs from the first of `rates` to the second. Gives the error of each output.
    pub fn train(&mut self, simd: Level, steps: u64, rates: (f32, f32), rng: &mut Rng) -> [f32; OUTPUTS] {
        // Nodes near the root are few, and a mistake there costs the most.
        let tickets = |stones: usize| std::iter::repeat_n(stones, self.examples[stones].len().isqrt());
        let (tickets, mut squares) = (Vec::from_iter((0..43).flat_map(tickets)), [(0.0, 0.0); OUTPUTS]);
        for step in (0..steps).step_by(BATCH) {
            let rate = rates.0 + (rates.1 - rates.0) * step as f32 / steps as f32;
            let batch: [Example; BATCH] = std::array::from_fn(|_| {
                let examples = &self.examples[tickets[rng.below(tickets.len())]];
                examples[rng.below(examples.len())]
            });
            for mut example in batch {
                if rng.below(2) == 0 {
                    (example.own, example.all) = (Standard.mirror(example.own), Standard.mirror(example.all));
                }
                let errors = with_simd!(simd, simd => simd.run(
                    #[inline(always)]
                    || self.learn(&example, rate)
                ));
                for (output, error) in errors {
                    squares[output] = (squares[output].0 + f64::from(error * error), squares[output].1 + 1.0);
                }
            }
        }
        squares.map(|(sum, count)| (sum / count).sqrt() as f32)
    }

    /// One step. Gives the two outputs that the example has targets for, with their errors before it.
    #[inline(always)]
    fn learn(&mut self, example: &Example, rate: f32) -> [(usize, f32); 2] {
        let (node, mut features, mut count) = (Node::new(Standard, example.own, example.all), [0; 170], 0);
        let mut visit = |feature| (features[count], count) = (feature, count + usize::from(counts(feature)));
        Lines::of(node.own, node.all).features(&mut visit);
        threat_features(&node, node.guarantee(Standard), example.threshold.into(), visit);
        let mut units = [0.0f32; WIDTH];
        for &feature in &features[..count] {
            units.iter_mut().zip(&self.rows[feature].0).for_each(|(unit, weight)| *unit += weight);
        }
        let units = units.map(|sum| sum.max(0.0));

        let (mut errors, mut steps) =
            ([(0, 0.0), (if example.is_cut { 1 } else { 2 }, 0.0)], [0.0f32; WIDTH]);
        for (output, error) in &mut errors {
            let (row, mut parts) =
                (&mut self.rows[FEATURES + OUTPUTS * (node.empties as usize % 2) + *output].0, [0.0; 16]);
            (0..WIDTH).for_each(|unit| parts[unit % 16] += row[unit] * units[unit]);
            let value: f32 = parts.iter().sum();
            let step = if *output == 0 {
                *error = f32::from(example.is_cut) - 1.0 / (1.0 + (-value).exp2());
                rate * *error
            } else {
                // This fits the mean of the nodes' square root. A mean of logarithms would overlook the costly few.
                *error = example.work - value;
                rate * WORK_RATE * ((error.min(6.0) / 2.0).exp2() - 1.0)
            };
            for unit in 0..WIDTH {
                steps[unit] += if units[unit] > 0.0 { step * row[unit] } else { 0.0 };
                row[unit] += OUTPUT_RATE * step * units[unit];
            }
        }
        for &feature in &features[..count] {
            self.rows[feature].0.iter_mut().zip(steps).for_each(|(weight, step)| *weight += step);
        }
        errors
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_what_tells_two_kinds_of_example_apart() {
        let mut rng = Rng::new(1);
        let mut fit = Fit::new(&mut rng);
        for (all, is_cut, work) in [(1, true, 3.0), (1 << 21, false, 9.0)] {
            fit.add(Example { own: 0, all, threshold: 0, is_cut, work }, &mut rng);
        }
        let mut study = |steps, rate| fit.train(Level::chosen().unwrap(), steps, (rate, rate), &mut rng);
        assert!(study(64, 0.0).iter().all(|&error| error > 0.3));
        study(20_000, 0.004);
        assert!(study(64, 0.0).iter().all(|&error| error < 0.05));
    }
}
