//! What a thread of the tuned search keeps from one move of a game to the next.

use plyforge_core::{Selectivity, Value};

use super::history::History;

const NO_EVALUATION: (u64, Value) = (u64::MAX, Value::ZERO);

/// A thread's history of moves, and its latest evaluations.
pub struct ThreadMemory {
    pub(super) history: History,
    /// Each with the key of its state and seat.
    evaluations: Vec<(u64, Value)>,
}

impl ThreadMemory {
    pub(super) fn new(selectivity: &Selectivity) -> ThreadMemory {
        let entries = (selectivity.evaluation_cache * 1024.0) as usize / size_of::<(u64, Value)>();
        let evaluations = vec![NO_EVALUATION; entries];
        ThreadMemory { history: History::new(selectivity.continuation), evaluations }
    }

    pub(super) fn clear(&mut self) {
        self.history.clear();
        self.evaluations.fill(NO_EVALUATION);
    }

    /// The evaluation of the state with this key, which `evaluate` gives unless it is remembered.
    #[inline(always)]
    pub(super) fn evaluation(
        &mut self,
        key: impl FnOnce() -> u64,
        evaluate: impl FnOnce() -> Value,
    ) -> Value {
        if self.evaluations.is_empty() {
            return evaluate();
        }
        let (key, entries) = (key(), self.evaluations.len() as u64);
        let entry = &mut self.evaluations[(((key & 0xffff_ffff) * entries) >> 32) as usize];
        if entry.0 != key {
            *entry = (key, evaluate());
        }
        entry.1
    }
}
