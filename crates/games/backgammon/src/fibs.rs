//! A position as the `board:` line of the First Internet Backgammon Server, by which GNU Backgammon is asked for moves.

use plyforge_core::{Game, Seat};

use crate::board::{BAR, OFF};
use crate::rules::PLAIN;
use crate::state::{Stage, State};

/// The rules that a line does not give, and that the other program has to be set to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct TableRules {
    pub cube: bool,
    pub jacoby: bool,
    pub beavers: bool,
}

impl TableRules {
    /// Those of a state.
    pub fn of(state: &State) -> TableRules {
        let scoring = state.stakes.scoring;
        TableRules {
            cube: state.stakes.has_cube(),
            jacoby: scoring.has_jacoby(),
            beavers: scoring.has_beavers(),
        }
    }
}

/// The line for the side that has to choose, which moves from point 24 down. With `swaps_scores`, the side on roll is
/// given its opponent's score first.
pub fn board_line(state: &State, swaps_scores: bool) -> String {
    let (stakes, seat, is_doubled) = (state.stakes, PLAIN.viewpoint(state), state.stage == Stage::Doubled);
    let (own, other) = if is_doubled { (state.other, state.own) } else { (state.own, state.other) };
    let mut scores = [seat, seat.opponent()].map(|seat| i32::from(stakes.score[seat.index()]));
    if swaps_scores && !is_doubled {
        scores.reverse();
    }
    let stack = |place: u8| match place {
        0 => -i32::from(other[BAR]),
        BAR => own[BAR].into(),
        _ => i32::from(own[place]) - i32::from(other[BAR - place]),
    };
    let has_access = |seat: Seat| i32::from(stakes.cube.owner != Some(seat.opponent()));
    let [high, low] = state.dice.unwrap_or_default().map(i32::from);
    let fields = [
        &[stakes.scoring.length().map_or(0, i32::from)][..],
        &scores,
        &Vec::from_iter((0..=BAR).map(stack)),
        // Whose turn it is, and both sides' dice.
        &[if is_doubled { -1 } else { 1 }, high, low, 0, 0],
        &[stakes.cube.value() as i32, has_access(seat), has_access(seat.opponent()), is_doubled.into()],
        // The side's colour, its direction, and where its home and its bar are.
        &[1, -1, 0, BAR.into()],
        &[own[OFF], other[OFF], own[BAR], other[BAR]].map(i32::from),
        // Two fields for clients, whether the Crawford game has been played, and the redoubles allowed.
        &[0, 0, i32::from(stakes.has_match_point() && !stakes.is_crawford), 0],
    ];
    format!("board:you:opponent:{}", Vec::from_iter(fields.concat().iter().map(i32::to_string)).join(":"))
}

#[cfg(test)]
mod tests {
    use plyforge_core::Notation;

    use super::*;

    #[test]
    fn a_side_that_is_doubled_sees_the_board_from_its_own_end() {
        let line = |dice: &str| {
            let xgid = format!("XGID=aA----------------------bB:0:0:1:{dice}:3:1:0:7:10");
            board_line(&PLAIN.read_position(&xgid).unwrap(), false)
        };
        let board = |ends: [&str; 2]| format!("{}:{}{}", ends[0], "0:".repeat(22), ends[1]);
        let [own, other] = [["-1:1", "-2:2"], ["-2:2", "-1:1"]].map(board);
        assert_eq!(
            line("52"),
            format!("board:you:opponent:7:3:1:{own}:1:5:2:0:0:1:1:1:0:1:-1:0:25:12:12:2:1:0:0:0:0")
        );
        assert_eq!(
            line("D"),
            format!("board:you:opponent:7:1:3:{other}:-1:0:0:0:0:1:1:1:1:1:-1:0:25:12:12:1:2:0:0:0:0")
        );
    }
}
