//! Beyond the depth: an evaluation in the middle of an exchange means nothing, so captures are
//! played out first (Shannon, "Programming a Computer for Playing Chess", 1950).

use plyforge_core::{Hints, Horizon, Value};

use super::evaluator::Evaluator;
use super::frame::Frame;
use super::move_picker::is_noisy;
use super::search::Search;
use crate::Stopped;
use crate::trace::{Kind, Tracer};

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    /// The value of a state that is not calm.
    pub(super) fn quiesce(&mut self, state: &G::State, key: u64, frame: Frame) -> Result<Value, Stopped> {
        if self.ply(frame.ply).horizon == Horizon::Forced {
            let picker = self.list_moves(state, false, None);
            return Ok(self.search_moves(state, frame, picker, false)?.0);
        }

        // The side to move need not capture, so it has at least what the evaluation gives it.
        let estimate = self.estimate(state, frame.seat, frame.ply);
        if estimate >= frame.beta {
            return Ok(self.leaf(Kind::Horizon, frame.seat, estimate));
        }
        let probe = self.probe(state, key);
        if let Some(value) = self.table_cutoff(state, probe, frame) {
            return Ok(value);
        }
        let table_move = probe.entry.and_then(|entry| entry.best).filter(|&code| is_noisy(code));
        let mut picker = self.list_moves(state, true, table_move);
        if self.stack.len() == picker.start {
            return Ok(self.leaf(Kind::Horizon, frame.seat, estimate));
        }
        self.guesses += 1;
        picker.keep_to_noisy_moves();
        let captures = Frame { alpha: frame.alpha.max(estimate), ..frame };
        let (value, best) = self.search_moves(state, captures, picker, false)?;
        self.store(probe, frame, value.max(estimate), best);
        Ok(value.max(estimate))
    }
}
