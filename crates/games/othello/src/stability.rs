//! Discs that can never be flipped.

use crate::board::{Board, LEFT_EDGE, RIGHT_EDGE};

/// The squares in a line with one of `seeds`. Going up by `step` must not enter `barred_up`, nor
/// going down `barred_down`: that would be wrapping round the board.
#[inline(always)]
fn in_line_with(seeds: u64, step: u32, barred_up: u64, barred_down: u64) -> u64 {
    let (mut up, mut down, mut open_up, mut open_down) = (seeds, seeds, !barred_up, !barred_down);
    for step in [step, 2 * step, 4 * step] {
        up |= open_up & up << step;
        down |= open_down & down >> step;
        open_up &= open_up << step;
        open_down &= open_down >> step;
    }
    up | down
}

/// For each of the four lines through a square: whether it is full, or ends there. A disc cannot be
/// flipped along such a line.
#[derive(Clone, Copy)]
pub(crate) struct SafeLines([u64; 4]);

impl SafeLines {
    #[inline(always)]
    pub(crate) fn new(board: &Board, taken: u64) -> SafeLines {
        let empty = board.squares ^ taken;
        // Fold each row's empties into its first bit, and each column's into every row.
        let rows = [1, 2, 4].into_iter().fold(empty, |row, step| row | row >> step) & LEFT_EDGE;
        let columns = [8, 16, 32].into_iter().fold(empty, |column, step| column | column.rotate_right(step));
        SafeLines([
            board.sides | !rows.wrapping_mul(0xff),
            board.ends | !columns,
            board.rim | !in_line_with(empty, 7, RIGHT_EDGE, LEFT_EDGE),
            board.rim | !in_line_with(empty, 9, LEFT_EDGE, RIGHT_EDGE),
        ])
    }

    /// Most of one side's stable discs, and no others: those that along each line are safe, or next
    /// to a stable disc of their own colour. A shift that wraps lands on the rim, which is safe anyway.
    #[inline(always)]
    pub(crate) fn stable(&self, discs: u64) -> u64 {
        let mut stable = 0;
        loop {
            let mut grown = discs;
            for (safe, step) in self.0.into_iter().zip([1, 8, 7, 9]) {
                grown &= safe | stable << step | stable >> step;
            }
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, Seat, conformance};

    use super::*;
    use crate::tests::variants;

    #[test]
    fn a_disc_called_stable_is_never_flipped_and_on_a_full_board_all_are() {
        let mut full_boards = 0;
        for (game, seed) in variants().flat_map(|game| (0..300).map(move |seed| (game.clone(), seed))) {
            let mut stable = [0; 2];
            for state in conformance::random_game(&Position::new(game.clone()), seed).states() {
                let discs = [Seat::FIRST, Seat::SECOND].map(|seat| state.discs(seat));
                assert_eq!([stable[0] & !discs[0], stable[1] & !discs[1]], [0, 0]);
                stable =
                    discs.map(|discs| SafeLines::new(&game.board, state.own | state.other).stable(discs));
                if state.own | state.other == game.board.squares {
                    assert_eq!(stable, discs);
                    full_boards += 1;
                }
            }
        }
        assert!(full_boards > 0);
    }
}
