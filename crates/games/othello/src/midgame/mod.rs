//! The search that `best` uses until it can solve: a principal variation search that keeps the
//! patterns up to date from move to move, and cuts by [Multi-ProbCut](probcut).
//!
//! Once a depth reaches the end of the game, each further one cuts more cautiously, until one cuts
//! nothing and is exact. A pass uses up no depth.

mod adviser;
mod probcut;
mod spreads;

use std::sync::Arc;

use arrayvec::ArrayVec;
use plyforge_core::{Result, Value, mix, with_simd};
use plyforge_search::{Entry, Meter, Selective, Stopped, TranspositionTable};

pub(crate) use self::adviser::SelectiveAdviser;
use self::probcut::{CONFIDENCE, Margins, shallow};
pub(crate) use self::spreads::measure_spreads;
use crate::board::{count, each};
use crate::kernel::Kernel;
use crate::patterns::{DISC, Indices, PatternEvaluation};
use crate::solver::{Discs, Finisher};
use crate::{Move, Othello, State};

/// Below every value.
const WORST: i32 = -100 * DISC;
/// With this many empty squares or fewer, solving is cheaper than a search that stops [`SHORT`] of the end.
const FEW: i32 = 11;
const SHORT: i32 = 2;
/// From this depth on, moves are ordered by a shallow search and not by the evaluation alone.
const LOOK_AHEAD: u32 = 7;

pub(crate) fn new(
    game: &Othello,
    evaluation: Arc<PatternEvaluation>,
    spreads: &[f32],
) -> Result<Box<dyn Selective<Othello>>> {
    Ok(with_simd!(game.simd, kernel => {
        Box::new(Midgame { kernel, finisher: Finisher::new(game, kernel)?, evaluation, margins: Margins::new(spreads) })
    }))
}

struct Midgame<K> {
    kernel: K,
    finisher: Finisher<K>,
    evaluation: Arc<PatternEvaluation>,
    margins: Margins,
}

/// A position with its pattern indices and its legal moves.
#[derive(Clone, Copy)]
struct Node {
    indices: Indices,
    discs: Discs,
    moves: u64,
}

#[inline(always)]
fn empties(discs: Discs) -> i32 {
    count(!(discs.own | discs.other))
}

#[inline(always)]
fn key(discs: Discs) -> u64 {
    mix(discs.own.wrapping_add(mix(discs.other)))
}

/// How far `depth` exceeds the first depth that reaches the end of the game.
#[inline(always)]
fn overshoot(empties: i32, depth: u32) -> i32 {
    depth as i32 + SHORT - empties
}

#[inline(always)]
fn is_solved(empties: i32, depth: u32) -> bool {
    depth > 0 && empties <= FEW && overshoot(empties, depth) >= 0
}

struct Search<'a, 'm, K> {
    shared: &'a Midgame<K>,
    table: &'a TranspositionTable,
    meter: &'a mut Meter<'m>,
}

impl<K: Kernel> Search<'_, '_, K> {
    #[inline(always)]
    fn child(&self, node: &Node, square: u32) -> Node {
        let kernel = self.shared.kernel;
        let flips = kernel.flips(node.discs.own, node.discs.other, square);
        let (indices, discs) = (node.indices.after(square, flips), node.discs.after(square, flips));
        Node { indices, discs, moves: kernel.moves(discs.own, discs.other) }
    }

    #[inline(always)]
    fn estimate(&self, node: &Node) -> i32 {
        self.shared.evaluation.value(self.shared.kernel, node.discs, node.moves, &node.indices)
    }

    /// The value if it lies inside the window, and otherwise a bound.
    fn value(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        self.shared.kernel.run(
            #[inline(always)]
            move || {
                self.meter.tick()?;
                match depth {
                    _ if is_solved(empties(node.discs), depth) => self.solve(node.discs, alpha, beta),
                    _ if node.moves == 0 => self.pass(node, depth, alpha, beta),
                    0 => Ok(self.estimate(node)),
                    1 => self.last_move(node, alpha, beta),
                    _ => self.inner(node, depth, alpha, beta),
                }
            },
        )
    }

    #[cold]
    fn pass(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let (rules, discs) = (self.shared.finisher.rules(), node.discs.passed());
        if let Some(score) = rules.ending(node.discs) {
            return Ok(score * DISC);
        }
        let passed = Node { indices: node.indices.passed(), discs, moves: rules.moves(discs) };
        Ok(-self.value(&passed, depth, -beta, -alpha)?)
    }

    /// Asks the solver whether the score is above `alpha`, and then above each answer, until one reaches `beta`.
    #[inline(always)]
    fn solve(&mut self, discs: Discs, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut least = None;
        loop {
            let threshold = least.unwrap_or(alpha.div_euclid(DISC).max(-65)).min(64) + 1;
            match self.shared.finisher.probe(discs, threshold, self.meter)? {
                bound if bound < threshold => return Ok(least.unwrap_or(bound) * DISC),
                bound if bound * DISC >= beta => return Ok(bound * DISC),
                bound => least = Some(bound),
            }
        }
    }

