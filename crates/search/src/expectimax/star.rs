//! Alpha-beta with chance nodes (Ballard, "The *-Minimax Search Procedure for Trees Containing Chance
//! Nodes", 1983).
//!
//! If every value lies within known bounds, the rolls not yet searched can move an average only so
//! far. *Star1* stops when even that cannot bring it into the window. *Star2* first probes each roll
//! with one move, which bounds it from the mover's side, and often settles the average by that alone.

use std::cmp::Reverse;

use plyforge_core::{Moves, Seat, Turn};
use smallvec::SmallVec;

use super::walk::{Node, Walk, Window};
use crate::ranking::Ranking;
use crate::trace::Tracer;
use crate::{Playable, Stopped};

/// What is known about one roll.
#[derive(Clone, Copy)]
struct Roll<M> {
    mv: M,
    probability: f64,
    low: f64,
    high: f64,
}

/// The least and the most that the rolls add to the average, but for the one at `except`.
fn totals<M>(rolls: &[Roll<M>], except: Option<usize>) -> Window {
    let others = rolls.iter().enumerate().filter(|&(index, _)| Some(index) != except);
    others.fold((0.0, 0.0), |(low, high), (_, roll)| {
        (low + roll.probability * roll.low, high + roll.probability * roll.high)
    })
}

impl<G: Playable, T: Tracer<G>> Walk<'_, G, T> {
    /// The value for Max if it lies inside the window, and otherwise a bound on it.
    pub(super) fn star(&mut self, state: &G::State, depth: u32, window: Window) -> Result<f64, Stopped> {
        match self.visit(state, depth)? {
            Node::Leaf => Ok(self.leaf(state)),
            Node::Chance => self.chance(state, depth, window),
            Node::Choice(seat) => self.choice(state, seat, depth, window, usize::MAX),
        }
    }

    /// Alpha-beta over the `most` likeliest moves.
    fn choice(
        &mut self,
        state: &G::State,
        seat: Seat,
        depth: u32,
        (mut alpha, mut beta): Window,
        most: usize,
    ) -> Result<f64, Stopped> {
        let mut moves: Moves<(i32, G::Move)> = Moves::new();
        self.game.moves(state, |mv| moves.push((self.game.promise(state, mv), mv)));
        moves.rank_by_key(|&(promise, _)| Reverse(promise));
        let mut best = if seat == self.max { f64::NEG_INFINITY } else { f64::INFINITY };
        for &(_, mv) in moves.iter().take(most) {
            let value = self
                .follow(state, mv, (alpha, beta), |walk, child| walk.star(child, depth - 1, (alpha, beta)))?;
            if seat == self.max {
                (best, alpha) = (best.max(value), alpha.max(value));
            } else {
                (best, beta) = (best.min(value), beta.min(value));
            }
            if alpha >= beta {
                break;
            }
        }
        Ok(best)
    }

    fn chance(&mut self, state: &G::State, depth: u32, (alpha, beta): Window) -> Result<f64, Stopped> {
        let (game, (low, high)) = (self.game, self.bounds);
        let roll = |mv| Roll { mv, probability: game.probability(state, mv), low, high };
        let rolls = game.legal_moves(state).into_iter().map(roll);
        let mut rolls: SmallVec<[Roll<G::Move>; 21]> = rolls.filter(|roll| roll.probability > 0.0).collect();

        let count = rolls.len();
        let probes = (0..if self.probes { count } else { 0 }).map(|index| (true, index));
        for (is_probe, index) in probes.chain((0..count).map(|index| (false, index))) {
            // A value outside these two puts the average outside the window, whatever the other rolls give.
            let (least, most) = totals(&rolls, Some(index));
            let roll = &mut rolls[index];
            let (too_low, too_high) = ((alpha - most) / roll.probability, (beta - least) / roll.probability);
            let (from, to) = (too_low.max(roll.low), too_high.min(roll.high));
            if from < to && is_probe {
                self.probe(state, roll, depth, (from, to), (alpha, beta))?;
            } else if from < to {
                let value = self
                    .follow(state, roll.mv, (from, to), |walk, child| walk.star(child, depth, (from, to)))?;
                let value = value.clamp(roll.low, roll.high);
                (roll.low, roll.high) =
                    (if value > from { value } else { roll.low }, if value < to { value } else { roll.high });
            }
            if roll.high <= too_low {
                return Ok((most + roll.probability * roll.high).min(alpha));
            }
            if roll.low >= too_high {
                return Ok((least + roll.probability * roll.low).max(beta));
            }
        }
        Ok(totals(&rolls, None).0)
    }

    /// Searches one move after the roll, if the bound that this gives could cut the chance node.
    fn probe(
        &mut self,
        state: &G::State,
        roll: &mut Roll<G::Move>,
        depth: u32,
        (from, to): Window,
        (alpha, beta): Window,
    ) -> Result<(), Stopped> {
        let Turn::Seat(seat) = self.game.turn(&self.game.play(state, roll.mv)) else { return Ok(()) };
        let could_cut = if seat == self.max { beta < self.bounds.1 } else { alpha > self.bounds.0 };
        if !could_cut {
            return Ok(());
        }
        let value =
            self.follow(state, roll.mv, (from, to), |walk, child| match walk.visit(child, depth)? {
                Node::Leaf => Ok(walk.leaf(child)),
                _ => walk.choice(child, seat, depth, (from, to), 1),
            })?;
        if seat == self.max && value > from {
            roll.low = value.min(roll.high);
        } else if seat != self.max && value < to {
            roll.high = value.max(roll.low);
        }
        Ok(())
    }
}
