//! What a node asks of the transposition table, and what it leaves there.

use plyforge_core::{Hints, Value, mix};

use super::evaluator::Evaluator;
use super::frame::Frame;
use super::search::Search;
use super::table::{COMPLETE, Entry};
use crate::trace::{Kind, Tracer};

/// This near a draw by a count of moves, the table tells states apart by that count.
const NEAR_DRAW: u32 = 16;

/// A node's place in the table, and what was there when its search began.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    key: u64,
    pub entry: Option<Entry>,
    /// The moves until a count draws the game.
    to_draw: Option<u32>,
    /// The search's guesses so far.
    guesses: u64,
}

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    #[inline(always)]
    pub(super) fn probe(&self, state: &G::State, key: u64) -> Probe {
        let to_draw = self.game.moves_to_draw(state);
        let key = to_draw.filter(|&left| left < NEAR_DRAW).map_or(key, |left| key ^ mix(left.into()));
        Probe {
            key,
            entry: self.shared.table.and_then(|table| table.get(key)),
            to_draw,
            guesses: self.guesses,
        }
    }

    /// The entry's score, if it is deep enough and lies outside the window. The principal line is searched anyway, to
    /// keep it whole.
    #[inline(always)]
    pub(super) fn table_cutoff(&mut self, state: &G::State, probe: Probe, frame: Frame) -> Option<Value> {
        let entry = probe.entry.filter(|entry| !frame.principal && u32::from(entry.depth) >= frame.depth)?;
        let score = entry.score.later(frame.ply as i32);
        if !(entry.at_least && score >= frame.beta || entry.at_most && score <= frame.alpha) {
            return None;
        }
        // A win found with more moves to spare may come too late here, or pass through a position that draws.
        if let Some(plies) = entry.score.plies()
            && (probe.to_draw.is_some_and(|left| plies > left)
                || self.path.may_draw_by_past(self.game, state))
        {
            return None;
        }
        self.guesses += u64::from(entry.depth != COMPLETE);
        let low = if entry.at_least { score } else { -Value::INFINITY };
        let high = if entry.at_most { score } else { Value::INFINITY };
        self.tracer.answer(Kind::Table, self.for_hero(frame.seat, (low, high)));
        Some(score)
    }

    /// Remembers a node's value and best move, unless a deeper result is known. A `COMPLETE` entry that gave no cutoff
    /// is overwritten, as it would otherwise keep out every later result.
    #[inline(always)]
    pub(super) fn store(&self, probe: Probe, frame: Frame, value: Value, best: Option<usize>) {
        let is_complete = self.guesses == probe.guesses && probe.to_draw.is_none();
        let depth = if is_complete { COMPLETE } else { frame.depth as u8 };
        if let Some(table) = self.shared.table
            && probe.entry.is_none_or(|old| old.depth <= depth || old.depth == COMPLETE)
        {
            let (at_least, at_most) = (value > frame.alpha, value < frame.beta);
            let (score, best) =
                (value.later(-(frame.ply as i32)), best.or(probe.entry.and_then(|old| old.best)));
            table.put(probe.key, Entry { score, at_least, at_most, depth, best });
        }
    }
}
