//! The further threads of a search (Lazy SMP). Each searches the whole position by itself, and leaves what it finds in
//! the table.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::root::Root;
use crate::deepening::Iteration;

/// What the helpers and the main thread tell each other besides.
pub(super) struct Helpers<M> {
    /// The depth that the main thread is searching.
    main_depth: AtomicU32,
    /// The greatest depth that a helper has completed, and its result.
    deepest: Mutex<Option<(u32, Iteration<M>)>>,
}

impl<M: Copy + PartialEq> Helpers<M> {
    pub fn new() -> Self {
        Helpers { main_depth: AtomicU32::new(1), deepest: Mutex::new(None) }
    }

    /// Notes that the main thread begins a depth.
    pub fn follow(&self, depth: u32) {
        self.main_depth.store(depth, Relaxed);
    }

    /// The work of the helper with this number, from 1. So that the threads differ, every other one keeps a ply ahead
    /// of the main thread, and each further pair takes the root's later moves in another order.
    pub fn help(&self, mut root: Root<M>, last_depth: u32, number: usize) {
        let (later_moves, mut depth) = (root.moves.len().saturating_sub(1).max(1), 1);
        while depth < last_depth {
            depth = (self.main_depth.load(Relaxed) + number as u32 % 2).clamp(depth + 1, last_depth);
            root.moves[1..].rotate_left(number / 2 % later_moves);
            let Ok(found) = root.deepen(depth, 1) else { return };
            let mut deepest = self.deepest.lock().unwrap_or_else(PoisonError::into_inner);
            if deepest.as_ref().is_none_or(|it| it.0 < depth) {
                *deepest = Some((depth, found));
            }
        }
    }

    /// A helper's result with its depth, if that is greater than this one.
    pub fn deeper_than(&self, depth: u32) -> Option<(u32, Iteration<M>)> {
        self.deepest.lock().unwrap_or_else(PoisonError::into_inner).take_if(|it| it.0 > depth)
    }
}
