//! The root of a game's own selective search. Each depth first expects a value near the last one's
//! (an aspiration window), and asks of later moves only whether they are better.

use plyforge_core::{Game, Score, Turn};

use super::shared::DepthSearch;
use super::table::TranspositionTable;
use crate::deepening::{Deepened, Iteration, Scored};
use crate::{Clock, Meter, Stopped};

/// Beyond every value.
const INFINITE: i32 = 1 << 24;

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
    /// The value at the last depth.
    expected: Option<i32>,
    improvement: Option<(i32, G::Move)>,
}

impl<'a, G: Game> SelectiveRoot<'a, G> {
    pub(super) fn new(
        game: &'a G,
        state: &'a G::State,
        search: &'a dyn Selective<G>,
        table: &'a TranspositionTable,
        clock: &'a Clock,
    ) -> Self {
        SelectiveRoot { game, state, search, table, meter: clock.meter(), expected: None, improvement: None }
    }

    fn bound(&mut self, child: &G::State, depth: u32, (alpha, beta): (i32, i32)) -> Result<i32, Stopped> {
        Ok(-self.search.value(child, depth - 1, (-beta, -alpha), self.table, &mut self.meter)?)
    }

    /// A move's value, by windows that widen from around `guess` until it lies inside one.
    fn value(&mut self, child: &G::State, depth: u32, guess: Option<i32>) -> Result<i32, Stopped> {
        let mut reach = self.search.resolution() * 3 / 2;
        let (mut alpha, mut beta) = match guess {
            Some(guess) if depth > 4 => (guess - reach, guess + reach),
            _ => (-INFINITE, INFINITE),
        };
        loop {
            reach *= 2;
            match self.bound(child, depth, (alpha, beta))? {
                value if value <= alpha => alpha = value - reach,
                value if value >= beta => beta = value + reach,
                value => return Ok(value),
            }
        }
    }

    fn score(&self, value: i32) -> Score {
        Score::estimate(f64::from(value) / f64::from(self.search.resolution()))
    }

    fn line(&self, first: G::Move, depth: u32) -> Vec<G::Move> {
        let (mut line, mut state) = (vec![first], self.game.play(self.state, first));
        while line.len() < depth as usize
            && matches!(self.game.turn(&state), Turn::Seat(_))
            && let Some(mv) = self.search.table_move(&state, self.table)
        {
            line.push(mv);
            state = self.game.play(&state, mv);
        }
        line
    }
}

impl<G: Game> DepthSearch<G::Move> for SelectiveRoot<'_, G> {
    fn root(&mut self, moves: &mut [G::Move], depth: u32, all_moves: bool) -> Deepened<G::Move> {
        if depth == 1 {
            self.meter.grant(1 << 12);
        }
        let (mut best, mut scored, mut complete) = (-INFINITE, Vec::new(), true);
        for index in 0..moves.len() {
            let (mv, child) = (moves[index], self.game.play(self.state, moves[index]));
            let is_exact = self.search.is_exact(&child, depth - 1);
            complete &= is_exact;
            let mut guess = if index == 0 { self.expected } else { None };
            if index > 0 && !all_moves {
                let bound = self.bound(&child, depth, (best, best + 1))?;
                if bound <= best {
                    continue;
                }
                (guess, self.improvement) = (Some(bound), Some((bound, mv)));
            }
            let value = self.value(&child, depth, guess)?;
            scored.extend(all_moves.then(|| Scored { mv, score: self.score(value), complete: is_exact }));
            if value > best {
                best = value;
                moves[..=index].rotate_right(1);
            }
            self.improvement = Some((best, moves[0]));
        }
        (self.expected, self.improvement) = (Some(best), None);
        self.meter.withdraw_grant();
        self.meter.report();
        let pv = self.line(moves[0], depth);
        Ok(Iteration { score: self.score(best), complete, pv, moves: scored, trace: None })
    }

    fn improvement(&mut self) -> Option<(Score, Vec<G::Move>)> {
        self.improvement.map(|(value, mv)| (self.score(value), vec![mv]))
    }

    fn has_reduced(&self) -> bool {
        false
    }
}
