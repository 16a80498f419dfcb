//! A depth-first search of one position with up to a dozen or so empty squares. Such a tree is too small to fill
//! batches. The selective search ends in it, and the solver gives it small problems whole.

use plyforge_core::Result;
use plyforge_search::solve::{Bounds, ExactTable};
use plyforge_search::{Meter, Stopped};

use super::ordering::Candidates;
use super::rules::{Discs, Rules, WORST};
use super::shallow::odd_quadrants;
use crate::Othello;
use crate::board::count;
use crate::kernel::Kernel;

/// With this many empty squares or fewer, ranking the moves does not pay.
const UNRANKED_EMPTIES: i32 = 5;
/// The fewest empty squares at which the transposition table pays.
const TABLE_EMPTIES: i32 = 8;

pub(crate) struct Finisher<K> {
    rules: Rules<K>,
    table: ExactTable,
}

impl<K: Kernel> Finisher<K> {
    pub(crate) fn new(game: &Othello, kernel: K) -> Result<Finisher<K>> {
        Ok(Finisher { rules: Rules::new(game, kernel), table: ExactTable::new(256 << 10, true)? })
    }

    #[inline(always)]
    pub(crate) fn rules(&self) -> &Rules<K> {
        &self.rules
    }

    pub(crate) fn clear(&mut self) {
        self.table.clear();
    }

    /// A lower bound of at least `threshold`, or an upper bound below it.
    #[inline(always)]
    pub(crate) fn probe(
        &self,
        discs: Discs,
        moves: u64,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        self.rules.kernel.run(
            #[inline(always)]
            move || self.node(discs, moves, threshold, meter),
        )
    }

    #[inline(always)]
    fn node(&self, discs: Discs, moves: u64, threshold: i32, meter: &mut Meter) -> Result<i32, Stopped> {
        let Finisher { rules, table } = self;
        let empty = rules.empty(discs);
        if count(empty) <= UNRANKED_EMPTIES {
            let (score, nodes) = rules.few(discs, threshold);
            meter.add(nodes.into());
            return Ok(score);
        }
        meter.tick()?;
        if moves == 0 {
            return match rules.ending(discs) {
                Some(score) => Ok(score),
                None => Ok(-self.probe(discs.passed(), rules.moves(discs.passed()), 1 - threshold, meter)?),
            };
        }

        // Step 1: the opponent's stable discs or the table may answer.
        if let Some(most) = rules.stability_cutoff(discs, count(empty), threshold) {
            return Ok(most);
        }
        let (uses_table, nodes_before) = (count(empty) >= TABLE_EMPTIES, meter.nodes());
        let known = if uses_table { table.get(discs.key()) } else { Bounds::UNKNOWN };
        if let Some(score) = known.answer(threshold) {
            return Ok(score);
        }

        // Step 2: search the table's move and then the others, until one reaches the threshold.
        let (mut candidates, mut best, mut best_square) = (Candidates::new(), WORST, Bounds::NO_MOVE);
        candidates.fill(rules, discs, moves, odd_quadrants(empty));
        if known.best != Bounds::NO_MOVE {
            candidates.put_first(known.best);
        }
        while best < threshold
            && let Some(candidate) = candidates.take_best()
        {
            best = best.max(-self.probe(candidate.child, candidate.replies, 1 - threshold, meter)?);
            best_square = candidate.square;
        }

        // Step 3: remember the result. The more it cost, the longer it is kept.
        if uses_table {
            let work = (meter.nodes() - nodes_before + 1).ilog2();
            table.put(discs.key(), Bounds::proven(best, threshold, best_square), work);
        }
        Ok(best)
    }
}
