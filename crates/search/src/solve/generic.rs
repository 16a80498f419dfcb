//! Solving any small game: alpha-beta to the end, remembering bounds by the whole state, so that no
//! two states are ever confused.

use std::collections::HashMap;

use plyforge_core::{Hints, Score, Seat, Turn};

use super::Solution;
use crate::trace::{Interval, everything};
use crate::{Clock, Meter, Stopped};

/// A line longer than this is taken for endless, before it overflows the stack or the scores.
const LONGEST_GAME: u32 = 1000;

/// The solver of games that have none of their own. Of equal wins it takes the fastest.
pub struct GenericSolver<G: Hints> {
    game: G,
    /// Wins count their moves from the state.
    known: HashMap<G::State, Interval>,
    capacity: usize,
}

impl<G: Hints> GenericSolver<G> {
    /// A solver that remembers about `megabytes` of states.
    pub fn new(game: G, megabytes: usize) -> Self {
        // A map that has just grown holds its old and its new buckets, and those are half empty.
        let capacity = crate::memory::granted(megabytes << 20) / size_of::<(G::State, Interval)>() / 4;
        GenericSolver { game, known: HashMap::new(), capacity }
    }

    /// Solves a state that is not over, or as much of it as the clock allows.
    pub fn solve(&mut self, state: &G::State, clock: &Clock) -> Solution<G::Move> {
        let (seat, moves, mut meter) =
            (self.game.viewpoint(state), self.game.legal_moves(state), clock.meter());
        let (mut best, mut alpha) = (moves[0], -Score::INFINITY);
        meter.add(1);
        let finished = moves.iter().try_for_each(|&mv| {
            let value =
                self.value(&self.game.play(state, mv), seat, (alpha, Score::INFINITY), 1, &mut meter)?;
            if value > alpha {
                (best, alpha) = (mv, value);
            }
            Ok::<(), Stopped>(())
        });
        let upper = if finished.is_ok() { alpha.points() } else { f64::INFINITY };
        Solution::new(alpha.points(), upper, Some(best))
    }

    /// The value for `seat` if it lies inside the window, and otherwise a bound on it.
    fn value(
        &mut self,
        state: &G::State,
        seat: Seat,
        window: Interval,
        ply: u32,
        meter: &mut Meter,
    ) -> Result<Score, Stopped> {
        let (alpha, beta) = window;
        match self.game.turn(state) {
            Turn::Seat(mover) if mover != seat => {
                return Ok(-self.value(state, mover, (-beta, -alpha), ply, meter)?);
            }
            Turn::Over(_) => return meter.tick().map(|()| self.game.final_score(state, seat, ply)),
            _ if ply > LONGEST_GAME => return Err(Stopped),
            _ => meter.tick()?,
        }
        let shift = |(low, high): Interval, plies: i32| (low.later(plies), high.later(plies));
        let (low, high) = shift(self.known.get(state).copied().unwrap_or(everything()), ply as i32);
        if low >= beta || low == high {
            return Ok(low);
        }
        if high <= alpha {
            return Ok(high);
        }

        let mut best = -Score::INFINITY;
        for mv in self.game.legal_moves(state) {
            let child = self.game.play(state, mv);
            best = best.max(self.value(&child, seat, (alpha.max(best), beta), ply + 1, meter)?);
            if best >= beta {
                break;
            }
        }

        if self.known.len() >= self.capacity {
            self.known.clear();
        }
        let learned = (if best > alpha { best } else { low }, if best < beta { best } else { high });
        self.known.insert(state.clone(), shift(learned, -(ply as i32)));
        Ok(best)
    }
}
