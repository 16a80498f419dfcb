//! A state of a game that is written in Python.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use plyforge_core::{Seat, Turn};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::interpreter::with_python;
use super::key::key_of;
use crate::finalization::call_or_park;

/// A move's index in the adapter's list of all the moves that have been seen.
pub type Move = u32;

/// The legal moves of a state.
pub struct LegalMoves {
    pub moves: Vec<Move>,
    /// Those of chance's moves, unless they are all equal.
    pub probabilities: Option<Vec<f64>>,
}

/// The rules' own object, with what they have said about it. They are asked each question once.
pub struct Known {
    pub value: Py<PyAny>,
    pub turn: Turn,
    /// The moves that have led to it, by which an endless game is noticed.
    pub plies: u32,
    pub legal: OnceLock<LegalMoves>,
    pub roller: OnceLock<Seat>,
    key: OnceLock<u64>,
}

/// A state can be copied without the GIL.
#[derive(Clone)]
pub struct State(Arc<Known>);

/// A cell's value, which is computed if need be. Unlike `get_or_init`, it never waits for another thread, which
/// may itself be waiting for the GIL that this one holds.
#[inline]
pub fn cached<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}

impl State {
    pub fn new(value: Py<PyAny>, turn: Turn, plies: u32) -> State {
        let (legal, roller, key) = Default::default();
        State(Arc::new(Known { value, turn, plies, legal, roller, key }))
    }

    /// A hash that is the same in every process.
    pub fn key(&self) -> u64 {
        *cached(&self.key, || with_python(|py| key_of(self.value.bind(py))))
    }
}

impl Deref for State {
    type Target = Known;

    fn deref(&self) -> &Known {
        &self.0
    }
}

impl PartialEq for State {
    fn eq(&self, other: &State) -> bool {
        static EQUALS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let are_equal = |py: Python| {
            let values = [self, other].map(|state| state.value.bind(py).clone());
            call_or_park(EQUALS.import(py, "operator", "eq")?, &values)?.is_truthy()
        };
        Arc::ptr_eq(&self.0, &other.0) || self.key() == other.key() && with_python(are_equal)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.key());
    }
}

impl fmt::Debug for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.value)
    }
}
