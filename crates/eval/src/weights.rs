//! A network's numbers, as they are trained and stored.

use std::collections::BTreeMap;

use plyforge_core::{InputError, Result, Rng};

use crate::{Array, Contents};

const KIND: &str = "network";
/// A game ends in no more ways than this.
pub const MAX_OUTCOMES: usize = 8;

/// Each output is its bias plus a weighted sum of the inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A row for each input.
    pub weights: Vec<f32>,
    /// One for each output.
    pub biases: Vec<f32>,
}

impl Layer {
    /// Weights drawn evenly from `-size` to `size`.
    fn random(inputs: usize, outputs: usize, size: f32, rng: &mut Rng) -> Layer {
        let weights = (0..inputs * outputs).map(|_| size * (2.0 * rng.unit() as f32 - 1.0)).collect();
        Layer { weights, biases: vec![0.0; outputs] }
    }

    /// The numbers of its inputs and its outputs.
    pub fn shape(&self) -> [usize; 2] {
        [self.weights.len() / self.biases.len(), self.biases.len()]
    }
}

/// A perceptron with two heads. The first hidden layer is `relu(layer(inputs))` and each later one
/// `relu(before + layer(before))`.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// What it is for, and how it was made.
    pub notes: BTreeMap<String, String>,
    /// At least one, all of the same width.
    pub hidden: Vec<Layer>,
    /// A logit for each way in which the game can end.
    pub value: Layer,
    /// A logit for each action, if it has learned to choose among them.
    pub policy: Option<Layer>,
}

impl Weights {
    /// An untrained network of `depth` hidden layers. With no actions it has no policy.
    pub fn random(
        [inputs, outcomes, actions]: [usize; 3],
        width: usize,
        depth: usize,
        rng: &mut Rng,
    ) -> Weights {
        let even = (width as f32).sqrt().recip();
        let hidden = (0..depth).map(|index| match index {
            0 => Layer::random(inputs, width, 0.15, rng),
            _ => Layer::random(width, width, even, rng),
        });
        Weights {
            notes: BTreeMap::new(),
            hidden: hidden.collect(),
            value: Layer::random(width, outcomes, 0.1 * even, rng),
            policy: (actions > 0).then(|| Layer::random(width, actions, 0.1 * even, rng)),
        }
    }

    /// The numbers of its inputs, outcomes and actions.
    pub fn shape(&self) -> [usize; 3] {
        let actions = self.policy.as_ref().map_or(0, |it| it.biases.len());
        [self.hidden[0].shape()[0], self.value.biases.len(), actions]
    }

    /// Its file.
    pub fn write(&self) -> Vec<u8> {
        let hidden = self.hidden.iter().enumerate().map(|(index, layer)| (format!("hidden.{index}"), layer));
        let policy = self.policy.iter().map(|layer| ("policy".to_owned(), layer));
        let mut contents = Contents { notes: self.notes.clone(), ..Contents::default() };
        for (name, layer) in hidden.chain([("value".to_owned(), &self.value)]).chain(policy) {
            contents = contents
                .with(&format!("{name}.weight"), &layer.shape(), Array::Reals(layer.weights.clone()))
                .with(&format!("{name}.bias"), &[layer.biases.len()], Array::Reals(layer.biases.clone()));
        }
        contents.write(KIND)
    }

    /// Reads such a file.
    pub fn read(file: &[u8]) -> Result<Weights> {
        let mut contents = Contents::read(file, KIND)?;
        let has = |name: &str| contents.tensors.contains_key(&format!("{name}.weight"));
        let depth = 1 + (1..).take_while(|index| has(&format!("hidden.{index}"))).count();
        let has_policy = has("policy");
        let misfit = || InputError::new("the file is damaged: its layers do not fit together");
        let mut layer = |name: &str| {
            let (shape, weights) = contents.reals(&format!("{name}.weight"))?;
            let layer = Layer { weights, biases: contents.reals(&format!("{name}.bias"))?.1 };
            let fits = !layer.weights.is_empty() && !layer.biases.is_empty() && shape == layer.shape();
            if fits { Ok(layer) } else { Err(misfit()) }
        };
        let hidden =
            (0..depth).map(|index| layer(&format!("hidden.{index}"))).collect::<Result<Vec<_>, _>>()?;
        let (value, policy) = (layer("value")?, has_policy.then(|| layer("policy")).transpose()?);
        let width = hidden[0].biases.len();
        let fits = hidden[1..].iter().all(|layer| layer.shape() == [width; 2])
            && policy.iter().chain([&value]).all(|head| head.shape()[0] == width)
            && value.biases.len() <= MAX_OUTCOMES;
        if fits { Ok(Weights { notes: contents.notes, hidden, value, policy }) } else { Err(misfit()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights() -> Weights {
        let notes = ["a", "b", "c", "d"].map(|name| (name.to_owned(), "é\"".to_owned())).into();
        Weights { notes, ..Weights::random([5, 3, 4], 6, 2, &mut Rng::new(1)) }
    }

    #[test]
    fn a_file_reads_back_and_is_the_same_each_time() {
        assert_eq!(Weights::read(&weights().write()), Ok(weights()));
        assert!((0..10).all(|_| weights().write() == weights().write()));
    }

    #[test]
    fn no_cut_or_changed_byte_goes_unnoticed() {
        let file = weights().write();
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 4;
            assert!(Weights::read(&changed).is_err() && Weights::read(&file[..at]).is_err(), "byte {at}");
        }
    }

    #[test]
    fn a_later_format_is_refused_as_such() {
        let mut file = weights().write();
        let at = file.windows(11).position(|bytes| bytes == br#""version":""#).unwrap();
        file[at + 11] = b'2';
        assert!(Weights::read(&file).unwrap_err().to_string().contains("of format '2'"));
    }
}
