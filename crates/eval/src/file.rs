//! Our safetensors files. Each says what it holds, for which game and encoding, and has a checksum.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use plyforge_core::{InputError, Result, bail, input_error, quoted};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

/// The version of the format.
const VERSION: &str = "1";
/// A file is held whole, so a larger one is refused unread.
const LARGEST_FILE: u64 = 2 << 30;

/// A tensor's numbers, row by row.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Array {
    Reals(Vec<f32>),
    Counts(Vec<u32>),
    Shorts(Vec<i16>),
    Bytes(Vec<u8>),
}

impl Array {
    /// The kind of number, and the bytes that a file holds.
    fn encoded(&self) -> (Dtype, Vec<u8>) {
        match self {
            Array::Reals(all) => (Dtype::F32, all.iter().flat_map(|it| it.to_le_bytes()).collect()),
            Array::Counts(all) => (Dtype::U32, all.iter().flat_map(|it| it.to_le_bytes()).collect()),
            Array::Shorts(all) => (Dtype::I16, all.iter().flat_map(|it| it.to_le_bytes()).collect()),
            Array::Bytes(all) => (Dtype::U8, all.clone()),
        }
    }
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    /// Its metadata, without the format, the version and the checksum.
    pub notes: BTreeMap<String, String>,
    /// Each tensor's shape and numbers, by name.
    pub tensors: BTreeMap<String, (Vec<usize>, Array)>,
}

fn damaged(why: impl std::fmt::Display) -> InputError {
    input_error!("the file is damaged: {why}")
}

/// The bytes of an ordinary file.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    match path.metadata() {
        Ok(found) if found.is_dir() => {
            Err(InputError::new("it is a folder; name one of its .safetensors files"))
        }
        Ok(found) if !found.is_file() => Err(InputError::new("it is not an ordinary file")),
        Ok(found) if found.len() > LARGEST_FILE => Err(InputError::new("it is larger than 2 GB")),
        _ => fs::read(path).map_err(|error| input_error!("cannot read it: {error}")),
    }
}

/// The game that a file is made for, and the version of what its numbers mean.
#[derive(Clone, Debug)]
pub struct Purpose {
    /// The game's spec.
    pub game: String,
    /// The version.
    pub encoding: u32,
}

impl Purpose {
    /// What such a file says of itself.
    pub fn notes(&self) -> BTreeMap<String, String> {
        [("game".to_owned(), self.game.clone()), ("encoding".to_owned(), self.encoding.to_string())].into()
    }

    /// Refuses a file that says otherwise.
    pub fn check(&self, notes: &BTreeMap<String, String>) -> Result<()> {
        for (name, ours) in self.notes().into_iter().rev() {
            let theirs = notes.get(&name).map_or("", String::as_str);
            if theirs != ours {
                let [theirs, ours] = [theirs, &ours].map(quoted);
                bail!("the file is for the {name} {theirs}, not {ours}");
            }
        }
        Ok(())
    }
}

impl Contents {
    /// The same contents, with one more tensor.
    #[must_use]
    pub fn with(mut self, name: &str, shape: &[usize], array: Array) -> Contents {
        self.tensors.insert(name.to_owned(), (shape.to_vec(), array));
        self
    }

    /// The file, marked as holding a `kind`. The same contents give the same bytes.
    pub fn write(&self, kind: &str) -> Vec<u8> {
        let marks = [
            ("format", format!("plyforge {kind}")),
            ("version", VERSION.into()),
            ("checksum", self.checksum()),
        ];
        let notes = self.notes.clone().into_iter().chain(marks.map(|(name, value)| (name.to_owned(), value)));
        let encoded = Vec::from_iter(self.tensors.values().map(|tensor| tensor.1.encoded()));
        let views = self.tensors.iter().zip(&encoded).map(|((name, (shape, _)), (dtype, bytes))| {
            (name, TensorView::new(*dtype, shape.clone(), bytes).expect("a tensor fits its shape"))
        });
        let mut file = safetensors::serialize(views, Some(notes.collect())).expect("tensors can be written");

        // The library writes the metadata in the order of a hash table.
        let header = 8..8 + SafeTensors::read_metadata(&file).expect("the file reads back").0;
        let mut fields: serde_json::Value =
            serde_json::from_slice(&file[header.clone()]).expect("the header is JSON");
        fields.sort_all_objects();
        let sorted = fields.to_string().into_bytes().into_iter().chain(std::iter::repeat(b' '));
        file[header].iter_mut().zip(sorted).for_each(|(byte, sorted)| *byte = sorted);
        file
    }

