//! Which move to try first. Alpha-beta cuts most when the best move comes first.
//!
//! The table's move leads. The others follow by the game's own hint, plus what this search has
//! learned: the last moves to cut at the same ply (killers), and those that cut most often anywhere
//! (Schaeffer, "The History Heuristic and Alpha-Beta Search Enhancements in Practice", 1989).

use plyforge_core::{Hints, MAX_SEATS, Seat, Value};

use crate::MAX_DEPTH;

const SLOTS: usize = 256;
/// History stays within this size; a sixteenth of it is added to a move's promise.
const HISTORY_LIMIT: i32 = 1024;
const KILLER_BONUS: i32 = 48;

/// Where in the tree a node is, and what is asked about it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub seat: Seat,
    pub depth: u32,
    pub ply: u32,
    pub alpha: Value,
    pub beta: Value,
    /// Whether its value is wanted, or only which side of `alpha` that lies on.
    pub principal: bool,
}

/// A move waiting to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    pub mv: M,
    /// Its place in the game's own order.
    pub index: u32,
    pub rank: i32,
}

pub(super) struct Ordering<G: Hints> {
    killers: Vec<Option<G::Move>>,
    history: [[i32; SLOTS]; MAX_SEATS],
}

impl<G: Hints> Ordering<G> {
    pub(super) fn new() -> Self {
        Ordering { killers: vec![None; MAX_DEPTH as usize + 1], history: [[0; SLOTS]; MAX_SEATS] }
    }

    /// Ranks the moves. Just above the leaves the game's hint costs more than it saves.
    #[inline]
    pub(super) fn rank(&self, game: &G, state: &G::State, frame: Frame, moves: &mut [Candidate<G::Move>]) {
        for candidate in moves {
            let promise = if frame.depth > 1 { game.promise(state, candidate.mv) } else { 0 };
            let history = self.history[frame.seat.index()][game.move_slot(state, candidate.mv) % SLOTS] / 16;
            let killer =
                if self.killers[frame.ply as usize] == Some(candidate.mv) { KILLER_BONUS } else { 0 };
            candidate.rank = promise.saturating_add(history + killer);
        }
    }

    /// Learns from a cut: the last of the moves `tried` made it, and the others failed to.
    #[inline]
    pub(super) fn learn(&mut self, game: &G, state: &G::State, frame: Frame, tried: &[Candidate<G::Move>]) {
        let step = (frame.depth * frame.depth).min(256) as i32;
        for (place, candidate) in tried.iter().enumerate() {
            let history = &mut self.history[frame.seat.index()][game.move_slot(state, candidate.mv) % SLOTS];
            let change = if place + 1 == tried.len() { step } else { -step };
            *history += change - *history * step / HISTORY_LIMIT;
        }
        self.killers[frame.ply as usize] = tried.last().map(|candidate| candidate.mv);
    }
}

/// Brings the highest rank to the front. A cut usually comes early, so a full sort would be wasted.
#[inline]
pub(super) fn promote_best<M>(moves: &mut [Candidate<M>]) {
    // With the place in its low bits, one number orders the moves, and no branch is mispredicted.
    let order = |(place, it): (usize, &Candidate<M>)| i64::from(it.rank) << 32 | i64::from(!(place as u32));
    let best = !(moves.iter().enumerate().map(order).fold(i64::MIN, i64::max) as u32) as usize;
    moves.swap(0, best);
}
