//! What a level does before it plays any move: passes, games that are over, transpositions, and cutoffs by stable discs.

use super::Search;
use super::column::{held, how_many, rows, vectors};
use super::level::{Level, PASSED, ROW, SCORE, TARGET};
use crate::kernel::{Kernel, Lanes};
use crate::stability::stable_in_lanes;

/// The fewest empty squares at which looking for stable discs pays.
const STABILITY: usize = 4;

impl<K: Kernel> Search<'_, K> {
    /// Scores the rows that need no search, and drops them. Returns the number of those that remain.
    #[inline(always)]
    pub(super) fn settle(&mut self, level: &mut Level, length: usize, empties: usize) -> usize {
        let any_ended = self.pass(level, length);
        let any_known = self.recent(empties).is_some_and(
            #[inline(always)]
            |recent| recent.recall(level, length),
        );
        let any_cut = empties >= STABILITY && self.cut_by_stability(level, length, empties);
        if !any_ended && !any_known && !any_cut {
            return length;
        }
        let (like, mut open) = (self.rules.kernel.splat(0), 0);
        for row in vectors(like, length) {
            let chosen = held(like, row, length) & !level.moves.load(like, row).zeros();
            for column in [&mut level.own, &mut level.other, &mut level.moves, &mut level.tags] {
                column.store_chosen(open, column.load(like, row), chosen);
            }
            open += how_many(like, chosen);
        }
        open
    }

    /// Passes wherever there is no move. Returns whether any game is over instead.
    #[inline(always)]
    fn pass(&mut self, level: &mut Level, length: usize) -> bool {
        let (board, like) = (&self.rules.board, self.rules.kernel.splat(0));
        let (stuck, mut without_moves, mut any_ended) = (&mut self.scratch[0], 0, false);
        for row in vectors(like, length) {
            let chosen = held(like, row, length) & level.moves.load(like, row).zeros();
            stuck.store_chosen(without_moves, rows(like, row), chosen);
            without_moves += how_many(like, chosen);
        }
        for index in 0..without_moves {
            let row = stuck[index] as usize;
            let passed = level.discs(row).passed();
            let moves = if self.rules.passes { self.rules.moves(passed) } else { 0 };
            if moves == 0 {
                level.set_score(board, row, board.final_margin(passed.other, passed.own));
                any_ended = true;
            } else {
                let target = board.area as u64 + 1 - (level.tags[row] >> TARGET);
                (level.own[row], level.other[row], level.moves[row]) = (passed.own, passed.other, moves);
                level.tags[row] = PASSED | target << TARGET | row as u64;
            }
        }
        any_ended
    }

    /// Scores the rows in which the opponent has too many stable discs, and takes their moves away. Returns whether
    /// there are any.
    #[inline(always)]
    fn cut_by_stability(&mut self, level: &mut Level, length: usize, empties: usize) -> bool {
        let (board, like) = (&self.rules.board, self.rules.kernel.splat(0));
        let area = like.splat(board.area as u64);
        // It is worth looking only where the opponent can spare about two discs for each empty square.
        let unstable = like.splat(2 * empties as u64);
        let ([others, taken, tags, found, ..], mut hopeful, mut cuts) = (&mut *self.scratch, 0, 0);
        for row in vectors(like, length) {
            let (other, tag) = (level.other.load(like, row), level.tags.load(like, row));
            let is_hopeful = (area - other.count() + unstable - (tag >> TARGET).within(0xff)).negatives();
            let chosen = held(like, row, length) & is_hopeful & !level.moves.load(like, row).zeros();
            others.store_chosen(hopeful, other, chosen);
            taken.store_chosen(hopeful, other | level.own.load(like, row), chosen);
            tags.store_chosen(hopeful, tag, chosen);
            hopeful += how_many(like, chosen);
        }
        for row in vectors(like, hopeful) {
            let stable = stable_in_lanes(board, others.load(like, row), taken.load(like, row)).count();
            let tag = tags.load(like, row);
            let chosen =
                held(like, row, hopeful) & (area - stable - (tag >> TARGET).within(0xff)).negatives();
            found.store_chosen(
                cuts,
                tag.if_negative(area - stable, stable) << SCORE | tag.within(ROW),
                chosen,
            );
            cuts += how_many(like, chosen);
        }
        for index in 0..cuts {
            let row = (found[index] & ROW) as usize;
            (level.scores[row], level.moves[row]) = (found[index], 0);
        }
        cuts > 0
    }
}