    /// Whether a file says that it holds a `kind`.
    pub fn holds(file: &[u8], kind: &str) -> bool {
        let notes = SafeTensors::read_metadata(file).ok().and_then(|(_, header)| header.metadata().clone());
        notes.is_some_and(|notes| notes.get("format") == Some(&format!("plyforge {kind}")))
    }

    /// Reads a file that has to hold a `kind`.
    pub fn read(file: &[u8], kind: &str) -> Result<Contents> {
        let broken = |_| InputError::new("the file is cut short, damaged, or not in the safetensors format");
        let (_, header) = SafeTensors::read_metadata(file).map_err(broken)?;
        let mut notes: BTreeMap<String, String> = header.metadata().clone().into_iter().flatten().collect();
        let [format, version, checksum] = ["format", "version", "checksum"].map(|name| notes.remove(name));
        if format != Some(format!("plyforge {kind}")) {
            let held = format.as_deref().and_then(|format| format.strip_prefix("plyforge "));
            let held = held.map(|held| format!(", but a {}", quoted(held))).unwrap_or_default();
            bail!("the file is not a {kind} of plyforge's{held}");
        }
        if version.as_deref() != Some(VERSION) {
            let version = quoted(&version.unwrap_or_default());
            let message = format!("the file is of format {version}, and this plyforge reads {VERSION}");
            return Err(InputError::new(message));
        }
        let mut contents = Contents { notes, tensors: BTreeMap::new() };
        for (name, view) in SafeTensors::deserialize(file).map_err(broken)?.iter() {
            let words = view.data().as_chunks().0.iter().copied();
            let array = match view.dtype() {
                Dtype::F32 => Array::Reals(words.map(f32::from_le_bytes).collect()),
                Dtype::U32 => Array::Counts(words.map(u32::from_le_bytes).collect()),
                Dtype::I16 => {
                    Array::Shorts(view.data().as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
                }
                Dtype::U8 => Array::Bytes(view.data().to_vec()),
                _ => return Err(damaged(format!("{} is of an unknown kind of number", quoted(name)))),
            };
            contents.tensors.insert(name.to_owned(), (view.shape().to_vec(), array));
        }
        if checksum != Some(contents.checksum()) {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(contents)
    }

    /// The CRC-32 of each note's name and value, and then each tensor's name and bytes, in the order of the names.
    fn checksum(&self) -> String {
        let mut crc = crc32fast::Hasher::new();
        self.notes.iter().for_each(|(name, value)| crc.update(format!("{name}{value}").as_bytes()));
        for (name, (_, array)) in &self.tensors {
            crc.update(name.as_bytes());
            crc.update(&array.encoded().1);
        }
        format!("{:08x}", crc.finalize())
    }

    /// A note, as whatever it is meant to be.
    pub fn note<T: std::str::FromStr>(&self, name: &str) -> Result<T> {
        let value = self.notes.get(name).and_then(|text| text.parse().ok());
        value.ok_or_else(|| damaged(format!("it lacks its {name}")))
    }

    /// Takes out a tensor of finite numbers, with its shape.
    pub fn reals(&mut self, name: &str) -> Result<(Vec<usize>, Vec<f32>)> {
        match self.tensors.remove(name) {
            Some((shape, Array::Reals(reals))) if reals.iter().all(|real| real.is_finite()) => {
                Ok((shape, reals))
            }
            _ => Err(damaged(format!("{name} is missing, or holds what is not a number"))),
        }
    }

    /// Takes out a tensor of whole numbers.
    pub fn counts(&mut self, name: &str) -> Result<Vec<u32>> {
        match self.tensors.remove(name) {
            Some((_, Array::Counts(counts))) => Ok(counts),
            _ => Err(damaged(format!("{name} is missing"))),
        }
    }
}
