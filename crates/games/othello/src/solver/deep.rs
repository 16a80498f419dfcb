//! The null-window search of positions with many empty squares.

use plyforge_search::solve::{Bounds, Cancel, ExactTable, Goal, SolverThreads};
use plyforge_search::{Meter, Stopped};

use super::ordering::{Candidate, Candidates};
use super::shallow::{Discs, Rules, WORST, odd_quadrants};
use crate::board::count;
use crate::kernel::Kernel;
use crate::stability::SafeLines;

/// With this many empty squares or fewer, `shallow` takes over.
const FEW: i32 = 5;
// The fewest empty squares at which each of these repays its cost.
const TABLE: i32 = 8;
const CHILDREN_IN_TABLE: i32 = 11;
const SPLIT: i32 = 12;
const LOOK_AHEAD: i32 = 13;

/// A search with a strong evaluation, which tells the solver where to look first.
pub(crate) trait Adviser: Send + Sync {
    /// The final score that it expects of a root.
    fn guess(&mut self, discs: Discs, moves: u64, goal: Goal, meter: &mut Meter) -> Result<i32, Stopped>;

    /// The best of `moves`, if a deep search has found it.
    fn table_move(&self, discs: Discs, moves: u64) -> Option<u8>;

    /// Adds to each candidate's rank its value in a search of `depth` more moves.
    fn rank_moves(
        &self,
        discs: Discs,
        candidates: &mut [Candidate],
        depth: u32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<(), Stopped>;
}

/// What all threads of a search have in common.
pub(super) struct Shared<K> {
    pub rules: Rules<K>,
    pub table: ExactTable,
    pub workers: SolverThreads,
    pub adviser: Option<Box<dyn Adviser>>,
}

pub(super) struct Search<'a, 'm, K> {
    pub shared: &'a Shared<K>,
    pub meter: &'a mut Meter<'m>,
    pub cancel: &'a Cancel<'a>,
}

impl<K: Kernel> Search<'_, '_, K> {
    /// A lower bound of at least `threshold`, or an upper bound below it.
    #[inline(always)]
    pub(super) fn probe(&mut self, discs: Discs, empties: i32, threshold: i32) -> Result<i32, Stopped> {
        self.search(discs, self.shared.rules.moves(discs), empties, threshold)
    }

    #[inline(always)]
    fn search(&mut self, discs: Discs, moves: u64, empties: i32, threshold: i32) -> Result<i32, Stopped> {
        let rules = &self.shared.rules;
        if empties <= FEW {
            let (score, nodes) = rules.few(discs, threshold);
            self.meter.add(nodes.into());
            return Ok(score);
        }
        rules.kernel.run(
            #[inline(always)]
            move || self.node(discs, moves, empties, threshold),
        )
    }

    #[inline(always)]
    fn search_move(&mut self, candidate: &Candidate, empties: i32, threshold: i32) -> Result<i32, Stopped> {
        Ok(-self.search(candidate.child, candidate.replies, empties - 1, 1 - threshold)?)
    }

    #[inline(always)]
    fn node(&mut self, discs: Discs, mut moves: u64, empties: i32, threshold: i32) -> Result<i32, Stopped> {
        let Shared { rules, table, workers, adviser } = self.shared;
        self.meter.tick()?;
        if moves == 0 {
            let passed = discs.passed();
            return match rules.ending(discs) {
                Some(score) => Ok(score),
                None => Ok(-self.search(passed, rules.moves(passed), empties, 1 - threshold)?),
            };
        }

        // Step 1: the opponent's stable discs may already be too many.
        if rules.board.area - 2 * count(discs.other) + 2 * empties < threshold {
            let most = rules.board.area
                - 2 * count(SafeLines::new(&rules.board, discs.own | discs.other).stable(discs.other));
            if most < threshold {
                return Ok(most);
            }
        }

        // Step 2: the table may answer. If it only knows a good move, that may cut on its own.
        let (uses_table, nodes_before) = (empties >= TABLE, self.meter.nodes());
        let (mut best, mut best_square) = (WORST, Bounds::NO_MOVE);
        if uses_table {
            let mut known = table.get(discs.key());
            if let Some(score) = known.answer(threshold) {
                return Ok(score);
            }
            if empties >= SPLIT - 1 {
                self.cancel.check()?;
            }
            let wants_advice = empties >= LOOK_AHEAD && known.best == Bounds::NO_MOVE;
            if wants_advice && let Some(adviser) = adviser {
                known.best = adviser.table_move(discs, moves).unwrap_or(Bounds::NO_MOVE);
            }
            if known.best != Bounds::NO_MOVE {
                let child = rules.play(discs, known.best.into());
                (best, best_square) =
                    (-self.search(child, rules.moves(child), empties - 1, 1 - threshold)?, known.best);
                moves ^= 1 << known.best;
            }
        }

        if best < threshold {
            // Step 3: rank the other moves. The table may answer for one of their positions.
            let mut candidates = Candidates::new();
            candidates.fill(rules, discs, moves, odd_quadrants(rules.empty(discs)));
            if empties > TABLE {
                candidates.0.iter().for_each(|candidate| table.prefetch(candidate.child.key()));
            }
            if empties >= CHILDREN_IN_TABLE {
                candidates.0.retain(|candidate| {
                    let Some(score) = table.get(candidate.child.key()).answer(1 - threshold) else {
                        return true;
                    };
                    (best, best_square) = (best, best_square).max((-score, candidate.square));
                    false
                });
            }
            if empties >= LOOK_AHEAD && best < threshold && candidates.0.len() > 1 {
                if let Some(adviser) = adviser {
                    let depth = (empties + 1 - LOOK_AHEAD) as u32 / 3;
                    adviser.rank_moves(discs, &mut candidates.0, depth, threshold, self.meter)?;
                } else {
                    let depth = (empties + 2 - LOOK_AHEAD) as u32 / 3;
                    candidates.look_ahead(rules, depth, Some(threshold), self.meter)?;
                }
            }

            // Step 4: search them until one reaches the threshold.
            while best < threshold && !candidates.0.is_empty() {
                let may_split = empties >= SPLIT && best != WORST && candidates.0.len() > 1;
                let found = if may_split && workers.should_split(self.meter.nodes() - nodes_before) {
                    self.split(&mut candidates, empties, threshold)?
                } else {
                    let Some(candidate) = candidates.take_best() else { break };
                    (self.search_move(&candidate, empties, threshold)?, candidate.square)
                };
                (best, best_square) = (best.max(found.0), found.1);
            }
        }

        // Step 5: remember the result. The more it cost, the longer it is kept.
        if uses_table {
            let work = (self.meter.nodes() - nodes_before + 1).ilog2();
            table.put(discs.key(), Bounds::proven(best, threshold, best_square), work);
        }
        Ok(best)
    }

    /// Searches all the remaining moves, with any threads that are idle.
    #[cold]
    #[inline(never)]
    fn split(&mut self, others: &mut Candidates, empties: i32, threshold: i32) -> Result<(i32, u8), Stopped> {
        others.0.sort_unstable_by_key(|candidate| -candidate.rank);
        let (shared, moves) = (self.shared, &others.0[..]);
        let search = |index: usize, meter: &mut Meter, cancel: &Cancel| {
            Search { shared, meter, cancel }.search_move(&moves[index], empties, threshold)
        };
        let (score, index) =
            shared.workers.split(moves.len(), threshold, self.meter, self.cancel, &search)?;
        let square = moves[index].square;
        others.0.clear();
        Ok((score, square))
    }
}
