//! Forward pruning: giving up on a node, or on some of its moves, that will very likely change nothing.
//!
//! Whatever is skipped makes a result a guess. No step here returns a win or a loss that it has not proven, and none
//! skips a move while all the others lose.

use plyforge_core::{Hints, Horizon, Value};

use super::evaluator::Evaluator;
use super::frame::Frame;
use super::history::Slot;
use super::search::Search;
use super::table::Entry;
use crate::Stopped;
use crate::trace::Tracer;

/// The greatest depth at which a node or a move is judged by the evaluation alone.
const SHALLOW: u32 = 8;

/// Where a null move's search is this deep, a real move has to cut off too, in case every move does harm (zugzwang).
const VERIFIED: u32 = 2;

/// What is to become of a move.
#[derive(PartialEq, Eq)]
pub(super) enum Pruned {
    Nothing,
    TheMove,
    /// The move, and the quiet moves after it, which are ranked lower still.
    QuietMoves,
}

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    /// Whether a node may be pruned at all.
    #[inline(always)]
    pub(super) fn may_prune(&self, frame: Frame) -> bool {
        self.is_selective && self.ply(frame.ply).horizon != Horizon::Forced
    }

    /// A value of at least `beta`, if the side to move seems to be far enough ahead without a full search.
    #[inline(always)]
    pub(super) fn prune_node(
        &mut self,
        state: &G::State,
        key: u64,
        frame: Frame,
        entry: Option<Entry>,
    ) -> Result<Option<Value>, Stopped> {
        let Some(mut estimate) = self.ply(frame.ply).estimate else { return Ok(None) };
        if frame.principal || frame.beta.is_decided() {
            return Ok(None);
        }
        // Even a shallow search knows better than the evaluation.
        if let Some(Entry { score, at_least, at_most, .. }) = entry
            && !score.is_decided()
            && (at_least && score > estimate || at_most && score < estimate)
        {
            estimate = score;
        }
        if estimate < frame.beta {
            return Ok(None);
        }
        let mut value = self.reverse_futility(frame, estimate);
        if value.is_none() {
            value = self.null_move(state, frame, estimate)?;
        }
        if value.is_none() {
            value = self.probable_cut(state, key, frame)?;
        }
        Ok(value.map(|value| self.assume_cut(frame.seat, value)))
    }

    /// Near the leaves, the opponent has too few moves to make up a large lead.
    #[inline(always)]
    fn reverse_futility(&self, frame: Frame, estimate: Value) -> Option<Value> {
        let margin = self.selectivity.reverse_futility;
        let plies = frame.depth as f32 - if self.is_improving(frame.ply) { 0.75 } else { 0.0 };
        let least = self.shifted(estimate, -margin * plies);
        (margin > 0.0 && frame.depth <= SHALLOW && least >= frame.beta).then_some(least)
    }

    /// A side that stays ahead although it passes will do so with a move too (Donninger, "Null Move and Deep Search",
    /// 1993).
    #[inline(always)]
    fn null_move(
        &mut self,
        state: &G::State,
        frame: Frame,
        estimate: Value,
    ) -> Result<Option<Value>, Stopped> {
        let (base, lead_per_ply) = (self.selectivity.null_move, self.selectivity.null_move_lead);
        if base == 0.0 || frame.depth < 2 || self.earlier_moves(frame.ply)[0] == Slot::NONE {
            return Ok(None);
        }
        let Some(passed) = self.game.null_move(state) else { return Ok(None) };
        let lead = (self.score(estimate).points() - self.score(frame.beta).points()) as f32;
        let by_lead = if lead_per_ply > 0.0 { (lead / lead_per_ply).min(3.0) } else { 0.0 };
        let depth = frame.depth.saturating_sub((base + frame.depth as f32 / 3.0 + by_lead) as u32);
        let reduced = Frame { depth, ..frame };
        let mut value = self.aside(|search| search.follow(state, None, &passed, reduced))?;
        if value >= frame.beta && depth >= VERIFIED {
            let picker = self.list_moves(state, self.has_noisy_stage(frame), None);
            value = self.aside(|search| search.search_moves(state, reduced, picker, false))?.0;
        }
        Ok((value >= frame.beta).then(|| if value.is_decided() { frame.beta } else { value }))
    }

    /// A much shallower search that finds a clear lead predicts the full one (Buro, "ProbCut", 1995).
    #[inline(always)]
    fn probable_cut(&mut self, state: &G::State, key: u64, frame: Frame) -> Result<Option<Value>, Stopped> {
        let margin = self.game.cut_margin(frame.depth).map_or(0.0, |it| it as f32 * self.selectivity.probcut);
        if margin == 0.0 || frame.depth < 3 {
            return Ok(None);
        }
        let alpha = self.shifted(frame.beta, margin);
        let value =
            self.aside(|search| search.node(state, key, frame.null_window(alpha, frame.depth * 2 / 5)))?;
        Ok((value > alpha).then(|| if value.is_decided() { value } else { frame.beta }))
    }

    /// Whether to skip a move that comes after `tried` others, of which the best is worth `best`.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        state: &G::State,
        mv: G::Move,
        frame: Frame,
        (tried, best): (usize, Value),
        reduction: f32,
    ) -> Pruned {
        let (selectivity, depth) = (&self.selectivity, frame.depth as f32);
        let Some(estimate) = self.ply(frame.ply).estimate else { return Pruned::Nothing };
        // Skipping a move must not make a loss of a state that may have a way out.
        if frame.depth > SHALLOW || frame.alpha.is_decided() || best == -Value::INFINITY || best.is_decided()
        {
            return Pruned::Nothing;
        }
        if self.game.may_reduce(state, mv) {
            let gain = selectivity.futility * ((depth - reduction.max(0.0).floor()).max(0.0) + 1.0);
            let is_futile = gain > 0.0 && self.shifted(estimate, gain) <= frame.alpha;
            let share = if self.is_improving(frame.ply) { 1.0 } else { 0.5 };
            let is_late = selectivity.late_moves > 0.0
                && tried as f32 >= selectivity.late_moves * share * (3.0 + depth * depth);
            // If every move so far falls far short of the evaluation, there is a threat, and a late move may meet it.
            let is_threatened = || best < self.shifted(estimate, -2.0 * selectivity.futility);
            if is_futile || is_late && !frame.principal && self.shared.techniques.ordering && !is_threatened()
            {
                return Pruned::QuietMoves;
            }
        }
        let affordable = selectivity.exchange * depth;
        if affordable > 0.0 && !frame.principal && self.game.exchange_loss(state, mv) > affordable {
            Pruned::TheMove
        } else {
            Pruned::Nothing
        }
    }
}
