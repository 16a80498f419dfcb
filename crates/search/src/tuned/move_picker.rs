//! Which move to try first. Alpha-beta cuts most when the best move comes first.
//!
//! The table's move leads, and then the game's noisy moves. The others follow by the game's own hint, plus what this
//! search has learned: the last move to cut at the same ply (the killer), and each move's history. Most nodes end after
//! a move or two, so each stage is generated and ranked only when it is reached.

use plyforge_core::{Hints, Horizon};

use super::candidate::Candidate;
use super::evaluator::Evaluator;
use super::frame::Frame;
use super::history::Slot;
use super::search::Search;
use crate::trace::Tracer;

/// What a point of the game's hint, and being the killer, add to a move's history.
const PROMISE: i32 = 256;
const KILLER: i32 = 48 * PROMISE;
/// The table knows a move by its place among the game's moves, or by this and its place among the noisy ones.
const NOISY: u32 = 256;
/// The code of a move that the table cannot keep.
const UNKEPT: u32 = u32::MAX;

/// How far a node has come through its moves, which are on the search's stack.
pub(super) struct MovePicker {
    /// Where its moves begin, which was picked first, and which is next.
    pub start: usize,
    first: usize,
    next: usize,
    end: usize,
    /// Where the moves begin that have yet to be ranked.
    unranked: usize,
    /// Whether the moves that are not noisy are still to be generated.
    has_more: bool,
    /// Whether the first move is the table's.
    pub has_table_move: bool,
}

impl MovePicker {
    /// The number of moves that have been picked.
    #[inline(always)]
    pub fn picked(&self) -> usize {
        self.next - self.first
    }

    /// Whether the node is known to have only one move.
    #[inline(always)]
    pub fn is_single(&self) -> bool {
        self.end == self.start + 1 && !self.has_more
    }

    /// Leaves out the first move, which is the table's.
    #[inline(always)]
    pub fn skip_table_move(&mut self) {
        (self.first, self.next) = (self.start + 1, self.start + 1);
    }

    /// Leaves out the moves that are not noisy, unless they have been generated.
    #[inline(always)]
    pub fn keep_to_noisy_moves(&mut self) {
        self.has_more = false;
    }
}

/// Brings the highest rank to the front. A cut usually comes early, so a full sort would be wasted.
#[inline]
fn promote_best<M>(moves: &mut [Candidate<M>]) {
    // With the place in its low bits, one number orders the moves, and no branch is mispredicted.
    let order = |(place, it): (usize, &Candidate<M>)| i64::from(it.rank) << 32 | i64::from(!(place as u32));
    let best = !(moves.iter().enumerate().map(order).fold(i64::MIN, i64::max) as u32) as usize;
    moves.swap(0, best);
}

/// Whether the table's code is that of a noisy move.
pub(super) fn is_noisy(code: usize) -> bool {
    code >= NOISY as usize
}

