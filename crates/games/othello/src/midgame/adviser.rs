//! The selective search as the exact solver's adviser. Its opinions change how long a solve takes, and
//! never the result.

use plyforge_core::InputError;
use plyforge_search::solve::Goal;
use plyforge_search::{Meter, Stopped, TranspositionTable};

use super::probcut::Margins;
use super::{Midgame, Node, SHORT, Search, empties, key};
use crate::Othello;
use crate::kernel::Kernel;
use crate::patterns::{DISC, Evaluator, Numbers};
use crate::solver::{Candidate, Discs, Finisher};

/// A survey deepens to this far short of the end, and then goes all the way.
const LEAP: i32 = 8;
/// From this depth on, a lead of this many discs is so likely to win that its proof needs no further survey.
const CLEAR: (i32, i32) = (6, 16);
/// The move of a search that stopped further short than this is not worth trying before the others are ranked.
const TRUSTED: i32 = 6;
/// Values further than this many discs from the threshold are all alike.
const REACH: i32 = 20;
/// What a disc adds to a move's rank.
const WEIGHT: i32 = 6;

/// The final score that is nearest to a value.
fn even(value: i32) -> i32 {
    (value + DISC).div_euclid(2 * DISC) * 2
}

pub(crate) struct Adviser<K> {
    midgame: Midgame<K>,
    table: TranspositionTable,
}

impl<K: Kernel> Adviser<K> {
    /// For the standard game, with a table of this size.
    pub(crate) fn new(game: &Othello, kernel: K, bytes: usize) -> Result<Adviser<K>, InputError> {
        let (evaluator, finisher) = (Evaluator::shipped(game)?, Finisher::new(game, kernel)?);
        let margins = Margins::new(&evaluator.tables.spreads);
        Ok(Adviser {
            midgame: Midgame { kernel, finisher, evaluator, margins },
            table: TranspositionTable::new(bytes)?,
        })
    }

    /// Searches ever deeper, and at last selectively to the end. Gives the score that it expects.
    pub(crate) fn survey(
        &mut self,
        discs: Discs,
        moves: u64,
        goal: Goal,
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        self.table.new_search();
        let (node, empties) =
            (Node { numbers: Numbers::of(discs.own, discs.other), discs, moves }, empties(discs));
        let (mut search, mut value) = (Search { shared: &self.midgame, table: &self.table, meter }, 0);
        for depth in (2 + empties % 2..=empties - LEAP).step_by(2) {
            value = search.value(&node, depth as u32, -65 * DISC, 65 * DISC)?;
            let is_clear = goal == Goal::Outcome && depth >= CLEAR.0 && value.abs() >= CLEAR.1 * DISC;
            if is_clear || value.abs() >= 64 * DISC {
                return Ok(even(value));
            }
        }
        let mut reaches = |score: i32| {
            let bar = (score - 1) * DISC;
            Ok(search.value(&node, (empties - SHORT) as u32, bar, bar + 1)? > bar)
        };
        if goal == Goal::Outcome {
            return Ok(if reaches(2)? { 2 } else { 0 });
        }
        let mut score = even(value).max(-62);
        if reaches(score)? {
            while score < 64 && reaches(score + 2)? {
                score += 2;
            }
        } else {
            score -= 2;
            while score > -64 && !reaches(score)? {
                score -= 2;
            }
        }
        Ok(score)
    }

    /// The best of `moves`, if a deep search has found it.
    #[inline(always)]
    pub(crate) fn remembered(&self, discs: Discs, moves: u64) -> Option<u8> {
        let entry = self.table.get(key(discs)).filter(|it| i32::from(it.depth) + TRUSTED >= empties(discs));
        entry?.best.filter(|square| moves >> (square % 64) & 1 == 1).map(|square| square as u8)
    }

    /// Adds to each rank what a search of `depth` more moves thinks of it.
    #[inline(always)]
    pub(crate) fn judge(
        &self,
        discs: Discs,
        candidates: &mut [Candidate],
        depth: u32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let (numbers, low, high) =
            (Numbers::of(discs.own, discs.other), (threshold - REACH) * DISC, (threshold + REACH) * DISC);
        let mut search = Search { shared: &self.midgame, table: &self.table, meter };
        for Candidate { child, replies, rank, square } in candidates {
            let numbers = numbers.after((*square).into(), discs.other ^ child.own);
            let value =
                search.value(&Node { numbers, discs: *child, moves: *replies }, depth, -high, -low)?;
            *rank += (-value).clamp(low, high) * WEIGHT / DISC;
        }
        Ok(())
    }
}
