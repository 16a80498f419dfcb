//! What the textbook leaves out: counting nodes, watching the clock, keeping the best line and
//! telling the tracer. With it here, the algorithms read as they do on the page.

use plyforge_core::{Score, Seat, Turn};

use crate::deepening::BestLines;
use crate::path::Path;
use crate::trace::{Interval, Kind, Tracer};
use crate::{Evaluation, Meter, Playable, Stopped};

/// What a search has to do at a node.
pub(super) enum Node {
    /// Nothing: this is its value for Max.
    Leaf(Score),
    Max,
    Min,
}

/// One walk through the game tree.
pub(super) struct Walk<'a, G: Playable, T> {
    pub game: &'a G,
    pub evaluation: &'a dyn Evaluation<G>,
    /// The side to move at the root.
    pub max: Seat,
    pub meter: Meter<'a>,
    pub tracer: T,
    pub path: Path,
    pub lines: BestLines<G::Move>,
    pub ply: u32,
    /// The number of leaves whose value was a guess.
    pub guesses: u64,
}

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// Counts a node and says what kind it is.
    #[inline]
    pub(super) fn visit(&mut self, state: &G::State, depth: u32) -> Result<Node, Stopped> {
        self.meter.tick()?;
        self.lines.clear(self.ply);
        let (kind, value) = match self.game.turn(state) {
            Turn::Over(_) => (Kind::End, self.game.final_score(state, self.max, self.ply)),
            _ if self.ply > 0 && self.path.repeats() => (Kind::Repetition, Score::ZERO),
            _ if depth == 0 => {
                (Kind::Horizon, Score::estimate(self.evaluation.evaluate(self.game, state, self.max)))
            }
            Turn::Seat(seat) if seat == self.max => return Ok(Node::Max),
            _ => return Ok(Node::Min),
        };
        self.guesses += u64::from(kind != Kind::End);
        self.tracer.answer(kind, (value, value));
        Ok(Node::Leaf(value))
    }

    /// Plays a move and searches the state after it.
    #[inline]
    pub(super) fn follow(
        &mut self,
        state: &G::State,
        mv: G::Move,
        window: Interval,
        search: impl FnOnce(&mut Self, &G::State) -> Result<Score, Stopped>,
    ) -> Result<Score, Stopped> {
        let child = self.game.play(state, mv);
        self.tracer.enter(Some(mv), &child, window);
        self.path.push(self.game, &child);
        self.ply += 1;
        let value = search(self, &child)?;
        self.ply -= 1;
        self.path.pop();
        self.tracer.leave(value);
        Ok(value)
    }

    /// Notes that the move just followed is the best so far at this node.
    #[inline]
    pub(super) fn prefer(&mut self, mv: G::Move) {
        self.lines.extend(self.ply, mv);
    }
}
