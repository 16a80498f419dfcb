//! The last two empty squares. Trying both orders for every position is quicker than finding out which are needed.

use super::Search;
use super::column::{held, how_many, rows, vectors};
use super::level::{Level, SCORE};
use crate::kernel::{Kernel, Lanes};

impl<K: Kernel> Search<'_, K> {
    #[inline(always)]
    pub(super) fn last_two(&mut self, level: &mut Level, length: usize) {
        let (board, like) = (self.rules.board, self.rules.kernel.splat(0));
        let [lower, higher, flipped, lost, won, first_score, second_score, stuck] = self.scratch;
        let (one, illegal) = (like.splat(1), like.splat(u64::MAX));
        self.nodes += length as u64;
        for row in vectors(like, length) {
            let empty = like.splat(board.squares) ^ level.own.load(like, row) ^ level.other.load(like, row);
            lower.store(row, empty.lowest().square());
            higher.store(row, (empty ^ empty.lowest()).square());
        }

        for (first, last, scores) in [(&*lower, &*higher, &mut *first_score), (higher, lower, second_score)] {
            for row in vectors(like, length) {
                flipped.store(
                    row,
                    level.own.load(like, row).flips(level.other.load(like, row), first.load(like, row)),
                );
            }
            for row in vectors(like, length) {
                let (flips, disc) = (flipped.load(like, row), one.shift_up(first.load(like, row)));
                let (own, other) =
                    (level.own.load(like, row) | flips | disc, level.other.load(like, row) ^ flips);
                let [by_other, by_own] = other.last_flips(own, last.load(like, row));
                lost.store(row, by_other);
                won.store(row, by_own.within(if self.rules.passes { u64::MAX } else { 0 }));
            }
            for row in vectors(like, length) {
                let (flips, lost, won) = (flipped.load(like, row), lost.load(like, row), won.load(like, row));
                let discs = (level.own.load(like, row) | flips).count() + one;
                // A square that neither side can take goes to the side that leads.
                let leads = (like.splat(board.area as u64 / 2 - 1) - discs) >> 63;
                let score = lost.if_zero(discs + won.if_zero(leads, won + one), discs - lost);
                scores.store(row, flips.if_zero(illegal, score));
            }
        }

        let mut without_moves = 0;
        for row in vectors(like, length) {
            let (first, second) = (first_score.load(like, row), second_score.load(like, row));
            let best = (first - second).if_negative(second, first);
            level.scores.store(row, (like.splat(board.area as u64) - best) << SCORE);
            let chosen = held(like, row, length) & best.negatives();
            stuck.store_chosen(without_moves, rows(like, row), chosen);
            without_moves += how_many(like, chosen);
        }
        for index in 0..without_moves {
            let row = stuck[index] as usize;
            let score = self.rules.pass_with_two_left(level.discs(row), level.threshold(&board, row));
            level.set_score(&board, row, score);
        }
    }
}
