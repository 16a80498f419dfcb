//! The two walks over a thread's tree: down, to fill a batch with leaves, and up, to use their scores.

use plyforge_search::solve::Bounds;
use plyforge_search::{Meter, Stopped};

use super::context::Context;
use super::nodes::{Choice, Id, Nodes, Phase};
use super::tasks::{Task, TaskQueue};
use crate::kernel::Kernel;
use crate::solver::batch::{Batch, MOST_EMPTIES};

/// The empty squares of a leaf.
const LEAF: i32 = MOST_EMPTIES as i32;
/// A move is searched, here or by another thread, once it is at least this likely to be needed.
const LEAST_NEED: f32 = 0.75;
/// The chance, in 255ths, that a move fails although an earlier search found it best.
const KNOWN_MOVE_FAILS: u8 = 100;
/// The fewest empty squares of a position that is offered to another thread.
const SMALLEST_TASK: i32 = 12;
/// The positions that one walk can recognise when it meets them again.
const MARKS: usize = 1 << 12;

/// What a thread keeps from one search to the next.
pub(super) struct Tree {
    pub nodes: Nodes,
    pub batch: Batch,
    /// The key of each position in the batch.
    leaves: Vec<[u64; 2]>,
    /// A hash of each position that the latest walk went through, and of the walk's number.
    marks: Vec<u64>,
    walks: u64,
    /// The mean number of nodes below a leaf of the latest batch.
    leaf_work: u64,
}

impl Tree {
    pub fn new() -> Tree {
        let batch = Batch::new(MOST_EMPTIES);
        Tree {
            nodes: Nodes::default(),
            batch,
            leaves: Vec::new(),
            marks: vec![0; MARKS],
            walks: 0,
            leaf_work: 0,
        }
    }
}

/// One thread's search.
///
/// A method that returns `Some` has finished its node. The score is for the side that was to move before any pass.
pub(super) struct Walk<'a, K> {
    pub tree: &'a mut Tree,
    pub context: &'a Context<'a, K>,
    pub meter: Meter<'a>,
}

