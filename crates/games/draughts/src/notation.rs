//! Draughts as text. A capture is named by its whole route.

use plyforge_core::{BoardView, Game, Notation, Piece, Result, Seat, Tint, illegal_move, only_meaning};
use plyforge_plugin::PositionLines;

use crate::variant::VARIANTS;
use crate::written::Written;
use crate::{ABOUT, Draughts, Move, State, fen, illegal, route, squares};

impl Draughts {
    /// The squares of a move, joined by its sign.
    pub(crate) fn join(&self, mv: Move, route: &[u64]) -> String {
        let sign = if mv.captured() == 0 { "-" } else { self.variant().capture_sign };
        squares::names(self.variant(), route, sign)
    }
}

impl Notation for Draughts {
    fn write_move(&self, state: &State, mv: Move) -> String {
        self.join(mv, &route::usual(self.variant(), state, mv))
    }

    fn write_position(&self, state: &State) -> String {
        fen::write(self.variant(), state)
    }

    fn read_position(&self, text: &str) -> Result<State> {
        if text.eq_ignore_ascii_case("start") { Ok(self.start()) } else { fen::read(self.variant(), text) }
    }

    fn read_move(&self, state: &State, text: &str) -> Result<Move> {
        let variant = self.variant();
        let written =
            Written::read(variant, text).map_err(|reason| illegal_move(self, state, text, Some(reason)))?;
        let meanings = written.meanings(variant, state, &self.legal_moves(state));
        only_meaning(self, state, text, &meanings, || illegal::reason(variant, state, &written))
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        plyforge_records::numbered_moves(text)
    }

    fn is_move_list(&self, text: &str) -> bool {
        !fen::is_fen(text) && !text.eq_ignore_ascii_case("start")
    }

    fn spec(&self) -> String {
        ABOUT.spec([(*self.variant() != VARIANTS[0]).then(|| format!("rules={}", self.variant().name))])
    }

    fn seat_name(&self, seat: Seat) -> String {
        self.side(seat).name().to_owned()
    }

    /// Men are small letters and kings capitals. Where moves are numbers, so are the empty squares.
    fn view(&self, state: &State) -> Option<BoardView> {
        let (variant, board) = (self.variant(), &self.variant().board);
        let piece = |row, column| {
            let (side, letter) = state.piece_on(board.at(row, column))?;
            Some(Piece::new(self.seat(side), letter, [Tint::White, Tint::Black][side as usize]))
        };
        let mark = |square| match square {
            0 => String::new(),
            _ if variant.is_algebraic => ".".to_owned(),
            _ => board.number(square).to_string(),
        };
        let mut view = BoardView::grid(board.size, board.size, piece);
        let marks = |row| (0..board.size).map(|column| mark(board.at(row, column))).collect();
        (view.marks, view.background) = (Some((0..board.size).map(marks).collect()), Some(Tint::Green));
        view.rows.reverse();
        if !variant.is_algebraic {
            let numbers = |row: usize| format!("{}-{}", row * board.size / 2 + 1, (row + 1) * board.size / 2);
            (view.rows, view.columns) =
                ((0..board.size).map(numbers).collect(), vec![String::new(); board.size]);
        }
        Some(view)
    }
}

impl PositionLines for Draughts {
    /// A FEN ends at the first space that is not next to a comma or a colon.
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        let line = line.split(';').next().unwrap_or_default().trim();
        let last_entry = line.rsplit([',', ':']).next().unwrap_or_default();
        let square = last_entry.trim_start_matches(|letter: char| letter.is_whitespace() || letter == 'K');
        let square = square.strip_prefix("BK").or(square.strip_prefix("WK")).map_or(square, str::trim_start);
        match square.find(char::is_whitespace).map(|at| line.len() - square.len() + at) {
            Some(end) if !self.is_move_list(&line[..end]) && !line.contains('"') => &line[..end],
            _ => line,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{game, position};

    fn played(rules: &str, fen: &str, text: &str) -> String {
        let mut position = position(rules, fen);
        position.play_text(&format!("{text},")).unwrap();
        position.move_names().join(" ")
    }

    #[test]
    fn a_move_is_read_however_records_write_it() {
        for text in ["32-28", "32x28", "3228", "32 - 28", "32–28!?", "1.32-28", "d4-e5"] {
            assert_eq!(played("international", "start", text), "32-28", "{text}");
        }
        for text in ["c3-d4", "C3D4", "cd4", "22-18", "с3-d4"] {
            assert_eq!(played("russian", "start", text), "c3-d4", "{text}");
        }
    }

    #[test]
    fn a_capture_is_read_by_any_route_a_part_of_one_or_the_pieces_taken() {
        for text in ["4x27x38x15", "4x38x15", "4x15x13x32x20", "4x15x20x13x32"] {
            assert_eq!(played("international", "W:WK4:B13,20,32,37", text), "4x27x38x15", "{text}");
        }
        assert_eq!(played("international", "W:WK46:B37,14", "46x23x5"), "46x32x5");
        assert_eq!(played("international", "W:WK2:B7,8,17,18", "2x2"), "2x11x22x13x2");
        assert_eq!(played("international", "W:WK2:B7,8,17,18", "2x13x22x11x2"), "2x11x22x13x2");
    }

    #[test]
    fn an_answer_after_a_position_is_dropped() {
        for line in ["W:W31, 32:B1 1", "W:W31, 32:B1\t5\t27117", "W:W31, 32:B1; 31-27"] {
            assert_eq!(game("international").strip_answer(line), "W:W31, 32:B1");
        }
        assert_eq!(game("international").strip_answer("32-28 19-23"), "32-28 19-23");
    }

    #[test]
    fn a_line_of_many_words_is_looked_through_once() {
        let line = format!("W:W31{}:BK 1", " x".repeat(200_000));
        assert!(game("international").strip_answer(&format!("{line} 0")) == line);
    }
}
