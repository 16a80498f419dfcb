//! What the parts of `best` ask of each other, and how they share a move's limits.

use std::time::Duration;

use plyforge_core::Game;

use crate::{Analysis, Clock, Limits, MoveTask, Playable, Player, Tuned};

/// The share of a move's limits that a solver gets before the search takes over.
const SOLVER_SHARE: f64 = 0.7;

/// A way to choose a move in a game of two players without chance.
pub trait MoveSearch<G: Game>: Send {
    /// Chooses among the task's moves.
    fn choose_among(&mut self, task: MoveTask<G>) -> Analysis<G::Move>;

    /// Forgets every earlier search, and seeds its random choices.
    fn reset(&mut self, seed: u64);

    /// Whether it is a selective search, which sees to the end of the game sooner than a solver does.
    fn is_selective(&self) -> bool {
        false
    }
}

impl<G: Playable> MoveSearch<G> for Tuned<G> {
    fn choose_among(&mut self, task: MoveTask<G>) -> Analysis<G::Move> {
        self.search(task, None)
    }

    fn reset(&mut self, seed: u64) {
        self.new_game(seed);
    }

    fn is_selective(&self) -> bool {
        self.selective.is_some()
    }
}

pub(super) fn solver_share(limits: &Limits) -> Limits {
    Limits {
        depth: None,
        time: limits.time.map(|time| time.mul_f64(SOLVER_SHARE)),
        nodes: limits.nodes.map(|nodes| (nodes as f64 * SOLVER_SHARE) as u64),
    }
}

/// What is left of a move's limits after the work on this clock.
pub(super) fn rest(limits: &Limits, clock: &Clock) -> Limits {
    Limits {
        time: limits.time.map(|time| time.saturating_sub(Duration::from_secs_f64(clock.seconds()))),
        nodes: limits.nodes.map(|nodes| nodes.saturating_sub(clock.nodes())),
        ..*limits
    }
}
