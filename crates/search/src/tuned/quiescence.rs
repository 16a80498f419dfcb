//! Beyond the depth: an evaluation in the middle of an exchange means nothing, so captures are
//! played out first (Shannon, "Programming a Computer for Playing Chess", 1950).

use plyforge_core::{Hints, Horizon, Value};

use super::evaluator::Evaluator;
use super::ordering::{Candidate, Frame, promote_best};
use super::search::Search;
use crate::trace::{Kind, Tracer};
use crate::{MAX_DEPTH, Stopped};

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    /// Whether a state at the end of the depth is evaluated as it stands.
    #[inline(always)]
    pub(super) fn is_calm(&self, state: &G::State, ply: u32) -> bool {
        self.game.horizon(state) == Horizon::Quiet || !self.quiesces || ply >= MAX_DEPTH
    }

    /// Whether a state's only move is a capture or a way out of check that the path has room to extend.
    #[inline(always)]
    pub(super) fn is_reply_free(&self, state: &G::State, frame: Frame) -> bool {
        self.quiesces && frame.ply + frame.depth < MAX_DEPTH && self.game.horizon(state) == Horizon::Forced
    }

    /// The value of a state that is not calm.
    pub(super) fn quiesce(&mut self, state: &G::State, mut frame: Frame) -> Result<Value, Stopped> {
        let (game, start, mut best) = (self.game, self.stack.len(), -Value::INFINITY);
        let candidate = |mv| Candidate { mv, index: 0, rank: game.promise(state, mv) };
        if game.horizon(state) == Horizon::Forced {
            game.moves(state, |mv| self.stack.push(candidate(mv)));
        } else {
            // The side to move need not capture, so it has at least what the evaluation gives it.
            best = self.estimate(state, frame.seat, frame.ply);
            if best < frame.beta {
                game.noisy_moves(state, |mv| self.stack.push(candidate(mv)));
            }
            if self.stack.len() == start {
                return Ok(self.leaf(Kind::Horizon, frame.seat, best));
            }
            self.guesses += 1;
        }
        for at in start..self.stack.len() {
            frame.alpha = frame.alpha.max(best);
            promote_best(&mut self.stack[at..]);
            let mv = self.stack[at].mv;
            let value = self.follow(state, mv, frame)?;
            best = best.max(value);
            if value >= frame.beta {
                break;
            }
            if value > frame.alpha {
                self.lines.extend(frame.ply, mv);
            }
        }
        self.stack.truncate(start);
        Ok(best)
    }
}
