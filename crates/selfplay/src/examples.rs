//! Positions with what a network should say about them, and the shard files that hold them. They are
//! already encoded, so nothing from here on knows a game.
#![allow(missing_docs)]

use std::collections::BTreeMap;
use std::path::Path;

use plyforge_core::{Inputs, Result, ensure, input_error, quoted};
use plyforge_eval::{Array, Contents, MAX_OUTCOMES, read_file};
use plyforge_search::net::ModelSignature;

use crate::Method;

/// No replay buffer holds more bytes than this.
pub const MOST_BYTES: usize = 2 << 30;

const KIND: &str = "shard";

/// For each example, some numbers with their indices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    ends: Vec<u32>,
    indices: Vec<u16>,
    numbers: Vec<f32>,
}

impl Rows {
    fn push(&mut self, row: impl Iterator<Item = (usize, f32)>) {
        for (index, number) in row {
            self.indices.push(index as u16);
            self.numbers.push(number);
        }
        self.ends.push(self.numbers.len() as u32);
    }

    pub fn row(&self, index: usize) -> impl ExactSizeIterator<Item = (usize, f32)> {
        let range =
            index.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[index] as usize;
        self.indices[range.clone()].iter().map(|&index| index.into()).zip(self.numbers[range].iter().copied())
    }

    fn join<'a>(parts: impl Iterator<Item = &'a Rows> + Clone) -> Rows {
        let (mut all, size) = (Rows::default(), parts.clone().map(|part| part.numbers.len()).sum());
        (all.indices, all.numbers) = (Vec::with_capacity(size), Vec::with_capacity(size));
        for part in parts {
            all.ends.extend(part.ends.iter().map(|end| end + all.numbers.len() as u32));
            all.indices.extend(&part.indices);
            all.numbers.extend(&part.numbers);
        }
        all
    }

    fn store(&self, name: &str, contents: &mut Contents) {
        let indices = self.indices.iter().map(|&index| index.into()).collect();
        for (part, size, array) in [
            ("ends", self.ends.len(), Array::Counts(self.ends.clone())),
            ("indices", self.indices.len(), Array::Counts(indices)),
            ("numbers", self.numbers.len(), Array::Reals(self.numbers.clone())),
        ] {
            contents.tensors.insert(format!("{name}.{part}"), (vec![size], array));
        }
    }

    /// Reads `count` rows whose indices are below `limit`.
    fn load(name: &str, contents: &mut Contents, count: usize, limit: usize) -> Result<Rows> {
        let (ends, indices) =
            (contents.counts(&format!("{name}.ends"))?, contents.counts(&format!("{name}.indices"))?);
        let numbers = contents.reals(&format!("{name}.numbers"))?.1;
        let fits = ends.len() == count
            && ends.is_sorted()
            && [indices.len(), numbers.len()] == [ends.last().map_or(0, |&end| end as usize); 2]
            && indices.iter().all(|&index| (index as usize) < limit);
        let rows = Rows { ends, indices: indices.into_iter().map(|index| index as u16).collect(), numbers };
        if fits { Ok(rows) } else { Err(input_error!("the file is damaged: its {name} do not fit")) }
    }
}

/// The examples from some games.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    pub games: u64,
    pub inputs: Rows,
    /// The chance of each outcome.
    pub values: Vec<[f32; MAX_OUTCOMES]>,
    /// The share of each legal action, or none for an example of the value alone.
    pub policies: Rows,
}

impl Examples {
    pub fn push(
        &mut self,
        inputs: &Inputs,
        value: [f32; MAX_OUTCOMES],
        policy: impl Iterator<Item = (usize, f32)>,
    ) {
        self.inputs.push(inputs.0.iter().map(|&(index, number)| (index as usize, number)));
        self.values.push(value);
        self.policies.push(policy);
    }

    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn bytes(&self) -> usize {
        6 * (self.inputs.numbers.len() + self.policies.numbers.len()) + (8 + 4 * MAX_OUTCOMES) * self.len()
    }

    pub fn join(parts: &[Examples]) -> Examples {
        Examples {
            games: parts.iter().map(|part| part.games).sum(),
            inputs: Rows::join(parts.iter().map(|part| &part.inputs)),
            values: parts.iter().map(|part| &part.values[..]).collect::<Vec<_>>().concat(),
            policies: Rows::join(parts.iter().map(|part| &part.policies)),
        }
    }

    fn notes(signature: &ModelSignature, method: Method) -> BTreeMap<String, String> {
        let method = ("method".to_owned(), method.name().to_owned());
        signature.purpose.notes().into_iter().chain([method]).collect()
    }

    /// A shard file.
    pub fn write(&self, signature: &ModelSignature, method: Method) -> Vec<u8> {
        let mut contents = Contents { notes: Examples::notes(signature, method), ..Contents::default() };
        contents.notes.insert("games".to_owned(), self.games.to_string());
        self.inputs.store("inputs", &mut contents);
        self.policies.store("policies", &mut contents);
        let values = (vec![self.len(), MAX_OUTCOMES], Array::Reals(self.values.as_flattened().to_vec()));
        contents.tensors.insert("values".to_owned(), values);
        contents.write(KIND)
    }

    /// Reads a shard, if it is for this game and method.
    pub fn read(path: &Path, signature: &ModelSignature, method: Method) -> Result<Examples> {
        let examples = read_file(path).and_then(|file| Examples::from_bytes(&file, signature, method));
        examples.map_err(|error| error.at(quoted(&path.to_string_lossy())))
    }

    /// The same, from its bytes.
    pub fn from_bytes(file: &[u8], signature: &ModelSignature, method: Method) -> Result<Examples> {
        let mut contents = Contents::read(file, KIND)?;
        signature.purpose.check(&contents.notes)?;
        let theirs: String = contents.note("method")?;
        let ours = method.name();
        ensure!(theirs == ours, "the file is for the method {}, not '{ours}'", quoted(&theirs));
        let values = contents.reals("values")?.1.as_chunks().0.to_vec();
        Ok(Examples {
            games: contents.note::<u32>("games")?.into(),
            inputs: Rows::load("inputs", &mut contents, values.len(), signature.inputs)?,
            policies: Rows::load("policies", &mut contents, values.len(), signature.actions)?,
            values,
        })
    }
}
