//! The selective search below the root.

use arrayvec::ArrayVec;
use plyforge_core::{Value, mix};
use plyforge_search::solve::{Bounds, ExactTable};
use plyforge_search::{Entry, Meter, Stopped, TranspositionTable};

use super::estimator::{DISC, Estimator};
use super::node::{Node, Shared, UNKNOWN};
use super::probcut::shallow;
use crate::board::{count, each};
use crate::kernel::Kernel;
use crate::solver::Discs;

/// Below every value.
const WORST: i32 = -100 * DISC;
/// With this many empty squares or fewer, solving is cheaper than a search that stops [`SHORT`] of the end.
const SOLVED_EMPTIES: i32 = 9;
pub(super) const SHORT: i32 = 2;
/// From this depth on, moves are ordered by a shallow search and not by the evaluation alone.
const LOOK_AHEAD: u32 = 7;

/// The least depth at which a helper searches the moves in an order of its own.
const HELPER_DEPTH: u32 = 6;

/// The solver is told the best move of a node with at least this many empty squares, unless the search stopped
/// further than this from the end. Its own ranking does as well with the others.
const FEWEST_ADVISED_EMPTIES: i32 = 13;
const LARGEST_TRUSTED_GAP: i32 = 10;

const CORNERS: u64 = 0x8100_0000_0000_0081;
const BESIDE_CORNERS: u64 = 0x42c3_0000_0000_c342;

#[inline(always)]
pub(super) fn empties(discs: Discs) -> i32 {
    count(!(discs.own | discs.other))
}

/// How far `depth` exceeds the first depth that reaches the end of the game.
#[inline(always)]
pub(super) fn overshoot(empties: i32, depth: u32) -> i32 {
    depth as i32 + SHORT - empties
}

#[inline(always)]
pub(super) fn is_solved(empties: i32, depth: u32) -> bool {
    depth > 0 && empties <= SOLVED_EMPTIES && overshoot(empties, depth) >= 0
}

/// One thread's search.
pub(super) struct Search<'a, 'm, K, E> {
    pub shared: &'a Shared<K, E>,
    table: &'a TranspositionTable,
    meter: &'a mut Meter<'m>,
    /// By the number of empty squares, the last move that was best one move from the horizon.
    killers: [u8; 64],
    /// Not zero for a thread that only helps another through the table.
    pub helper: usize,
    /// The exact solver's table, if this search prepares a solve.
    pub solver_table: Option<&'a ExactTable>,
}

impl<'a, 'm, K: Kernel, E: Estimator> Search<'a, 'm, K, E> {
    pub fn new(shared: &'a Shared<K, E>, table: &'a TranspositionTable, meter: &'a mut Meter<'m>) -> Self {
        Search { shared, table, meter, killers: [0; _], helper: 0, solver_table: None }
    }

    /// The value if it lies inside the window, and otherwise a bound.
    #[inline(always)]
    pub fn value(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let kernel = self.shared.kernel;
        match depth {
            0 => Ok(self.shared.estimate(node)),
            _ if node.moves == 0 || is_solved(empties(node.discs), depth) => {
                self.pass_or_solve(node, depth, alpha, beta)
            }
            1 => match self.static_cut(node, depth, alpha, beta) {
                Some(value) => Ok(value),
                None => kernel.run(
                    #[inline(always)]
                    move || self.last_move(node, beta),
                ),
            },
            _ => kernel.run(
                #[inline(always)]
                move || self.inner(node, depth, alpha, beta),
            ),
        }
    }

