//! How deeply each move is searched: late quiet moves less, and forced or singular moves more.

use plyforge_core::{Hints, Horizon, Value};

use super::evaluator::Evaluator;
use super::frame::Frame;
use super::history::{LIMIT, Slot};
use super::search::Search;
use super::table::Entry;
use crate::trace::Tracer;
use crate::{MAX_DEPTH, Stopped};

/// Once a win or a loss within this many plies of the root is at stake, nothing is reduced, so the fastest is found.
const SHORT_WIN: u32 = 7;
/// The table's move is tested for being singular if its search was at most this much shallower.
const SINGULAR_SLACK: u32 = 3;

/// What a search without the table's move says about that move.
pub(super) enum Singularity {
    /// Every other move is clearly worse.
    Singular,
    /// Another move cuts off as well, with this value, so one of the two will at full depth (multi-cut).
    Cut(Value),
    Ordinary,
}

/// Nearly the logarithm to base 2, and the same on every processor.
#[inline(always)]
fn log2(number: u32) -> f32 {
    (number as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0
}

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    /// The depth to which a node's moves are searched.
    #[inline(always)]
    pub(super) fn node_depth(&mut self, frame: Frame, is_single: bool, has_table_move: bool) -> u32 {
        if self.ply(frame.ply).horizon == Horizon::Forced {
            // A forced reply costs no depth, so a combination is seen long before its end.
            let is_free = is_single || self.selectivity.forced_extension > 0.0;
            return frame.depth + u32::from(is_free && self.quiesces && frame.ply + frame.depth < MAX_DEPTH);
        }
        // A node that no earlier depth has found a move for is less likely to matter, and slow to search.
        let least = self.selectivity.internal_reduction;
        let is_new = !has_table_move && self.shared.table.is_some() && (frame.principal || frame.expects_cut);
        if least > 0.0 && frame.depth as f32 >= least.max(2.0) && is_new && !is_short_win(frame.alpha) {
            self.note_guess();
            return frame.depth - 1;
        }
        frame.depth
    }

    /// The plies by which the move after `tried` others is reduced, with their fraction (late move reductions).
    #[inline(always)]
    pub(super) fn reduction(&self, state: &G::State, mv: G::Move, frame: Frame, tried: usize) -> f32 {
        let is_late = frame.depth >= 2 && tried >= if frame.principal { 3 } else { 1 };
        if !(is_late && self.game.may_reduce(state, mv) && self.shared.techniques.reductions)
            || is_short_win(frame.alpha)
        {
            return 0.0;
        }
        let selectivity = &self.selectivity;
        let slot = Slot::new(frame.seat, self.game.move_slot(state, mv));
        let history = self.memory.history.score(slot, self.earlier_moves(frame.ply)) as f32 / LIMIT as f32;
        let growth = selectivity.reduction_growth * log2(frame.depth) * log2(tried as u32 + 1);
        selectivity.reduction
            + if frame.principal { growth / 2.0 } else { growth }
            + if frame.expects_cut { selectivity.reduction_cut } else { 0.0 }
            + if self.is_improving(frame.ply) { 0.0 } else { selectivity.reduction_worsening }
            - selectivity.reduction_history * history
    }

    /// The whole plies of a reduction, now that the state after the move is known.
    #[inline(always)]
    pub(super) fn whole_reduction(&self, mut reduction: f32, child: &G::State, frame: Frame) -> u32 {
        let relief = self.selectivity.reduction_forcing;
        if reduction >= 1.0 && relief > 0.0 && self.game.horizon(child) == Horizon::Forced {
            reduction -= relief;
        }
        reduction.min(frame.depth as f32 - 0.5 - self.selectivity.reduction_floor) as u32
    }

    /// Tests whether the table's move is the only good one, by a shallower search of the others (Anantharaman,
    /// Campbell and Hsu, "Singular Extensions", 1990).
    #[inline(always)]
    pub(super) fn singularity(
        &mut self,
        state: &G::State,
        frame: Frame,
        entry: Entry,
    ) -> Result<Singularity, Stopped> {
        let (margin, least) = (self.selectivity.singular, self.selectivity.singular_depth.max(3.0));
        let is_trusted = entry.at_least && u32::from(entry.depth) + SINGULAR_SLACK >= frame.depth;
        // Extensions could follow each other for ever, so they end at twice the root's depth.
        let has_room = frame.ply < 2 * self.root_depth && frame.ply + frame.depth < MAX_DEPTH - 1;
        if margin == 0.0
            || (frame.depth as f32) < least
            || !is_trusted
            || !has_room
            || entry.score.is_decided()
        {
            return Ok(Singularity::Ordinary);
        }
        let alpha = self.shifted(entry.score, -margin * frame.depth as f32);
        let shallow = frame.null_window(alpha, (frame.depth - 1) / 2);
        let mut picker = self.list_moves(state, self.has_noisy_stage(frame), entry.best);
        picker.skip_table_move();
        let (value, _) = self.aside(|search| search.search_moves(state, shallow, picker, false))?;
        Ok(if value <= alpha {
            Singularity::Singular
        } else if alpha >= frame.beta && !frame.principal && !frame.beta.is_decided() {
            Singularity::Cut(alpha)
        } else {
            Singularity::Ordinary
        })
    }
}

#[inline(always)]
fn is_short_win(value: Value) -> bool {
    value.plies().is_some_and(|plies| plies <= SHORT_WIN)
}