impl<K: Kernel> Walk<'_, K> {
    /// Begins to fill a new batch.
    pub fn begin(&mut self) {
        self.tree.walks += 1;
        self.tree.batch.clear();
        self.tree.leaves.clear();
    }

    pub fn solve_batch(&mut self) {
        let nodes = self.tree.batch.solve(&self.context.rules);
        self.meter.add(nodes);
        self.tree.leaves.iter().for_each(|&key| self.context.table.prefetch(key));
        self.tree.leaf_work = nodes / self.tree.batch.len() as u64;
    }

    #[inline(always)]
    fn answer(&self, id: Id, score: i32) -> Option<i32> {
        Some(if self.tree.nodes[id].has_passed { -score } else { score })
    }

    /// Answers with the best score so far, which the table keeps. The more it cost, the longer it is kept.
    #[inline(always)]
    fn finish(&self, id: Id) -> Option<i32> {
        let node = &self.tree.nodes[id];
        let bounds = Bounds::proven(node.best, node.threshold, node.best_square);
        self.context.table.put(node.discs.key(), bounds, (node.work + 1).ilog2());
        self.answer(id, node.best)
    }

    /// Removes a child that has found its score. Returns whether that makes its parent reach the threshold.
    #[inline(always)]
    fn absorb(&mut self, parent: Id, elder: Option<Id>, child: Id, score: i32) -> bool {
        let nodes = &mut self.tree.nodes;
        *nodes.link(parent, elder) = nodes[child].next_sibling;
        nodes[parent].work += nodes[child].work;
        let square = nodes[child].choice.square;
        nodes.remove(child);
        nodes[parent].record(square, -score)
    }

    /// Passes the batch's scores up to a node.
    pub fn ascend(&mut self, id: Id) -> Option<i32> {
        let node = &mut self.tree.nodes[id];
        match node.phase {
            Phase::Queued(row) => {
                (node.best, node.work) =
                    (self.tree.batch.score(&self.context.rules.board, row), self.tree.leaf_work);
                return self.finish(id);
            }
            Phase::Walked => {
                node.phase = Phase::Resting;
                self.context.table.prefetch(node.discs.key());
            }
            _ => return None,
        }
        let mut elder = None;
        while let Some(child) = *self.tree.nodes.link(id, elder) {
            match self.ascend(child) {
                Some(score) if self.absorb(id, elder, child, score) => return self.finish(id),
                Some(_) => {}
                None => elder = Some(child),
            }
        }
        if self.tree.nodes[id].is_exhausted() { self.finish(id) } else { None }
    }

    /// Adds the leaves below a node to the batch, as far as they are likely to be needed. `need` is the chance
    /// that the node itself is.
    #[inline(always)]
    pub fn descend(&mut self, id: Id, need: f32) -> Result<Option<i32>, Stopped> {
        self.context.rules.kernel.run(
            #[inline(always)]
            move || self.visit(id, need),
        )
    }

    #[inline(always)]
    fn visit(&mut self, id: Id, mut need: f32) -> Result<Option<i32>, Stopped> {
        // Step 1: the node may be answered without a search.
        let node = &mut self.tree.nodes[id];
        let known = match &node.phase {
            Phase::New if node.empties > LEAF => self.open(id)?,
            Phase::New | Phase::Repeated => self.context.table.get(node.discs.key()).answer(node.threshold),
            Phase::Offered(task) => {
                let Some(&(score, work)) = task.answer.get() else { return Ok(None) };
                node.work += work;
                Some(score)
            }
            _ => None,
        };
        if let Some(score) = known {
            return Ok(self.answer(id, score));
        }

        // Step 2: a transposition waits until the table has its answer, and a leaf joins the batch.
        let Tree { nodes, batch, leaves, marks, walks, .. } = &mut *self.tree;
        let node = &mut nodes[id];
        let mark = node.discs.hash() ^ *walks;
        if std::mem::replace(&mut marks[(mark >> 32) as usize % MARKS], mark) == mark {
            node.phase = Phase::Repeated;
            return Ok(None);
        }
        if node.empties == LEAF {
            leaves.push(node.discs.key());
            node.phase = Phase::Queued(batch.push(&self.context.rules.board, node.discs, node.threshold));
            return Ok(None);
        }
        node.phase = Phase::Walked;

        // Step 3: go on with the moves in order. Each that is unfinished makes the later ones less likely to matter.
        let mut elder = None;
        while need >= LEAST_NEED && !self.tree.batch.is_full() {
            let nodes = &mut self.tree.nodes;
            let must_rank =
                nodes.link(id, elder).is_none() && nodes[id].ranked.is_empty() && nodes[id].unranked != 0;
            if must_rank && self.context.rank(&mut nodes[id], &mut self.meter)? {
                return Ok(self.finish(id));
            }
            let Some(child) = self.child_after(id, elder) else { break };
            match self.descend(child, need)? {
                Some(score) if self.absorb(id, elder, child, score) => return Ok(self.finish(id)),
                Some(_) => {}
                None => {
                    (elder, need) = (Some(child), need * self.tree.nodes[child].choice.chance_of_going_on())
                }
            }
        }
        Ok(if self.tree.nodes[id].is_exhausted() { self.finish(id) } else { None })
    }

    /// Finds a new node's moves, and the one to try first if a search has named one. Returns its score, after any
    /// pass, if that is known at once.
    #[inline(always)]
    fn open(&mut self, id: Id) -> Result<Option<i32>, Stopped> {
        self.meter.tick()?;
        let (Context { rules, table, .. }, node) = (self.context, &mut self.tree.nodes[id]);
        node.unranked = rules.moves(node.discs);
        if node.unranked == 0 {
            if let Some(score) = rules.ending(node.discs) {
                return Ok(Some(score));
            }
            (node.discs, node.threshold, node.has_passed) = (node.discs.passed(), 1 - node.threshold, true);
            node.unranked = rules.moves(node.discs);
        }
        let known = table.get(node.discs.key());
        let score =
            known.answer(node.threshold).or(rules.stability_cutoff(node.discs, node.empties, node.threshold));
        if known.best != Bounds::NO_MOVE {
            node.unranked ^= 1 << known.best;
            node.ranked.push(Choice { square: known.best, fail_chance: KNOWN_MOVE_FAILS });
        }
        Ok(score)
    }

    /// The child that follows `elder`, or the first. It is made from the next ranked move if none is under way.
    #[inline(always)]
    fn child_after(&mut self, id: Id, elder: Option<Id>) -> Option<Id> {
        let nodes = &mut self.tree.nodes;
        if nodes.link(id, elder).is_none() {
            let node = &mut nodes[id];
            let choice = node.ranked.pop()?;
            let discs = self.context.rules.play(node.discs, choice.square.into());
            let (empties, threshold) = (node.empties - 1, 1 - node.threshold);
            *nodes.link(id, elder) = Some(nodes.add(discs, empties, threshold, choice));
        }
        *nodes.link(id, elder)
    }

    /// Offers the other threads the subtree nearest to this node that is likely to be needed, unless it is all
    /// that this thread has there. What was already proven in it stays in the table. Returns whether there was one.
    pub fn offer(&mut self, id: Id, mut need: f32, queue: &TaskQueue) -> bool {
        if !matches!(self.tree.nodes[id].phase, Phase::Resting)
            || self.tree.nodes[id].empties <= SMALLEST_TASK
        {
            return false;
        }
        let (mut elder, mut kept, mut spare) = (None, None, None);
        while spare.is_none()
            && need >= LEAST_NEED
            && let Some(child) = self.child_after(id, elder)
        {
            match (&self.tree.nodes[child].phase, kept) {
                (Phase::Offered(_), _) => {}
                (_, None) => kept = Some((child, need)),
                (_, Some(_)) => spare = Some(child),
            }
            (elder, need) = (Some(child), need * self.tree.nodes[child].choice.chance_of_going_on());
        }
        let Some(spare) = spare else {
            return kept.is_some_and(|(child, need)| self.offer(child, need, queue));
        };
        self.tree.nodes.remove_children(spare);
        let node = &mut self.tree.nodes[spare];
        let task = Task::new(node.discs, node.threshold);
        node.phase = Phase::Offered(task.clone());
        queue.offer(task);
        true
    }
}
