//! The selective search, used to order the exact solver's moves. It changes how long a solve takes, and never
//! the result.

use std::sync::OnceLock;

use plyforge_core::Result;
use plyforge_search::solve::Goal;
use plyforge_search::{Clock, Meter, Stopped, TranspositionTable};

use super::DISC;
use super::node::Shared;
use super::probcut::Margins;
use super::search::{SHORT, Search, empties};
use crate::Othello;
use crate::kernel::Kernel;
use crate::nnue::Nnue;
use crate::solver::{Adviser, Candidate, Discs, Finisher, GuessContext, REACH};

/// A guess deepens until it is this many moves short of the end, and then searches all the way.
const LAST_GAP: i32 = 8;
/// From this depth on, a lead of this many discs is so likely to win that the guess stops there.
const CLEAR_DEPTH: i32 = 6;
const CLEAR_LEAD: i32 = 16;

/// How much of the usual margins of Multi-ProbCut a guess keeps. The larger the problem, the more a good guess is worth.
fn caution(empties: i32) -> f32 {
    (0.55 + 0.06 * (empties - 20) as f32).clamp(0.5, 1.2)
}

/// The searches to the end that a guess makes, each of which cuts more cautiously than the one before.
fn passes(empties: i32) -> i32 {
    ((empties - 18) / 2).clamp(1, 3)
}

/// The final score that is nearest to a value.
fn even(value: i32) -> i32 {
    (value + DISC).div_euclid(2 * DISC) * 2
}

struct HaltOnDrop<'a>(&'a Clock);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}

pub(crate) struct SelectiveAdviser<K> {
    midgame: Shared<K, Nnue>,
    table: TranspositionTable,
}

impl<K: Kernel> SelectiveAdviser<K> {
    /// An adviser for the standard game, with a table of this size.
    pub(crate) fn new(game: &Othello, kernel: K, bytes: usize) -> Result<Self> {
        let (estimator, finisher) = (Nnue::shipped(), Finisher::new(game, kernel)?);
        let margins = Margins::new(&estimator.spreads, 1.0);
        let midgame = Shared { kernel, finisher, estimator, margins };
        Ok(SelectiveAdviser { midgame, table: TranspositionTable::new(bytes)? })
    }

    /// Deepens iteratively, and at last searches to the end in passes of rising confidence.
    fn deepen(
        &self,
        (discs, moves): (Discs, u64),
        &GuessContext { goal, table, .. }: &GuessContext,
        thread: usize,
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        let node = self.midgame.node(discs, moves);
        let mut search = Search::new(&self.midgame, &self.table, meter);
        (search.helper, search.solver_table) = (thread, Some(table));
        let (empties, mut value) = (empties(discs), 0);
        for depth in (2 + empties % 2..=empties - LAST_GAP).step_by(2) {
            value = search.value(&node, depth as u32, -65 * DISC, 65 * DISC)?;
            let is_clear = goal == Goal::Outcome && depth >= CLEAR_DEPTH && value.abs() >= CLEAR_LEAD * DISC;
            if is_clear || value.abs() >= 64 * DISC {
                return Ok(even(value));
            }
        }
        let mut score = even(value).max(-62);
        for pass in 0..passes(empties) {
            let mut reaches = |score: i32| {
                let bar = (score - 1) * DISC;
                Ok(search.value(&node, (empties - SHORT + pass) as u32, bar, bar + 1)? > bar)
            };
            score = match goal {
                Goal::Outcome => 2 * i32::from(reaches(2)?),
                Goal::Score => highest_reached(score, reaches)?,
            };
        }
        Ok(score)
    }
}

/// The highest final score that is reached, found step by step from one that is near it.
fn highest_reached(
    mut score: i32,
    mut reaches: impl FnMut(i32) -> Result<bool, Stopped>,
) -> Result<i32, Stopped> {
    if score == -64 || reaches(score)? {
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

impl<K: Kernel> Adviser for SelectiveAdviser<K> {
    /// The first thread's search gives the answer. The others help it through the table.
    fn guess(&mut self, discs: Discs, moves: u64, context: &GuessContext) -> Result<i32, Stopped> {
        let GuessContext { threads, clock, .. } = *context;
        self.table.new_search();
        self.midgame.margins = Margins::new(&self.midgame.estimator.spreads, caution(empties(discs)));
        let (helpers, answer) = (Clock::unlimited(), OnceLock::new());
        threads.on_each(&|thread| {
            // The first thread to leave, for whatever reason, stops the helpers.
            let _stop = HaltOnDrop(&helpers);
            let meter = &mut if thread == 0 { clock } else { &helpers }.meter();
            let guess = self.deepen((discs, moves), context, thread, meter);
            if thread == 0 {
                answer.get_or_init(|| guess);
            }
        });
        clock.meter().add(helpers.nodes());
        answer.into_inner().expect("there is a first thread")
    }

    fn value_moves(
        &self,
        discs: Discs,
        candidates: &mut [Candidate],
        depth: u32,
        threshold: i32,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        let (low, high) = ((threshold - REACH) * DISC, (threshold + REACH) * DISC);
        let mut search = Search::new(&self.midgame, &self.table, meter);
        self.midgame.kernel.run(
            #[inline(always)]
            move || {
                let node = search.shared.node(discs, 0);
                for Candidate { child, replies, value, square, .. } in candidates {
                    let mut child = search.shared.child_with(&node, (*square).into(), *child, *replies);
                    child.estimate = search.shared.estimate(&child);
                    *value = if depth == 0 {
                        -child.estimate
                    } else {
                        -search.value(&child, depth, -high, -low)?
                    };
                }
                Ok(())
            },
        )
    }
}
