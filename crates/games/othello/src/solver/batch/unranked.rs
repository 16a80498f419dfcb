//! A level with so few empty squares that its moves are chosen by their squares alone.

use super::column::{held, how_many, rows, vectors};
use super::level::{Level, ROW, SCORE, TARGET, find_moves, neighbours};
use super::{Search, go_alone};
use crate::board::around;
use crate::kernel::{Kernel, Lanes};
use crate::solver::shallow::odd_quadrants_in_lanes;

impl<K: Kernel> Search<'_, K> {
    #[inline(always)]
    pub(super) fn unranked(&mut self, level: &mut Level, below: &mut [Level], length: usize) {
        let empties = below.len() + 2;
        let mut open = step!(self, self.settle(level, length, empties));
        while open > 0 {
            let next = below.last_mut().expect("there is a level below");
            step!(self, self.play_next_moves(level, next, open));
            if empties > 3 && !go_alone(open, empties - 1) {
                step!(self, find_moves(self.rules, [&next.own, &next.other], &mut next.moves, open));
            }
            self.solve(below, &mut [], open);
            open = self.take_scores(level, below.last().expect("there is a level below"), open);
        }
    }

    /// Plays a move in each of the first `open` rows, into the same row of the next level.
    #[inline(always)]
    fn play_next_moves(&mut self, level: &mut Level, next: &mut Level, open: usize) {
        let (board, like, squares) = (&self.rules.board, self.rules.kernel.splat(0), &mut self.scratch[0]);
        let (corners, x_squares) =
            (like.splat(board.corners), like.splat(around(board.corners) & !board.rim));
        let both_targets = like.splat((board.area as u64 + 1) << TARGET);
        for row in vectors(like, open) {
            let empty = like.splat(board.squares) ^ level.own.load(like, row) ^ level.other.load(like, row);
            let moves = level.moves.load(like, row);
            let last_in_region = moves.prefer(!neighbours(empty)).prefer(odd_quadrants_in_lanes(empty));
            let disc = last_in_region.prefer(!x_squares).prefer(corners).lowest();
            level.moves.store(row, moves ^ disc);
            squares.store(row, disc.square());
            next.tags.store(
                row,
                (both_targets - level.tags.load(like, row).within(0xff << TARGET)) | rows(like, row),
            );
        }
        for row in vectors(like, open) {
            let (own, other, square) =
                (level.own.load(like, row), level.other.load(like, row), squares.load(like, row));
            let flips = own.flips(other, square);
            next.own.store(row, other ^ flips);
            next.other.store(row, own | flips | like.splat(1).shift_up(square));
        }
    }

    /// Takes the scores of those moves, and drops the rows that are done. Returns the number that remain.
    #[inline(always)]
    fn take_scores(&mut self, level: &mut Level, next: &Level, open: usize) -> usize {
        const BEST: u64 = 0xff << SCORE;
        let (like, scores, mut left) = (self.rules.kernel.splat(0), &mut self.scratch[0], 0);
        let area = like.splat((self.rules.board.area as u64) << SCORE);
        for row in vectors(like, open) {
            let (tag, moves) = (level.tags.load(like, row), level.moves.load(like, row));
            let score = next.scores.load(like, row).within(BEST);
            let best = (score - tag.within(BEST)).if_negative(tag.within(BEST), score);
            scores.store(row, tag.if_negative(best, area - best) | tag.within(ROW));
            let fails = (score - (tag << (SCORE - TARGET)).within(BEST)).negatives();
            let chosen = held(like, row, open) & fails & !moves.zeros();
            level.own.store_chosen(left, level.own.load(like, row), chosen);
            level.other.store_chosen(left, level.other.load(like, row), chosen);
            level.moves.store_chosen(left, moves, chosen);
            level.tags.store_chosen(left, tag.within(!BEST) | best, chosen);
            left += how_many(like, chosen);
        }
        // Every row's score is written, and those that are not final yet are written again later.
        for index in 0..open {
            level.scores[(scores[index] & ROW) as usize] = scores[index];
        }
        left
    }
}
