//! Gradient descent, by burn. Both heads learn by cross-entropy.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::optim::{AdamWConfig, GradientsParams, ModuleOptimizer};
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Device, Int, Tensor, TensorData};
use plyforge_core::{InputError, Result};
use plyforge_eval::{Layer, Weights};

use plyforge_selfplay::Examples;

/// It keeps the weights of rare inputs small.
const WEIGHT_DECAY: f32 = 0.02;
/// The logit that fills up a row of legal actions.
const NEVER: f32 = -1e4;

/// The network of [`Weights`].
#[derive(Module, Debug)]
struct Perceptron {
    hidden: Vec<Linear>,
    value: Linear,
    policy: Option<Linear>,
}

impl Perceptron {
    fn last_units(&self, inputs: Tensor<2>) -> Tensor<2> {
        let first = relu(self.hidden[0].forward(inputs));
        self.hidden[1..].iter().fold(first, |before, layer| relu(before.clone() + layer.forward(before)))
    }
}

fn numbers<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec_as().expect("a tensor of floats can be read as floats")
}

/// The cross-entropies of a batch, in nats for each example that has such a target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Losses {
    pub value: f64,
    pub policy: f64,
}

/// A network that is being trained.
pub(crate) struct Learner {
    network: Perceptron,
    optimizer: ModuleOptimizer,
    device: Device,
    shape: [usize; 3],
}

/// The processor or, if this build can use one, the graphics card.
pub(crate) fn device(wants_gpu: bool) -> Result<Device> {
    match wants_gpu {
        false => Ok(Device::flex()),
        #[cfg(feature = "gpu")]
        true => Ok(Device::wgpu(Default::default())),
        #[cfg(not(feature = "gpu"))]
        true => Err(InputError::new("--gpu needs a plyforge that was built with --features gpu")),
    }
}

impl Learner {
    pub fn new(weights: &Weights, device: Device) -> Learner {
        let device = device.autodiff();
        let linear = |layer: &Layer| Linear {
            weight: Param::from_data(TensorData::new(layer.weights.clone(), layer.shape()), &device),
            bias: Some(Param::from_data(
                TensorData::new(layer.biases.clone(), [layer.biases.len()]),
                &device,
            )),
        };
        let network = Perceptron {
            hidden: weights.hidden.iter().map(linear).collect(),
            value: linear(&weights.value),
            policy: weights.policy.as_ref().map(linear),
        };
        let optimizer = AdamWConfig::new().with_epsilon(1e-8).with_weight_decay(WEIGHT_DECAY).init();
        Learner { network, optimizer, device, shape: weights.shape() }
    }

    /// Its weights as they are now, without notes.
    pub fn weights(&self) -> Weights {
        let layer = |linear: &Linear| Layer {
            weights: numbers(linear.weight.val()),
            biases: linear.bias.as_ref().map(|bias| numbers(bias.val())).unwrap_or_default(),
        };
        let Perceptron { hidden, value, policy } = &self.network;
        Weights {
            notes: Default::default(),
            hidden: hidden.iter().map(layer).collect(),
            value: layer(value),
            policy: policy.as_ref().map(layer),
        }
    }

    fn matrix(&self, numbers: Vec<f32>, rows: usize) -> Tensor<2> {
        let shape = [rows, numbers.len() / rows];
        Tensor::from_data(TensorData::new(numbers, shape), &self.device)
    }

    fn inputs(&self, batch: &[(&Examples, usize)]) -> Tensor<2> {
        let mut inputs = vec![0.0; batch.len() * self.shape[0]];
        for (row, &(examples, index)) in inputs.chunks_exact_mut(self.shape[0]).zip(batch) {
            examples.inputs.row(index).for_each(|(input, number)| row[input] = number);
        }
        self.matrix(inputs, batch.len())
    }