    /// The result of a shallow null-window search, if a known evaluation predicts it with enough confidence.
    #[inline(always)]
    fn static_cut(&self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Option<i32> {
        if node.estimate == UNKNOWN || beta != alpha + 1 {
            return None;
        }
        let margin = self.shared.margins.get(0, empties(node.discs), depth)?;
        if node.estimate > alpha + margin {
            Some(beta)
        } else {
            (node.estimate <= alpha - margin).then_some(alpha)
        }
    }

    fn pass_or_solve(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        self.meter.tick()?;
        if is_solved(empties(node.discs), depth) {
            return self.solve(node, alpha, beta);
        }
        match self.shared.finisher.rules().ending(node.discs) {
            Some(score) => Ok(score * DISC),
            None => Ok(-self.value(&self.shared.passed(node), depth, -beta, -alpha)?),
        }
    }

    /// Asks the solver whether the score is above `alpha`, and then above each answer, until one reaches `beta`.
    #[inline(always)]
    fn solve(&mut self, node: &Node, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let mut least = None;
        loop {
            let threshold = least.unwrap_or(alpha.div_euclid(DISC).max(-65)).min(64) + 1;
            match self.shared.finisher.probe(node.discs, node.moves, threshold, self.meter)? {
                bound if bound < threshold => return Ok(least.unwrap_or(bound) * DISC),
                bound if bound * DISC >= beta => return Ok(bound * DISC),
                bound => least = Some(bound),
            }
        }
    }

    /// A node one move from the horizon. Ranking its moves would cost as much as searching them.
    #[inline(always)]
    fn last_move(&mut self, node: &Node, beta: i32) -> Result<i32, Stopped> {
        self.meter.tick()?;
        let killer = &mut self.killers[empties(node.discs) as usize % 64];
        let (mut best, mut moves, first) = (WORST, node.moves, 1 << (*killer % 64));
        while moves != 0 && best < beta {
            let prefer =
                |moves: u64, squares: u64| if moves & squares != 0 { moves & squares } else { moves };
            let square = prefer(prefer(prefer(moves, first), CORNERS), !BESIDE_CORNERS).trailing_zeros();
            moves ^= 1 << square;
            self.meter.add(1);
            let value = -self.shared.evaluate(&self.shared.child(node, square));
            if value > best {
                (best, *killer) = (value, square as u8);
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
        let node = &Node { estimate: self.shared.estimate(node), ..*node };
        let bar = if node.estimate > alpha { alpha + margin } else { alpha - margin };
        let value = self.value(node, shallow(depth), bar, bar + 1)?;
        Ok(((value > bar) == (node.estimate > alpha)).then_some(alpha + i32::from(value > bar)))
    }

    /// The child of a node that is searched to `depth`.
    #[inline(always)]
    fn evaluated_child(&mut self, node: &Node, square: u32, depth: u32) -> Node {
        let mut child = self.shared.child(node, square);
        if depth > 2 {
            self.table.prefetch(child.discs.hash());
        }
        self.meter.add(1);
        child.estimate = self.shared.evaluate(&child);
        child
    }

    /// How soon a move is tried. Few replies make a small tree, which counts most when it runs to the end.
    #[inline(always)]
    fn rank(&mut self, child: &Node, depth: u32, alpha: i32, beta: i32) -> Result<i32, Stopped> {
        let (empties, reach) = (empties(child.discs), 12 * DISC);
        let reply = if overshoot(empties + 1, depth) >= 0 { 2 * DISC } else { DISC / 2 };
        let value = match depth.min(empties as u32) {
            depth if depth < LOOK_AHEAD || empties <= SOLVED_EMPTIES + 4 => child.estimate,
            depth => self.value(child, (depth + 3 - LOOK_AHEAD) / 3, -beta - reach, -alpha + reach)?,
        };
        Ok(-value - reply * count(child.moves))
    }

    /// Leaves a node's best move in the solver's table, without any bound.
    #[inline(always)]
    fn advise_solver(&self, discs: Discs, depth: i32, best: Option<usize>) {
        if let Some((table, best)) = self.solver_table.zip(best)
            && (FEWEST_ADVISED_EMPTIES..=depth + LARGEST_TRUSTED_GAP).contains(&empties(discs))
        {
            table.put(discs.key(), Bounds { best: best as u8, ..Bounds::UNKNOWN }, empties(discs) as u32);
        }
    }

    #[inline(always)]
    fn inner(&mut self, node: &Node, depth: u32, first_alpha: i32, beta: i32) -> Result<i32, Stopped> {
        self.meter.tick()?;
        // Step 1: off the principal line, the table or a shallow search may answer. Near the horizon the search
        // is quicker than the table.
        let (key, mut alpha, is_null) = (node.discs.hash(), first_alpha, beta == first_alpha + 1);
        let is_shallow = shallow(depth) < 2 && node.estimate != UNKNOWN;
        if is_null
            && is_shallow
            && let Some(value) = self.probable_cut(node, depth, alpha)?
        {
            return Ok(value);
        }
        let entry = self.table.get(key);
        if is_null && let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
            let value = entry.score.0 as i32;
            if entry.at_least && value >= beta || entry.at_most && value <= alpha {
                return Ok(value);
            }
        }
        if is_null
            && !is_shallow
            && let Some(value) = self.probable_cut(node, depth, alpha)?
        {
            return Ok(value);
        }

        // Step 2: the table's move often cuts before the others need ranking.
        let mut square = entry.and_then(|entry| entry.best).filter(|&it| node.moves >> (it % 64) & 1 == 1);
        let (mut best, mut moves) = (WORST, node.moves);
        if let Some(square) = square {
            let child = self.evaluated_child(node, square as u32, depth);
            best = -self.value(&child, depth - 1, -beta, -alpha)?;
            (alpha, moves) = (alpha.max(best), moves ^ 1 << square);
        }

        // Step 3: rank the others, and search them until one cuts.
        let (mut children, mut ranks) = (ArrayVec::<(Node, u32), 60>::new(), ArrayVec::<i32, 60>::new());
        for square in each(if best < beta { moves } else { 0 }) {
            let child = self.evaluated_child(node, square, depth);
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
            if self.helper > 0 && depth >= HELPER_DEPTH && ranks.len() + 1 == children.len() {
                // All the moves will likely be needed now. The first helper takes them from the worst, and the
                // others in shuffled orders.
                let shuffle = (mix(self.helper as u64 - 1) & 0xffff) as i32;
                ranks.iter_mut().for_each(|rank| *rank ^= !shuffle << 6);
            }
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
            self.advise_solver(node.discs, depth.into(), square);
        }
        Ok(best)
    }
}
