//! An evaluation as the tuned search uses it: in integers, and with an accumulator that follows the moves.

use plyforge_core::{Game, Scale, Score, Seat, Value};

use crate::Evaluation;

/// An evaluation that is compiled into the tuned search. It returns itself from [`Evaluation::compiled`].
pub trait Evaluator<G: Game>: Sync {
    /// What it keeps for each state of the line being searched, such as running totals. It may be `()`.
    type Accumulator: Copy + Default;

    /// The scale of its values.
    fn scale(&self) -> Scale;

    /// The accumulator of a state, worked out from nothing.
    fn accumulator(&self, _game: &G, _state: &G::State) -> Self::Accumulator {
        Self::Accumulator::default()
    }

    /// Makes `next` the accumulator of the state after a move, from that of the state before it.
    #[inline(always)]
    fn update(
        &self,
        _accumulator: &Self::Accumulator,
        _states: (&G::State, &G::State),
        _next: &mut Self::Accumulator,
    ) {
    }

    /// How good the state is for `seat`.
    fn value(&self, game: &G, state: &G::State, accumulator: &Self::Accumulator, seat: Seat) -> Value;
}

/// Any evaluation, called through a pointer. Users' own evaluations and traced searches go this way.
pub(super) struct Dynamic<'a, G>(pub &'a dyn Evaluation<G>, pub Scale);

impl<G: Game> Evaluator<G> for Dynamic<'_, G> {
    type Accumulator = ();

    #[inline(always)]
    fn scale(&self) -> Scale {
        self.1
    }

    #[inline(always)]
    fn value(&self, game: &G, state: &G::State, _: &(), seat: Seat) -> Value {
        self.1.value(Score::estimate(self.0.evaluate(game, state, seat)))
    }
}
