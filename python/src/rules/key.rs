//! Hashing a state for the transposition tables.
//!
//! Python's own `hash` would not do. It gives -1 and -2 one hash, so a search would take a king for a man. It also
//! differs from process to process, which would keep a seed from repeating a game, and a list has none.

use plyforge_core::mix;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};

use crate::finalization::call_or_park;

/// No state is nested deeper, unless it holds itself.
const DEEPEST: u32 = 100;

/// What a value's words begin with, so that different kinds of value have different words.
#[derive(Clone, Copy)]
enum Tag {
    Nothing = 1,
    Number,
    Text,
    Sequence,
}

struct KeyHasher(u64);

/// The key of plain data.
pub fn key_of(value: &Bound<PyAny>) -> PyResult<u64> {
    let mut hasher = KeyHasher(0);
    hasher.add(value, 0).map(|()| hasher.0)
}

impl KeyHasher {
    fn word(&mut self, tag: Tag, word: u64) {
        self.0 = mix(self.0.wrapping_add((tag as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)) ^ word);
    }

    fn add(&mut self, value: &Bound<PyAny>, depth: u32) -> PyResult<()> {
        if depth > DEEPEST {
            return Err(pyo3::exceptions::PyRecursionError::new_err("a state is nested too deeply"));
        }
        if value.is_instance_of::<PyInt>()
            && let Ok(number) = value.extract::<i64>()
        {
            self.word(Tag::Number, number as u64);
        } else if let Ok(items) = value.cast::<PyTuple>() {
            // Two named tuples of different classes may have the same items.
            if !items.is_exact_instance_of::<PyTuple>() {
                self.add(items.get_type().name()?.as_any(), depth + 1)?;
            }
            self.word(Tag::Sequence, items.len() as u64);
            items.iter_borrowed().try_for_each(|item| self.add(&item, depth + 1))?;
        } else if let Ok(items) = value.cast::<PyList>() {
            self.word(Tag::Sequence, items.len() as u64);
            items.iter().try_for_each(|item| self.add(&item, depth + 1))?;
        } else if let Ok(text) = value.cast::<PyString>() {
            let text = text.to_cow()?;
            self.word(Tag::Text, text.len() as u64);
            for bytes in text.as_bytes().chunks(8) {
                self.word(Tag::Text, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
            }
        } else if value.is_none() {
            self.word(Tag::Nothing, 0);
        } else {
            static HASHED_FORM: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
            let hashed_form = HASHED_FORM.import(value.py(), "plyforge._plain_data", "hashed_form")?;
            self.add(&call_or_park(hashed_form, std::slice::from_ref(value))?, depth + 1)?;
        }
        Ok(())
    }
}
