//! What the three searches leave out: counting nodes, valuing leaves and telling the tracer.
//!
//! Values are averaged, so they are payoffs throughout, and a guess is scaled to lie among them.

use plyforge_core::{MAX_SEATS, Score, Seat, Turn};

use crate::path::Path;
use crate::trace::{Kind, Tracer};
use crate::{Evaluation, Meter, Playable, Stopped, payoff};

/// Two values for Max, the lower first.
pub(super) type Window = (f64, f64);
/// A value for each seat.
pub(super) type Values = [f64; MAX_SEATS];

pub(super) const ANY: Window = (f64::NEG_INFINITY, f64::INFINITY);
/// A win is worth this share less for each move that it takes, so that the faster is preferred.
const IMPATIENCE: f64 = 1e-12;

/// What a search has to do at a node.
pub(super) enum Node {
    Leaf,
    Chance,
    Choice(Seat),
}

/// What a search returns, of which a trace shows Max's part.
pub(super) trait Value: Copy {
    fn of(self, seat: Seat) -> f64;
}

impl Value for f64 {
    fn of(self, _: Seat) -> f64 {
        self
    }
}

impl Value for Values {
    fn of(self, seat: Seat) -> f64 {
        self[seat.index()]
    }
}

pub(super) struct Walk<'a, G: Playable, T> {
    pub game: &'a G,
    pub evaluation: &'a dyn Evaluation<G>,
    /// The side to move at the root.
    pub max: Seat,
    /// No value for Max lies outside these.
    pub bounds: Window,
    pub largest_payoff: f64,
    /// Whether chance nodes are probed, as in Star2.
    pub probes: bool,
    pub meter: Meter<'a>,
    pub tracer: T,
    pub path: Path,
    pub ply: u32,
    /// The number of leaves whose value was a guess, and of those that were wins made less by their length.
    pub guesses: u64,
    pub wins: u64,
}

pub(super) fn interval((low, high): Window) -> (Score, Score) {
    let score = |value: f64| match value {
        f64::INFINITY => Score::INFINITY,
        f64::NEG_INFINITY => -Score::INFINITY,
        _ => Score::estimate(value).rounded(),
    };
    (score(low), score(high))
}

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// Counts a node and says what kind it is.
    #[inline]
    pub(super) fn visit(&mut self, state: &G::State, depth: u32) -> Result<Node, Stopped> {
        self.meter.tick()?;
        Ok(match self.game.turn(state) {
            _ if depth == 0 || self.ply > 0 && self.path.repeats() => Node::Leaf,
            Turn::Over(_) => Node::Leaf,
            Turn::Chance => Node::Chance,
            Turn::Seat(seat) => Node::Choice(seat),
        })
    }

    /// A leaf's value for Max.
    #[inline]
    pub(super) fn leaf(&mut self, state: &G::State) -> f64 {
        self.value(state, |walk| [walk.evaluation.evaluate(walk.game, state, walk.max); MAX_SEATS])
            .of(self.max)
    }

    /// A leaf's value for each seat.
    #[inline]
    pub(super) fn leaves(&mut self, state: &G::State) -> Values {
        self.value(state, |walk| walk.evaluation.evaluate_all(walk.game, state))
    }

    #[inline]
    fn value(&mut self, state: &G::State, evaluate: impl FnOnce(&Self) -> Values) -> Values {
        let (kind, mut values) = match self.game.turn(state) {
            Turn::Over(payoffs) => {
                let (payoffs, is_win) =
                    (self.game.aim(payoffs), self.game.final_score(state, self.max, 0).is_decided());
                self.wins += u64::from(is_win);
                let worth = 1.0 - if is_win { IMPATIENCE * f64::from(self.ply) } else { 0.0 };
                (Kind::End, std::array::from_fn(|seat| worth * payoffs[Seat::new(seat)]))
            }
            _ if self.path.repeats() => (Kind::Repetition, [0.0; MAX_SEATS]),
            _ => {
                let scale = self.game.evaluation_scale();
                let payoff = |guess: f64| {
                    scale.map_or(guess, |scale| self.largest_payoff * payoff::of_evaluation(guess, scale))
                };
                (Kind::Horizon, evaluate(self).map(|guess| payoff(Score::estimate(guess).points())))
            }
        };
        self.guesses += u64::from(kind != Kind::End);
        let own = values.of(self.max).clamp(self.bounds.0, self.bounds.1);
        values[self.max.index()] = own;
        if T::IS_ON {
            self.tracer.answer(kind, interval((own, own)));
        }
        values
    }

    /// Plays a move and searches the state after it.
    #[inline]
    pub(super) fn follow<V: Value>(
        &mut self,
        state: &G::State,
        mv: G::Move,
        window: Window,
        search: impl FnOnce(&mut Self, &G::State) -> Result<V, Stopped>,
    ) -> Result<V, Stopped> {
        let child = self.game.play(state, mv);
        if T::IS_ON {
            self.tracer.enter(Some(mv), &child, interval(window));
        }
        self.path.push(self.game, &child);
        self.ply += 1;
        let value = search(self, &child)?;
        self.ply -= 1;
        self.path.pop();
        if T::IS_ON {
            self.tracer.leave(interval((value.of(self.max), 0.0)).0);
        }
        Ok(value)
    }
}
