//! A level that plays all its moves first, and searches those that leave the fewest good replies soonest.

use std::hint::select_unpredictable as select;

use super::Search;
use super::children::{Children, MOVES, WINDOW};
use super::column::{rows, vectors};
use super::level::{CAPACITY, FULL, Level, MOST_EMPTIES, PASSED, ROW, SCORE, TARGET, find_moves, neighbours};
use crate::kernel::{Kernel, Lanes};

/// A round of few positions is slow, and those whose best moves have failed will likely need all the others. So
/// after this many rounds, up to this many positions search the rest of their moves at once.
const SINGLE_MOVE_ROUNDS: u32 = 2;
const FEW_POSITIONS: usize = 15;
const _: () = assert!(FEW_POSITIONS * MOST_EMPTIES <= FULL && FULL < CAPACITY && MOST_EMPTIES < WINDOW);

// What adds to a move's cost, fitted to the node counts of endgames from our own games.
const REPLY: u32 = 8;
const CORNER_REPLY: u32 = 6;
/// A reply on a square without an empty neighbour.
const ISOLATED_REPLY: u32 = 4;
/// Each disc that the mover lacks in the corners, and on the rim beside the corners that it holds.
const WEAK_CORNER: u32 = 3;

/// For each number of moves, which places of a window belong to later positions.
static LATER: [[u16; WINDOW]; WINDOW] = {
    let (mut later, mut index) = ([[u16::MAX; WINDOW]; WINDOW], 0);
    while index < WINDOW * WINDOW {
        if index % WINDOW < index / WINDOW {
            later[index / WINDOW][index % WINDOW] = 0;
        }
        index += 1;
    }
    later
};

impl<K: Kernel> Search<'_, K> {
    #[inline(always)]
    pub(super) fn ranked(
        &mut self,
        level: &mut Level,
        children: &mut Children,
        below: &mut [Level],
        children_below: &mut [Children],
        length: usize,
    ) {
        let (mut open, mut round) = (step!(self, self.settle(level, length, below.len() + 2)), 0);
        let moves = children.list(level, open);
        step!(self, self.rank(children, moves));
        while open > 0 {
            let all_at_once = round >= SINGLE_MOVE_ROUNDS && open <= FEW_POSITIONS;
            let played = self.pass_down(
                children,
                below.last_mut().expect("there is a level below"),
                open,
                all_at_once,
            );
            self.solve(below, children_below, played);
            open = self.take_best_scores(
                level,
                children,
                below.last().expect("there is a level below"),
                open,
                played,
            );
            round += 1;
        }
    }

    /// Plays the listed moves, and finds the replies and the key of each.
    #[inline(always)]
    fn rank(&self, children: &mut Children, moves: usize) {
        let (board, like) = (&self.rules.board, self.rules.kernel.splat(0));
        for row in vectors(like, moves) {
            let (own, other) = (children.own.load(like, row), children.other.load(like, row));
            let square = children.replies.load(like, row);
            let flips = own.flips(other, square);
            children.own.store(row, other ^ flips);
            children.other.store(row, own | flips | like.splat(1).shift_up(square));
        }
        find_moves(self.rules, [&children.own, &children.other], &mut children.replies, moves);
        for row in vectors(like, moves) {
            let (mover, replies) = (children.other.load(like, row), children.replies.load(like, row));
            let empty = like.splat(board.squares) ^ mover ^ children.own.load(like, row);
            let corners = mover.within(board.corners);
            let anchored = (corners
                | (corners << 1 | corners >> 1 | corners << 8 | corners >> 8).within(board.rim))
                & mover;
            let cost = replies.count().times(REPLY)
                + replies.within(board.corners).count().times(CORNER_REPLY)
                + (replies & !neighbours(empty)).count().times(ISOLATED_REPLY)
                + (neighbours(mover) & empty).count()
                + (!anchored).count().times(WEAK_CORNER);
            let keys = children.keys[row % MOVES..].first_chunk_mut().expect("there are spare keys");
            (cost << WINDOW.ilog2() | rows(like, row).within(WINDOW as u64 - 1)).store_shorts(keys);
        }
    }

    /// Copies each parent's next child, or all the rest, into the next level. Returns their number.
    #[inline(always)]
    fn pass_down(&self, children: &mut Children, next: &mut Level, open: usize, all_at_once: bool) -> usize {
        let (both_targets, mut played) = ((self.rules.board.area as u64 + 1) << TARGET, 0);
        for parent in &mut children.parents[..open] {
            let keys = children.keys[usize::from(parent.first) % MOVES..]
                .first_chunk()
                .expect("there are spare keys");
            loop {
                let key = self.rules.kernel.least_key(
                    keys,
                    &LATER[usize::from(parent.moves) % WINDOW],
                    parent.floor,
                );
                let child = usize::from(parent.first) + usize::from(key.wrapping_sub(parent.first)) % WINDOW;
                (parent.floor, parent.left) = (key + 1, parent.left - 1);
                (next.own[played], next.other[played]) = (children.own[child], children.other[child]);
                next.moves[played] = children.replies[child];
                next.tags[played] = (both_targets - (parent.tag & 0xff << TARGET)) | played as u64;
                children.parent_rows[played % CAPACITY] = (parent.tag & ROW) as u16;
                played += 1;
                if !all_at_once || parent.left == 0 {
                    break;
                }
            }
        }
        played
    }

    /// Takes the scores of those children, and drops the parents that are done. Returns the number that remain.
    #[inline(always)]
    fn take_best_scores(
        &self,
        level: &mut Level,
        children: &mut Children,
        next: &Level,
        open: usize,
        played: usize,
    ) -> usize {
        for (row, &parent) in children.parent_rows[..played].iter().enumerate() {
            let best = &mut children.best[usize::from(parent) % CAPACITY];
            *best = (*best).max((next.scores[row] >> SCORE) as u8);
        }
        let (area, mut left) = (self.rules.board.area as u64, 0);
        for index in 0..open {
            let parent = children.parents[index % CAPACITY];
            let row = (parent.tag & ROW) as usize;
            let best = children.best[row % CAPACITY];
            level.scores[row] =
                select(parent.tag & PASSED != 0, best.into(), area - u64::from(best)) << SCORE;
            children.parents[left % CAPACITY] = parent;
            left += usize::from((best < (parent.tag >> TARGET) as u8) & (parent.left > 0));
        }
        left
    }
}
