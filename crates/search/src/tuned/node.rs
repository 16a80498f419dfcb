//! The search of one node: a principal variation search (Marsland and Campbell, "Parallel Search of Strongly
//! Ordered Game Trees", 1982).
//!
//! Scores are for the seat that moves at the node, and are negated only when the seat changes. In a
//! game with neither noisy moves nor selective steps, a depth's score is minimax's. What is skipped
//! gets an estimate, so a win or a loss that is found is certain.

use plyforge_core::{Hints, Horizon, Value};

use super::candidate::Candidate;
use super::depth::Singularity;
use super::evaluator::Evaluator;
use super::frame::Frame;
use super::move_picker::MovePicker;
use super::pruning::Pruned;
use super::search::Search;
use crate::Stopped;
use crate::trace::{Kind, Tracer};

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    /// The value of a state if it lies inside the window, and otherwise a bound.
    pub(super) fn node(&mut self, state: &G::State, key: u64, frame: Frame) -> Result<Value, Stopped> {
        // Step 1: a win that is already known may be faster than any from here.
        if let Some(bound) = self.distance_cutoff(frame) {
            let range =
                if bound == frame.beta { (bound, Value::INFINITY) } else { (-Value::INFINITY, bound) };
            self.tracer.answer(Kind::Estimate, self.for_hero(frame.seat, range));
            return Ok(bound);
        }

        // Step 2: evaluate the state, once for all the steps that ask.
        if self.may_prune(frame) && self.ply(frame.ply).estimate.is_none() {
            self.ply_mut(frame.ply).estimate = Some(self.estimate(state, frame.seat, frame.ply));
        }

        // Step 3: the table may answer.
        let probe = self.probe(state, key);
        if let Some(value) = self.table_cutoff(state, probe, frame) {
            return Ok(value);
        }

        // Step 4: the evaluation, a null move or a shallow search may show that the side to move is far enough ahead.
        if let Some(value) = self.prune_node(state, key, frame, probe.entry)? {
            return Ok(value);
        }

        // Step 5: list the first moves, and settle how deeply they are searched.
        let table_move =
            if self.shared.techniques.ordering { probe.entry.and_then(|entry| entry.best) } else { None };
        let picker = self.list_moves(state, self.has_noisy_stage(frame), table_move);
        let depth = self.node_depth(frame, picker.is_single(), picker.has_table_move);

        // Step 6: the table's move may be the only good one, or one of several that cut.
        let singularity = match probe.entry {
            Some(entry) if picker.has_table_move && depth == frame.depth => {
                self.singularity(state, frame, entry)?
            }
            _ => Singularity::Ordinary,
        };
        if let Singularity::Cut(value) = singularity {
            self.stack.truncate(picker.start);
            return Ok(self.assume_cut(frame.seat, value));
        }

        // Step 7: search the moves, and remember the result.
        let is_singular = matches!(singularity, Singularity::Singular);
        let (value, best) = self.search_moves(state, Frame { depth, ..frame }, picker, is_singular)?;
        self.store(probe, Frame { depth: depth.min(frame.depth), ..frame }, value, best);
        Ok(value)
    }

    /// Searches the picker's moves until one cuts, and the first a ply deeper if `extends_first`. Returns the best value,
    /// and the code of its move if that is above `alpha`.
    pub(super) fn search_moves(
        &mut self,
        state: &G::State,
        mut frame: Frame,
        mut picker: MovePicker,
        extends_first: bool,
    ) -> Result<(Value, Option<usize>), Stopped> {
        let (mut best, mut best_code) = (-Value::INFINITY, None);
        while let Some(Candidate { mv, code, .. }) = self.pick(&mut picker, state, frame) {
            let tried = picker.picked() - 1;
            let reduction = self.reduction(state, mv, frame, tried);
            if frame.depth > 0 && self.skips_moves {
                let pruned = self.prune_move(state, mv, frame, (tried, best), reduction);
                if pruned == Pruned::QuietMoves {
                    self.drop_quiet_moves(&mut picker, state);
                }
                if pruned != Pruned::Nothing {
                    self.note_guess();
                    continue;
                }
            }
            let child = self.game.play(state, mv);
            let value = if tried == 0 || frame.depth == 0 {
                self.follow(
                    state,
                    Some(mv),
                    &child,
                    Frame { depth: frame.depth + u32::from(extends_first), ..frame },
                )?
            } else {
                self.try_later_move(state, mv, &child, frame, self.whole_reduction(reduction, &child, frame))?
            };
            best = best.max(value);
            if value > frame.alpha {
                best_code = Some(code as usize);
                if value >= frame.beta {
                    self.learn(&picker, state, frame);
                    break;
                }
                frame.alpha = value;
                self.lines.extend(frame.ply, mv);
            }
        }
        self.stack.truncate(picker.start);
        Ok((best, best_code))
    }

    /// A move after the first is expected to be worse. A reduced search with a null window dismisses most such moves
    /// cheaply, and only one that turns out better is searched again: at full depth, and then for its value.
    #[inline(always)]
    fn try_later_move(
        &mut self,
        state: &G::State,
        mv: G::Move,
        child: &G::State,
        frame: Frame,
        reduction: u32,
    ) -> Result<Value, Stopped> {
        if reduction > 0 {
            self.has_reduced = true;
            let shallow =
                Frame { expects_cut: false, ..frame.null_window(frame.alpha, frame.depth - reduction) };
            let value = self.follow(state, Some(mv), child, shallow)?;
            if value <= frame.alpha {
                return Ok(value);
            }
        }
        if frame.principal && frame.depth > 1 {
            let value = self.follow(state, Some(mv), child, frame.null_window(frame.alpha, frame.depth))?;
            if value <= frame.alpha || value >= frame.beta {
                return Ok(value);
            }
        }
        self.follow(state, Some(mv), child, frame)
    }

    /// The edge of the window, if no game that ends after this node can cross it (mate distance pruning).
    #[inline(always)]
    fn distance_cutoff(&self, frame: Frame) -> Option<Value> {
        let is_within =
            |value: Value, ply| value > Value::ZERO && value.plies().is_some_and(|plies| plies <= ply);
        if !self.has_reduced || self.game.margin_can_grow() {
            None
        } else if is_within(frame.alpha, frame.ply + 1) {
            Some(frame.alpha)
        } else {
            is_within(-frame.beta, frame.ply).then_some(frame.beta)
        }
    }

    /// Whether the node's noisy moves are generated before the others.
    #[inline(always)]
    pub(super) fn has_noisy_stage(&self, frame: Frame) -> bool {
        self.ply(frame.ply).horizon == Horizon::Optional && self.shared.techniques.ordering
    }
}