impl<G: Hints, E: Evaluator<G>, T: Tracer<G>> Search<'_, G, E, T> {
    /// Generates a node's first stage of moves, with the table's in front. The caller takes them off the stack again.
    #[inline(always)]
    pub(super) fn list_moves(
        &mut self,
        state: &G::State,
        has_noisy_stage: bool,
        table_move: Option<usize>,
    ) -> MovePicker {
        let (start, has_more) = (self.stack.len(), has_noisy_stage && table_move.is_none_or(is_noisy));
        if has_more {
            let stack = &mut self.stack;
            self.game.noisy_moves(state, |mv| {
                stack.push(Candidate { mv, code: NOISY + (stack.len() - start) as u32, rank: 0 });
            });
        } else {
            self.generate(state, start);
        }
        let end = self.stack.len();
        let first =
            table_move.filter(|&code| is_noisy(code) == has_more).map(|code| start + code % NOISY as usize);
        let first = first.filter(|&at| at < end);
        if let Some(first) = first {
            self.stack.swap(start, first);
        }
        let has_table_move = first.is_some();
        MovePicker {
            start,
            first: start,
            next: start,
            end,
            unranked: start + usize::from(has_table_move),
            has_more,
            has_table_move,
        }
    }

    /// Adds all the moves to the stack, but for those that it has from `start` on.
    #[inline(always)]
    fn generate(&mut self, state: &G::State, start: usize) {
        let (listed, stack, mut place) = (start..self.stack.len(), &mut self.stack, 0);
        self.game.moves(state, |mv| {
            if !stack[listed.clone()].iter().any(|it| it.mv == mv) {
                stack.push(Candidate { mv, code: if place < NOISY { place } else { UNKEPT }, rank: 0 });
            }
            place += 1;
        });
    }

    /// The next move to try.
    #[inline(always)]
    pub(super) fn pick(
        &mut self,
        picker: &mut MovePicker,
        state: &G::State,
        frame: Frame,
    ) -> Option<Candidate<G::Move>> {
        if picker.next == picker.end && std::mem::take(&mut picker.has_more) {
            self.generate(state, picker.start);
            (picker.unranked, picker.end) = (picker.next, self.stack.len());
        }
        let (next, end) = (picker.next, picker.end);
        if next >= picker.unranked && next + 1 < end && (self.shared.techniques.ordering || frame.depth == 0)
        {
            if next == picker.unranked {
                self.rank(state, frame, next..end);
            }
            promote_best(&mut self.stack[next..end]);
        }
        picker.next += usize::from(next < end);
        (next < end).then(|| self.stack[next])
    }

    /// Leaves out the quiet moves among those that have been ranked and not yet picked.
    #[inline(always)]
    pub(super) fn drop_quiet_moves(&mut self, picker: &mut MovePicker, state: &G::State) {
        let mut kept = picker.next;
        for at in picker.next..picker.end {
            self.stack[kept] = self.stack[at];
            kept += usize::from(!self.game.may_reduce(state, self.stack[at].mv));
        }
        self.stack.truncate(kept);
        picker.end = kept;
    }

    /// Just above the leaves, the game's hint costs more than it saves, unless there are captures to tell apart.
    #[inline]
    fn rank(&mut self, state: &G::State, frame: Frame, moves: std::ops::Range<usize>) {
        let (game, killer, earlier) = (self.game, self.ply(frame.ply).killer, self.earlier_moves(frame.ply));
        let uses_hint = frame.depth > 1 || self.ply(frame.ply).horizon != Horizon::Quiet;
        for Candidate { mv, code, rank } in &mut self.stack[moves] {
            *rank = if uses_hint { game.promise(state, *mv).clamp(-1 << 22, 1 << 22) * PROMISE } else { 0 };
            if !(NOISY..UNKEPT).contains(code) {
                let slot = Slot::new(frame.seat, game.move_slot(state, *mv));
                *rank +=
                    self.memory.history.score(slot, earlier) + if killer == Some(*mv) { KILLER } else { 0 };
            }
        }
    }

    /// Learns from a cut: the last move that was picked made it, and the others failed to. Captures are ranked by what
    /// they take, and have no history.
    #[inline]
    pub(super) fn learn(&mut self, picker: &MovePicker, state: &G::State, frame: Frame) {
        let (game, horizon, earlier) =
            (self.game, self.ply(frame.ply).horizon, self.earlier_moves(frame.ply));
        let is_quiet = |mv| horizon == Horizon::Quiet || game.may_reduce(state, mv);
        let last = self.stack[picker.next - 1].mv;
        if !is_quiet(last) {
            return;
        }
        for tried in self.stack[picker.first..picker.next].iter().filter(|it| is_quiet(it.mv)) {
            let slot = Slot::new(frame.seat, game.move_slot(state, tried.mv));
            self.memory.history.learn(slot, earlier, frame.depth, tried.mv == last);
        }
        self.ply_mut(frame.ply).killer = Some(last);
    }
}
