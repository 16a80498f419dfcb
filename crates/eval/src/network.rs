//! Inference, one position at a time.
//!
//! Most inputs are zero, and so are most hidden units after their `relu`. A layer therefore adds up
//! only the rows of those that are not, a block of outputs at a time in vector registers. Products
//! and sums are never fused, so every vector path gives the same bits.

use plyforge_core::simd::{Level, Simd};
use plyforge_core::{Inputs, with_simd};

use crate::{Layer, MAX_OUTCOMES, Weights};

/// The outputs that are added up together.
const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Block<const N: usize>([f32; N]);

/// Numbers in blocks, with zeros to fill the last.
fn blocks<const N: usize>(numbers: &[f32]) -> impl Iterator<Item = Block<N>> {
    numbers
        .chunks(N)
        .map(|chunk| Block(std::array::from_fn(|index| chunk.get(index).copied().unwrap_or(0.0))))
}

/// `N` of a layer's outputs.
#[derive(Debug)]
struct Strip<const N: usize> {
    biases: Block<N>,
    rows: Vec<Block<N>>,
}

impl<const N: usize> Strip<N> {
    fn all(layer: &Layer) -> Vec<Strip<N>> {
        let strip = |(index, biases)| {
            let rows =
                layer.weights.chunks(layer.biases.len()).flat_map(|row| blocks(&row[index * N..]).next());
            Strip { biases, rows: rows.collect() }
        };
        blocks(&layer.biases).enumerate().map(strip).collect()
    }

    #[inline(always)]
    fn outputs(&self, inputs: &[(u32, f32)]) -> [f32; N] {
        let mut sums = self.biases.0;
        for &(index, value) in inputs {
            for (sum, weight) in sums.iter_mut().zip(&self.rows[index as usize].0) {
                *sum += value * weight;
            }
        }
        sums
    }
}

/// A network, laid out for speed.
#[derive(Debug)]
pub struct Network {
    hidden: Vec<Vec<Strip<BLOCK>>>,
    value: Strip<MAX_OUTCOMES>,
    outcomes: usize,
    /// For each action, its weights and its bias.
    policy: Vec<(Vec<Block<BLOCK>>, f32)>,
    simd: Level,
}

/// A network's last hidden layer for one position, and room to work it out in.
#[derive(Clone, Debug, Default)]
pub struct Activations {
    /// Fill these in first.
    pub inputs: Inputs,
    units: Vec<Block<BLOCK>>,
    /// The units that are above zero, and then leftovers.
    active: Vec<(u32, f32)>,
}

impl Network {
    /// The network with these weights, on this vector path.
    pub fn new(weights: &Weights, simd: Level) -> Network {
        let action = |head: &Layer, index: usize| {
            let column: Vec<f32> =
                head.weights.iter().copied().skip(index).step_by(head.biases.len()).collect();
            (blocks(&column).collect(), head.biases[index])
        };
        let actions =
            weights.policy.iter().flat_map(|head| (0..head.biases.len()).map(move |it| action(head, it)));
        Network {
            hidden: weights.hidden.iter().map(Strip::all).collect(),
            value: Strip::all(&weights.value).swap_remove(0),
            outcomes: weights.value.biases.len(),
            policy: actions.collect(),
            simd,
        }
    }

    /// The number of actions that it has logits for: 0 without a policy.
    pub fn actions(&self) -> usize {
        self.policy.len()
    }

    /// The probability of each outcome, for the inputs in `activations`.
    pub fn think(&self, activations: &mut Activations) -> [f32; MAX_OUTCOMES] {
        activations.units.resize(self.hidden[0].len(), Block([0.0; BLOCK]));
        activations.active.resize(activations.units.len() * BLOCK, (0, 0.0));
        let mut chances = with_simd!(self.simd, simd => simd.run(
            #[inline(always)]
            || self.forward(activations)
        ));
        chances[self.outcomes..].fill(0.0);
        Network::softmax(&mut chances[..self.outcomes]);
        chances
    }

    #[inline(always)]
    fn forward(&self, Activations { inputs, units, active }: &mut Activations) -> [f32; MAX_OUTCOMES] {
        let mut count = 0;
        units.fill(Block([0.0; BLOCK]));
        for (depth, layer) in self.hidden.iter().enumerate() {
            let before = if depth == 0 { &inputs.0[..] } else { &active[..count] };
            for (strip, block) in layer.iter().zip(units.iter_mut()) {
                for (unit, sum) in block.0.iter_mut().zip(strip.outputs(before)) {
                    *unit = if *unit + sum > 0.0 { *unit + sum } else { 0.0 };
                }
            }
            count = 0;
            for (first, block) in (0..).step_by(BLOCK).zip(units.iter()) {
                let mut above = 0u64;
                for (index, &unit) in block.0.iter().enumerate() {
                    above |= u64::from(unit > 0.0) << index;
                }
                while above != 0 {
                    let index = above.trailing_zeros();
                    active[count] = (first + index, block.0[index as usize % BLOCK]);
                    (count, above) = (count + 1, above & (above - 1));
                }
            }
        }
        self.value.outputs(&active[..count])
    }

    /// An action's logit, for the position that was last evaluated.
    pub fn logit(&self, activations: &Activations, action: usize) -> f32 {
        let (weights, bias) = &self.policy[action];
        let mut lanes = [0.0; 16];
        for (weights, units) in weights.iter().zip(&activations.units) {
            for (weights, units) in weights.0.as_chunks::<16>().0.iter().zip(units.0.as_chunks::<16>().0) {
                lanes = std::array::from_fn(|lane| lanes[lane] + weights[lane] * units[lane]);
            }
        }
        bias + lanes.iter().sum::<f32>()
    }

    /// Turns logits into shares that add up to 1. Numbers that have overflowed count as equal.
    pub fn softmax(numbers: &mut [f32]) {
        let most = numbers.iter().copied().fold(f32::MIN, f32::max);
        numbers.iter_mut().for_each(|number| *number = (*number - most).clamp(-60.0, 0.0).exp());
        let total: f32 = numbers.iter().sum();
        let even = 1.0 / numbers.len() as f32;
        numbers.iter_mut().for_each(|number| *number = if total.is_nan() { even } else { *number / total });
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Rng;

    use super::*;

    #[test]
    fn every_vector_path_gives_the_same_bits() {
        let weights = Weights::random([40, 3, 5], 150, 3, &mut Rng::new(1));
        let answer = |simd| {
            let (network, mut activations) = (Network::new(&weights, simd), Activations::default());
            activations.inputs = Inputs(vec![(0, 1.0), (17, 0.3), (39, 2.0)]);
            (network.think(&mut activations), network.logit(&activations, 4))
        };
        let answers = Vec::from_iter(Level::available().into_iter().map(answer));
        assert!(answers.iter().all(|it| *it == answers[0]) && answers[0].0[0] != answers[0].0[1]);
    }
}