    #[inline(always)]
    fn last_move(&mut self, node: &Node, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut best = WORST;
        for square in each(node.moves) {
            let child = self.child(node, square);
            self.meter.add(1);
            let value =
                if child.moves == 0 { self.pass(&child, 0, -beta, -alpha)? } else { self.estimate(&child) };
            best = best.max(-value);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }

    /// The result of a null-window search, if a shallow search predicts it with enough confidence.
    #[inline(always)]
    fn probable_cut(&mut self, node: &Node, depth: u32, alpha: i32) -> Result<Option<i32>, Stopped> {
        let empties = empties(node.discs);
        let (confidence, depth) = (overshoot(empties, depth).max(0) as usize, depth.min(empties as u32));
        let Some(margin) = self.shared.margins.get(confidence, empties, depth) else { return Ok(None) };
        let estimate = self.estimate(node);
        let bar = if estimate > alpha { alpha + margin } else { alpha - margin };
        let value =
            if shallow(depth) == 0 { estimate } else { self.value(node, shallow(depth), bar, bar + 1)? };
        Ok(((value > bar) == (estimate > alpha)).then_some(alpha + i32::from(value > bar)))
    }

    /// How soon a move is tried. Few replies make a small tree, which counts most when it runs to the end.
    #[inline(always)]
    fn rank(&mut self, child: &Node, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let (empties, reach) = (empties(child.discs), 12 * DISC);
        let reply = if overshoot(empties + 1, depth) >= 0 { 2 * DISC } else { DISC / 2 };
        let value = match depth.min(empties as u32) {
            depth if depth < LOOK_AHEAD || empties <= FEW + 2 => self.estimate(child),
            depth => self.value(child, (depth + 3 - LOOK_AHEAD) / 3, -beta - reach, -alpha + reach)?,
        };
        Ok(-value - reply * count(child.moves))
    }

    #[inline(always)]
    fn inner(&mut self, node: &Node, depth: u32, first_alpha: i32, beta: i32) -> Result<i32, Stopped> {
        // Step 1: off the principal line, the table or a shallow search may answer.
        let (key, mut alpha) = (key(node.discs), first_alpha);
        let entry = self.table.get(key);
        if beta == alpha + 1 {
            if let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
                let value = entry.score.0 as i32;
                if entry.at_least && value >= beta || entry.at_most && value <= alpha {
                    return Ok(value);
                }
            }
            if let Some(value) = self.probable_cut(node, depth, alpha)? {
                return Ok(value);
            }
        }

        // Step 2: the table's move often cuts before the others need ranking.
        let mut square = entry.and_then(|entry| entry.best).filter(|&it| node.moves >> (it % 64) & 1 == 1);
        let (mut best, mut moves) = (WORST, node.moves);
        if let Some(square) = square {
            best = -self.value(&self.child(node, square as u32), depth - 1, -beta, -alpha)?;
            (alpha, moves) = (alpha.max(best), moves ^ 1 << square);
        }

        // Step 3: rank the others, and search them until one cuts.
        let (mut children, mut ranks) = (ArrayVec::<(Node, u32), 60>::new(), ArrayVec::<i32, 60>::new());
        for square in each(if best < beta { moves } else { 0 }) {
            let child = self.child(node, square);
            if depth > 2 {
                self.table.prefetch(self::key(child.discs));
            }
            self.meter.add(1);
            ranks.push(self.rank(&child, depth, alpha, beta)? << 6 | children.len() as i32);
            children.push((child, square));
        }
        while best < beta
            && let Some(at) = (0..ranks.len()).max_by_key(|&at| ranks[at])
        {
            let (child, tried) = &children[ranks.swap_remove(at) as usize % 64];
            let is_first = best == WORST;
            let mut value =
                -self.value(child, depth - 1, if is_first { -beta } else { -alpha - 1 }, -alpha)?;
            if !is_first && alpha < value && value < beta {
                value = -self.value(child, depth - 1, -beta, -alpha)?;
            }
            best = best.max(value);
            if value > alpha {
                (alpha, square) = (value, Some(*tried as usize));
            }
        }

        // Step 4: remember the result, unless a deeper search's is there.
        if entry.is_none_or(|entry| u32::from(entry.depth) <= depth) {
            let (score, depth) = (Value(best.into()), depth as u8);
            let entry =
                Entry { score, at_least: best > first_alpha, at_most: best < beta, depth, best: square };
            self.table.put(key, entry);
        }
        Ok(best)
    }
}

impl<K: Kernel> Selective<Othello> for Midgame<K> {
    fn resolution(&self) -> i32 {
        DISC
    }

    fn value(
        &self,
        state: &State,
        depth: u32,
        (alpha, beta): (i32, i32),
        table: &TranspositionTable,
        meter: &mut Meter,
    ) -> Result<i32, Stopped> {
        let State { own, other, moves, .. } = *state;
        let indices = self.kernel.run(
            #[inline(always)]
            || Indices::of(own, other),
        );
        let node = Node { indices, discs: Discs { own, other }, moves };
        Search { shared: self, table, meter }.value(&node, depth, alpha, beta)
    }

    fn is_exact(&self, &State { own, other, moves, .. }: &State, depth: u32) -> bool {
        let discs = Discs { own, other };
        is_solved(empties(discs), depth)
            || overshoot(empties(discs), depth) >= CONFIDENCE.len() as i32 && depth > 0
            || moves == 0 && self.finisher.rules().ending(discs).is_some()
    }

    fn table_move(&self, state: &State, table: &TranspositionTable) -> Option<Move> {
        let State { own, other, moves, .. } = *state;
        if moves == 0 {
            return Some(Move::PASS);
        }
        let square = table.get(key(Discs { own, other }))?.best?;
        (moves >> (square % 64) & 1 == 1).then_some(Move(square as u8))
    }

    fn clear(&mut self) {
        self.finisher.clear();
    }
}
