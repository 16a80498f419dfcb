//! Discs that can never be flipped.

use crate::board::{Board, LEFT_EDGE, RIGHT_EDGE};
use crate::kernel::{Lanes, One};

/// The squares in a line with one of `seeds`. Going up by `step` must not enter `barred_up`, nor
/// going down `barred_down`: that would be wrapping round the board.
#[inline(always)]
fn in_line_with<L: Lanes>(seeds: L, step: u32, barred_up: u64, barred_down: u64) -> L {
    let (mut up, mut down, mut open_up, mut open_down) = (seeds, seeds, !barred_up, !barred_down);
    for step in [step, 2 * step, 4 * step] {
        up = up | (up << step).within(open_up);
        down = down | (down >> step).within(open_down);
        open_up &= open_up << step;
        open_down &= open_down >> step;
    }
    up | down
}

/// Most of one side's stable discs, and no others, for a board in each lane.
#[inline(always)]
pub(crate) fn stable_in_lanes<L: Lanes>(board: &Board, discs: L, taken: L) -> L {
    // A disc cannot be flipped along a line that is full, or that ends at its square.
    let empty = taken ^ taken.splat(board.squares);
    let mut rows = empty;
    for step in [1, 2, 4] {
        rows = rows | rows >> step;
    }
    let rows = rows.within(LEFT_EDGE);
    let safe = [
        (1, discs.splat(board.sides) | !((rows << 8) - rows)),
        (8, discs.splat(board.ends) | !in_line_with(empty, 8, 0, 0)),
        (7, discs.splat(board.rim) | !in_line_with(empty, 7, RIGHT_EDGE, LEFT_EDGE)),
        (9, discs.splat(board.rim) | !in_line_with(empty, 9, LEFT_EDGE, RIGHT_EDGE)),
    ];
    // Nor can it next to a stable disc of its own colour. A shift that wraps lands on the rim, which is safe anyway.
    let mut stable = discs & safe[0].1 & safe[1].1 & safe[2].1 & safe[3].1;
    loop {
        let mut grown = discs;
        for (step, safe) in safe {
            grown = grown & (safe | stable << step | stable >> step);
        }
        if (grown ^ stable).zeros() == (1 << L::COUNT) - 1 {
            return stable;
        }
        stable = grown;
    }
}

/// The same for one board.
#[inline(always)]
pub(crate) fn stable(board: &Board, discs: u64, taken: u64) -> u64 {
    stable_in_lanes(board, One(discs), One(taken)).0
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, Seat, conformance};

    use crate::tests::variants;

    #[test]
    fn a_disc_called_stable_is_never_flipped_and_on_a_full_board_all_are() {
        let mut full_boards = 0;
        for (game, seed) in variants().flat_map(|game| (0..300).map(move |seed| (game.clone(), seed))) {
            let mut stable = [0; 2];
            for state in conformance::random_game(&Position::new(game.clone()), seed).states() {
                let discs = [Seat::FIRST, Seat::SECOND].map(|seat| state.discs(seat));
                assert_eq!([stable[0] & !discs[0], stable[1] & !discs[1]], [0, 0]);
                stable = discs.map(|discs| super::stable(&game.board, discs, state.own | state.other));
                if state.own | state.other == game.board.squares {
                    assert_eq!(stable, discs);
                    full_boards += 1;
                }
            }
        }
        assert!(full_boards > 0);
    }
}
