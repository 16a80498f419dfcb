//! The selective search, used to order the exact solver's moves. It changes how long a solve takes, and never
//! the result.

use plyforge_core::Result;
use plyforge_search::solve::Goal;
use plyforge_search::{Meter, Stopped, TranspositionTable};

use super::probcut::Margins;
use super::{Midgame, Node, SHORT, Search, empties, key};
use crate::Othello;
use crate::kernel::Kernel;
use crate::patterns::{DISC, Indices, PatternEvaluation};
use crate::solver::{Adviser, Candidate, Discs, Finisher};

/// A guess deepens until it is this many moves short of the end, and then searches all the way.
const LEAP: i32 = 8;
/// From this depth on, a lead of this many discs is so likely to win that the guess stops there.
const CLEAR: (i32, i32) = (6, 16);
/// The move of a search that stopped further than this from the end is not worth trying before the others are ranked.
const TRUSTED: i32 = 6;
/// Values further than this many discs from the threshold are all alike.
const REACH: i32 = 20;
/// What a disc adds to a move's rank.
const WEIGHT: i32 = 6;

/// The final score that is nearest to a value.
fn even(value: i32) -> i32 {
    (value + DISC).div_euclid(2 * DISC) * 2
}

pub(crate) struct SelectiveAdviser<K> {
    midgame: Midgame<K>,
    table: TranspositionTable,
}

impl<K: Kernel> SelectiveAdviser<K> {
    /// An adviser for the standard game, with a table of this size.
    pub(crate) fn new(game: &Othello, kernel: K, bytes: usize) -> Result<Self> {
        let (evaluation, finisher) = (PatternEvaluation::shipped(game)?, Finisher::new(game, kernel)?);
        let margins = Margins::new(&evaluation.tables.spreads);
        let midgame = Midgame { kernel, finisher, evaluation, margins };
        Ok(SelectiveAdviser { midgame, table: TranspositionTable::new(bytes)? })
    }
}

impl<K: Kernel> Adviser for SelectiveAdviser<K> {
    /// Deepens iteratively, and at last searches selectively to the end.
    fn guess(&mut self, discs: Discs, moves: u64, goal: Goal, meter: &mut Meter) -> Result<i32, Stopped> {
        self.table.new_search();
        let node = Node { indices: Indices::of(discs.own, discs.other), discs, moves };
        let mut search = Search { shared: &self.midgame, table: &self.table, meter };
        let (empties, mut value) = (empties(discs), 0);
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

    fn table_move(&self, discs: Discs, moves: u64) -> Option<u8> {
        let entry = self.table.get(key(discs)).filter(|it| i32::from(it.depth) + TRUSTED >= empties(discs));
        entry?.best.filter(|square| moves >> (square % 64) & 1 == 1).map(|square| square as u8)
    }

    fn rank_moves(
        &self,
        discs: Discs,
        candidates: &mut [Candidate],
        depth: u32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let (low, high) = ((threshold - REACH) * DISC, (threshold + REACH) * DISC);
        let mut search = Search { shared: &self.midgame, table: &self.table, meter };
        self.midgame.kernel.run(
            #[inline(always)]
            move || {
                let indices = Indices::of(discs.own, discs.other);
                for Candidate { child, replies, rank, square } in candidates {
                    let indices = indices.after((*square).into(), discs.other ^ child.own);
                    let node = Node { indices, discs: *child, moves: *replies };
                    *rank += (-search.value(&node, depth, -high, -low)?).clamp(low, high) * WEIGHT / DISC;
                }
                Ok(())
            },
        )
    }
}