    /// The policy's cross-entropy over the legal actions, summed over the batch.
    fn policy_loss(&self, logits: Tensor<2>, batch: &[(&Examples, usize)]) -> Tensor<1> {
        let most =
            batch.iter().map(|&(examples, index)| examples.policies.row(index).len()).fold(1, usize::max);
        let size = batch.len() * most;
        let (mut actions, mut shares, mut filling) = (vec![0; size], vec![0.0; size], vec![NEVER; size]);
        for (first, &(examples, index)) in (0..).step_by(most).zip(batch) {
            for (at, (action, share)) in (first..).zip(examples.policies.row(index)) {
                (actions[at], shares[at], filling[at]) = (action as i32, share, 0.0);
            }
        }
        let actions =
            Tensor::<2, Int>::from_data(TensorData::new(actions, [batch.len(), most]), &self.device);
        let legal = logits.gather(1, actions) + self.matrix(filling, batch.len());
        -(log_softmax(legal, 1) * self.matrix(shares, batch.len())).sum()
    }

    /// One step of the optimiser.
    pub fn learn(&mut self, batch: &[(&Examples, usize)], rate: f64) -> Losses {
        let units = self.network.last_units(self.inputs(batch));
        let targets = batch.iter().flat_map(|&(examples, index)| &examples.values[index][..self.shape[1]]);
        let targets = self.matrix(targets.copied().collect(), batch.len());
        let value = -(log_softmax(self.network.value.forward(units.clone()), 1) * targets).sum();
        let policy = self.network.policy.as_ref().map(|head| self.policy_loss(head.forward(units), batch));

        let choices =
            batch.iter().filter(|&&(examples, index)| examples.policies.row(index).len() > 0).count();
        let mean = |sum: &Tensor<1>, count: usize| f64::from(numbers(sum.clone())[0]) / count.max(1) as f64;
        let losses = Losses {
            value: mean(&value, batch.len()),
            policy: policy.as_ref().map_or(0.0, |it| mean(it, choices)),
        };
        let total = policy.into_iter().fold(value, |value, policy| value + policy) / batch.len() as f32;
        let gradients = GradientsParams::from_grads(total.backward(), &self.network);
        self.network = self.optimizer.step(rate, self.network.clone(), gradients);
        losses
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::simd::Level;
    use plyforge_core::{Inputs, Rng};
    use plyforge_eval::{Activations, Network};

    use super::*;

    /// After some training, so that no bias is zero.
    #[test]
    fn our_inference_agrees_with_burns_on_every_vector_path() {
        let (mut rng, mut examples) = (Rng::new(1), Examples::default());
        for index in 0..20 {
            let inputs =
                Inputs((0..10).map(|it| (it * 5 + rng.below(5) as u32, rng.unit() as f32)).collect());
            let value = std::array::from_fn(|outcome| f32::from(outcome == index % 3));
            examples.push(&inputs, value, [(index % 7, 0.9), (8, 0.1)].into_iter());
        }
        let batch = Vec::from_iter((0..20).map(|index| (&examples, index)));
        for (width, depth) in [(7, 1), (64, 2), (150, 4)] {
            let mut learner =
                Learner::new(&Weights::random([50, 3, 9], width, depth, &mut rng), Device::flex());
            let losses = Vec::from_iter((0..30).map(|_| learner.learn(&batch, 0.01)));
            assert!(losses[29].value < losses[0].value && losses[29].policy < losses[0].policy);
            let (network, units) = (&learner.network, learner.network.last_units(learner.inputs(&batch)));
            let chances = numbers(log_softmax(network.value.forward(units.clone()), 1).exp());
            let logits = numbers(network.policy.as_ref().unwrap().forward(units));
            for (simd, index) in
                Level::available().into_iter().flat_map(|simd| (0..20).map(move |it| (simd, it)))
            {
                let (ours, mut activations) =
                    (Network::new(&learner.weights(), simd), Activations::default());
                examples.inputs.row(index).for_each(|(input, number)| activations.inputs.set(input, number));
                let found = ours
                    .think(&mut activations)
                    .into_iter()
                    .take(3)
                    .chain((0..9).map(|it| ours.logit(&activations, it)));
                let expected = chances[3 * index..][..3].iter().chain(&logits[9 * index..][..9]);
                assert!(
                    found
                        .zip(expected)
                        .all(|(ours, burns)| (ours - burns).abs() < 1e-4 * (1.0 + burns.abs()))
                );
            }
        }
    }
}
