//! A game's own selective search, which takes the tuned search's place below the root.

use plyforge_core::{Game, Scale, Score, Turn, Value};

use super::root::{Probed, RootSearch};
use super::table::TranspositionTable;
use crate::trace::TraceNode;
use crate::{Clock, Meter, Stopped};

/// Beyond every value.
const INFINITE: i64 = 1 << 24;
/// The margin of an aspiration window, in points.
const ASPIRATION: f32 = 1.5;

/// A search that one game has written for itself. Its values are whole numbers, for the side to move.
/// Turns alternate, and states do not recur.
pub trait Selective<G: Game>: Send + Sync {
    /// The steps of value to a point of the evaluation.
    fn resolution(&self) -> i32;

    /// The value of a state, which may be over, if it lies inside the window, and otherwise a bound.
    fn value(
        &self,
        state: &G::State,
        depth: u32,
        window: (i32, i32),
        table: &TranspositionTable,
        meter: &mut Meter,
    ) -> Result<i32, Stopped>;

    /// Whether a search of this depth gives the final score with perfect play.
    fn is_exact(&self, state: &G::State, depth: u32) -> bool;

    /// The best move that the table remembers.
    fn table_move(&self, state: &G::State, table: &TranspositionTable) -> Option<G::Move>;

    /// Forgets every earlier search.
    fn clear(&mut self);
}

/// One thread's search.
pub(super) struct SelectiveRoot<'a, G: Game> {
    game: &'a G,
    state: &'a G::State,
    search: &'a dyn Selective<G>,
    table: &'a TranspositionTable,
    meter: Meter<'a>,
    depth: u32,
}

impl<'a, G: Game> SelectiveRoot<'a, G> {
    pub(super) fn new(
        game: &'a G,
        state: &'a G::State,
        search: &'a dyn Selective<G>,
        table: &'a TranspositionTable,
        clock: &'a Clock,
    ) -> Self {
        SelectiveRoot { game, state, search, table, meter: clock.meter(), depth: 0 }
    }
}

impl<G: Game> RootSearch<G::Move> for SelectiveRoot<'_, G> {
    fn scale(&self) -> Scale {
        Scale::Steps(self.search.resolution())
    }

    fn aspiration(&self) -> f32 {
        ASPIRATION
    }

    fn begin(&mut self, depth: u32) -> Result<(), Stopped> {
        if depth == 1 {
            self.meter.grant(1 << 12);
        }
        self.depth = depth;
        Ok(())
    }

    fn probe_move(&mut self, mv: G::Move, alpha: Value, beta: Value) -> Result<Probed, Stopped> {
        let (child, depth) = (self.game.play(self.state, mv), self.depth - 1);
        let window = [-beta, -alpha].map(|edge| edge.0.clamp(-INFINITE, INFINITE) as i32).into();
        let value = -self.search.value(&child, depth, window, self.table, &mut self.meter)?;
        Ok(Probed { value: Value(value.into()), complete: self.search.is_exact(&child, depth) })
    }

    fn line(&mut self, first: G::Move, _: Value) -> Vec<G::Move> {
        let (mut line, mut state) = (vec![first], self.game.play(self.state, first));
        while line.len() < self.depth as usize
            && matches!(self.game.turn(&state), Turn::Seat(_))
            && let Some(mv) = self.search.table_move(&state, self.table)
        {
            line.push(mv);
            state = self.game.play(&state, mv);
        }
        line
    }

    fn end(&mut self, _: Score) -> Option<TraceNode> {
        self.meter.withdraw_grant();
        self.meter.report();
        None
    }

    fn has_reduced(&self) -> bool {
        false
    }
}
