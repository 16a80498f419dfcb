//! Why a move is illegal. The rule that it breaks is the one without which it would be legal.

use crate::board::Board;
use crate::state::{Move, State};
use crate::variant::{FarRow, Variant};
use crate::written::Written;
use crate::{generator, route, squares};

/// Why a move is not legal, with the name of the rule set.
pub(crate) fn reason(variant: &Variant, state: &State, written: &Written) -> String {
    let (from, title) = (squares::name(variant, written.from), variant.title);
    let (mover, other) = (state.side.name(), state.side.opponent().name());
    let is_column = !written.from.is_power_of_two();
    match written.from & state.own {
        0 if is_column => format!("{mover}, who is to move in {title}, has no piece there"),
        0 if written.from & state.other != 0 => {
            format!("the piece on {from} is {other}'s, and in this position of {title} {mover} is to move")
        }
        0 => format!("there is no piece on {from} in this position of {title}"),
        _ => format!("in {title} {}", broken_rule(variant, state, written)),
    }
}

fn legal(variant: &Variant, state: &State) -> Vec<Move> {
    let mut moves = Vec::new();
    generator::moves(variant, state, |mv| moves.push(mv));
    moves
}

fn broken_rule(variant: &Variant, state: &State, written: &Written) -> String {
    let is_among = |rules: &Variant, moves: &[Move]| !written.meanings(rules, state, moves).is_empty();
    let is_legal_in = |rules: &Variant| is_among(rules, &legal(rules, state));
    let free = Variant { must_take_most: false, ..*variant };
    let is_step_in = |rules: &Variant| {
        let mut steps = Vec::new();
        generator::steps(rules, state, |mv| steps.push(mv));
        is_among(rules, &steps)
    };
    let stops_short = |&mv: &Move| {
        mv.from() & written.from != 0
            && route::find(&free, state, mv, &|route| written.is_along(route)).is_some()
    };
    let last = written.rest[written.rest.len() - 1];
    let is_man = written.from & state.own & state.kings == 0;
    let flying = Variant { kings_fly: true, ..free };
    let crowning_at_once = |rules| Variant { far_row: FarRow::GoesOnAsKing, ..rules };

    let rule = if is_step_in(variant) {
        "capturing is compulsory"
    } else if is_legal_in(&free) {
        let most = legal(variant, state).first().map_or(0, |mv| mv.captured().count_ones());
        return format!("a capture must take the most pieces, which is {most} here");
    } else if legal(&free, state).iter().any(stops_short) {
        let is_man_on_far_row = is_man && last & state.side.far_row(&variant.board, 0) != 0;
        match variant.far_row {
            _ if !is_man_on_far_row => "a capture is played to its end",
            FarRow::GoesOnAsKing => "a man that is crowned in mid-capture must go on capturing as a king",
            _ => "a man that can capture from the far row must go on, and is not crowned there",
        }
    } else if is_legal_in(&crowning_at_once(free)) || is_man && is_legal_in(&crowning_at_once(flying)) {
        match variant.far_row {
            FarRow::Stops => "a man that reaches the far row is crowned, and its move ends",
            _ => "a man that reaches the far row in mid-capture goes on as a man",
        }
    } else if is_legal_in(&Variant { men_capture_backward: true, ..free }) {
        "men do not capture backward"
    } else if is_legal_in(&flying) || is_step_in(&flying) {
        "kings do not fly: they step one square, or jump a piece next to them"
    } else if last & (state.own | state.other) & !written.from != 0 {
        return format!("a move ends on an empty square, which {} is not", squares::name(variant, last));
    } else if legal(variant, state).iter().any(|mv| mv.captured() != 0) {
        "capturing is compulsory, and each jump takes one piece, which stays on the board until the move ends"
    } else if !is_man {
        "a king moves along a free diagonal"
    } else if Board::place(last).0.abs_diff(Board::place(written.from).0) == 1
        && written.from & crate::board::ahead(last, state.side.forward()) != 0
    {
        "men do not move backward"
    } else {
        "a man moves one square diagonally forward, or jumps an opposing piece"
    };
    rule.to_owned()
}

#[cfg(test)]
mod tests {
    use crate::tests::position;

    #[test]
    fn a_refused_move_names_the_rule_the_rule_set_and_the_legal_moves() {
        for (rules, fen, mv, reason) in [
            (
                "international",
                "W:W28,40:B23",
                "40-35",
                "in international draughts capturing is compulsory (legal: 28x19)",
            ),
            (
                "brazilian",
                "W:Wa3,g3:Bb4,f4,d6",
                "a3xc5",
                "in Brazilian draughts a capture is played to its end",
            ),
            ("international", "W:W28,50:B23,13,44", "50x39", "must take the most pieces, which is 2 here"),
            ("english", "W:W18:B22,1", "18x25", "in English draughts men do not capture backward"),
            ("english", "W:WK29:B1", "29-18", "kings do not fly"),
            ("english", "W:W9:B6,7", "9x2x11", "is crowned, and its move ends"),
            ("brazilian", "W:Wh6:Bg7,c5,d2", "h6xf8xb4xe1", "goes on as a man"),
            ("russian", "W:Wh6:Bg7,c5,d2", "h6:f8", "must go on capturing as a king"),
            (
                "pool",
                "W:W9:B6,7",
                "9x2",
                "in pool checkers a man that can capture from the far row must go on",
            ),
            ("international", "W:W28:B1", "28-32", "men do not move backward"),
            ("international", "W:W28,22:B1", "28-22", "which 22 is not"),
            ("international", "W:W28:B1", "28-17", "one square diagonally forward"),
            ("international", "W:WK28:B1", "28-27", "a free diagonal"),
            ("international", "W:W28:B1", "1-6", "the piece on 1 is Black's"),
            ("international", "W:W28:B1", "2-7", "no piece on 2"),
            ("english", "W:W28:B1", "28-33", "no square 33 in English draughts"),
            ("english", "W:W28:B1", "hello", "first and last squares"),
        ] {
            let error = position(rules, fen).play_text(mv).unwrap_err().to_string();
            assert!(error.contains(reason) && error.contains("(legal: "), "{error}");
        }
    }
}
