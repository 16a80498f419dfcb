//! The nodes that a thread is working on.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use arrayvec::ArrayVec;
use plyforge_search::solve::Bounds;

use super::tasks::Task;
use crate::solver::rules::{Discs, WORST};

/// A node's place among the others.
pub(super) type Id = u32;

/// A move that is to be searched.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub square: u8,
    /// The chance that it does not reach the threshold, in 255ths.
    pub fail_chance: u8,
}

impl Choice {
    /// The chance of failing of a move about which nothing is known.
    pub const UNKNOWN: u8 = 128;
    /// What leads to the node of a task.
    pub const ROOT: Choice = Choice { square: Bounds::NO_MOVE, fail_chance: Choice::UNKNOWN };

    /// The chance that the moves after it are needed.
    #[inline(always)]
    pub fn chance_of_going_on(self) -> f32 {
        f32::from(self.fail_chance) / 255.0
    }
}

/// How far a node has come.
pub(super) enum Phase {
    /// It has not been looked at.
    New,
    /// The latest walk went through it.
    Walked,
    /// It is under way, but has no leaf in the current batch.
    Resting,
    /// It waits for an earlier node with the same position.
    Repeated,
    /// It is a leaf, in this row of the batch.
    Queued(usize),
    /// Another thread is to search it.
    Offered(Arc<Task>),
}

/// A null-window search that is under way.
pub(super) struct Node {
    /// The position and its threshold, after any pass.
    pub discs: Discs,
    pub threshold: i32,
    pub has_passed: bool,
    pub empties: i32,
    /// The move that led here.
    pub choice: Choice,
    pub phase: Phase,
    /// The moves that have not been begun: those not yet ranked, and the ranked ones with the best last.
    pub unranked: u64,
    pub ranked: ArrayVec<Choice, 60>,
    /// The moves that are under way, as a list in the order of their ranks.
    pub first_child: Option<Id>,
    pub next_sibling: Option<Id>,
    /// The best of the moves that are done, and the nodes that they took.
    pub best: i32,
    pub best_square: u8,
    pub work: u64,
}

impl Node {
    /// Takes the score of a move. Returns whether the node has reached its threshold.
    #[inline(always)]
    pub fn record(&mut self, square: u8, score: i32) -> bool {
        if score > self.best {
            (self.best, self.best_square) = (score, square);
        }
        self.best >= self.threshold
    }

    /// Whether every move is done.
    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.first_child.is_none() && self.unranked == 0 && self.ranked.is_empty()
    }
}

#[derive(Default)]
pub(super) struct Nodes {
    all: Vec<Node>,
    free: Vec<Id>,
}

impl Nodes {
    pub fn clear(&mut self) {
        self.all.clear();
        self.free.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, discs: Discs, empties: i32, threshold: i32, choice: Choice) -> Id {
        let node = Node {
            discs,
            threshold,
            has_passed: false,
            empties,
            choice,
            phase: Phase::New,
            unranked: 0,
            ranked: ArrayVec::new(),
            first_child: None,
            next_sibling: None,
            best: WORST,
            best_square: Bounds::NO_MOVE,
            work: 0,
        };
        let Some(id) = self.free.pop() else {
            self.all.push(node);
            return self.all.len() as Id - 1;
        };
        self[id] = node;
        id
    }

    /// The link to the child of `parent` that follows `elder`, or to the first.
    #[inline(always)]
    pub fn link(&mut self, parent: Id, elder: Option<Id>) -> &mut Option<Id> {
        match elder {
            Some(elder) => &mut self[elder].next_sibling,
            None => &mut self[parent].first_child,
        }
    }

    /// Removes a node and all that is under way below it, on any thread.
    #[inline(always)]
    pub fn remove(&mut self, id: Id) {
        if let Phase::Offered(task) = &self[id].phase {
            task.cancel();
        }
        if self[id].first_child.is_some() {
            self.remove_children(id);
        }
        self.free.push(id);
    }

    pub fn remove_children(&mut self, id: Id) {
        while let Some(child) = self[id].first_child {
            self[id].first_child = self[child].next_sibling;
            self.remove(child);
        }
    }
}

impl Index<Id> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: Id) -> &Node {
        &self.all[id as usize]
    }
}

impl IndexMut<Id> for Nodes {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.all[id as usize]
    }
}
