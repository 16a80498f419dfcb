//! The null-window search of a position with many empty squares.
//!
//! Alpha-beta needs a node's later moves only if the earlier ones fail. The adviser's values say how likely that
//! is, so the search goes on to every move that will probably be needed, without waiting for those before it. A
//! walk down the tree gathers the leaves of all these lines into one batch. A walk up passes their scores on, and
//! drops whatever a cutoff has made needless.

mod context;
mod nodes;
mod ranking;
mod tasks;
mod walk;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use plyforge_core::Result;
use plyforge_search::Stopped;
use plyforge_search::solve::SolverThreads;

pub(super) use self::context::Context;
use self::nodes::{Choice, Id};
use self::tasks::{Task, TaskQueue};
use self::walk::{Tree, Walk};
use super::rules::Discs;
use crate::board::count;
use crate::kernel::Kernel;

/// A thread with fewer leaves than this takes on another task.
const FEW_LEAVES: usize = 32;

/// The threads, each with a tree that is made when it is first needed.
pub(super) struct Workers {
    pub threads: SolverThreads,
    trees: Vec<Mutex<LazyLock<Tree>>>,
}

impl Workers {
    pub fn new(threads: usize) -> Result<Workers> {
        let trees = (0..threads.max(1)).map(|_| Mutex::new(LazyLock::new(Tree::new as _))).collect();
        Ok(Workers { threads: SolverThreads::new(threads)?, trees })
    }

    /// A lower bound of at least `threshold`, or an upper bound below it. What spare time proves of the `upcoming`
    /// searches, each a position with its threshold, is left in the table.
    pub fn probe<K: Kernel>(
        &self,
        context: &Context<K>,
        discs: Discs,
        threshold: i32,
        upcoming: Vec<(Discs, i32)>,
    ) -> Result<i32, Stopped> {
        // One thread is never idle, and would only waste work whenever the expectation is wrong.
        let upcoming = if self.trees.len() > 1 { upcoming } else { Vec::new() };
        let (root, queue) = (Task::new(discs, threshold), TaskQueue::new(upcoming));
        queue.offer(root.clone());
        self.threads.on_each(&|thread| {
            let mut tree = self.trees[thread].lock().unwrap_or_else(PoisonError::into_inner);
            tree.nodes.clear();
            tree.batch.forget();
            let walk = Walk { tree: &mut tree, context, meter: context.clock.meter() };
            let _stop = CancelOnDrop(&root);
            let _ = Worker { walk, queue: &queue, tasks: Vec::new(), upcoming: Vec::new() }.work(&root);
        });
        root.answer.get().map(|&(score, _)| score).ok_or(Stopped)
    }
}

/// Once one thread has left a search, for whatever reason, the others must not wait for its tasks.
struct CancelOnDrop<'a>(&'a Task);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// One thread's share of a search.
struct Worker<'a, K> {
    walk: Walk<'a, K>,
    queue: &'a TaskQueue,
    /// The tasks that it has taken, oldest first, each with its node.
    tasks: Vec<(Arc<Task>, Id)>,
    /// The nodes of the upcoming searches that it has begun.
    upcoming: Vec<Id>,
}

impl<K: Kernel> Worker<'_, K> {
    /// Works until the root has its answer.
    fn work(mut self, root: &Task) -> Result<(), Stopped> {
        let mut is_wanting = false;
        while root.answer.get().is_none() && !root.is_cancelled() {
            self.fill_batch()?;
            self.queue.set_wanting(&mut is_wanting, self.walk.tree.batch.len() < FEW_LEAVES);
            self.add_upcoming_leaves()?;
            if self.walk.tree.batch.len() == 0 {
                self.queue.wait(root);
                continue;
            }
            self.walk.solve_batch();
            for index in (0..self.tasks.len()).rev() {
                if let Some(score) = self.walk.ascend(self.tasks[index].1) {
                    self.close(index, Some(score));
                }
            }
            for index in (0..self.upcoming.len()).rev() {
                if self.walk.ascend(self.upcoming[index]).is_some() {
                    self.walk.tree.nodes.remove(self.upcoming.remove(index));
                }
            }
            for _ in 0..self.queue.demand(is_wanting) {
                if !self.tasks.iter().any(|&(_, id)| self.walk.offer(id, 1.0, self.queue)) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Gathers leaves from its tasks, and takes on more tasks while those are too few.
    fn fill_batch(&mut self) -> Result<(), Stopped> {
        self.walk.begin();
        let mut index = 0;
        while !self.walk.tree.batch.is_full() {
            if index == self.tasks.len() {
                let is_short = self.walk.tree.batch.len() < FEW_LEAVES;
                let Some(task) = is_short.then(|| self.queue.take()).flatten() else { break };
                let id = self.add_root(task.discs, task.threshold);
                self.tasks.push((task, id));
            }
            let (task, id) = &self.tasks[index];
            if task.is_cancelled() {
                self.close(index, None);
            } else if let Some(score) = self.walk.descend(*id, 1.0)? {
                self.close(index, Some(score));
            } else {
                index += 1;
            }
        }
        Ok(())
    }

    /// Fills up a small batch with leaves of the upcoming searches.
    fn add_upcoming_leaves(&mut self) -> Result<(), Stopped> {
        let mut index = 0;
        while self.walk.tree.batch.len() < FEW_LEAVES {
            if index == self.upcoming.len() {
                let Some((discs, threshold)) = self.queue.take_upcoming() else { break };
                let id = self.add_root(discs, threshold);
                self.upcoming.push(id);
            }
            match self.walk.descend(self.upcoming[index], 1.0)? {
                Some(_) => self.walk.tree.nodes.remove(self.upcoming.remove(index)),
                None => index += 1,
            }
        }
        Ok(())
    }

    fn add_root(&mut self, discs: Discs, threshold: i32) -> Id {
        let empties = count(self.walk.context.rules.empty(discs));
        self.walk.tree.nodes.add(discs, empties, threshold, Choice::ROOT)
    }

    /// Drops a task, and passes on its score if it has one.
    fn close(&mut self, index: usize, score: Option<i32>) {
        let (task, id) = self.tasks.remove(index);
        if let Some(score) = score {
            self.queue.answer(&task, score, self.walk.tree.nodes[id].work);
        }
        self.walk.tree.nodes.remove(id);
    }
}
