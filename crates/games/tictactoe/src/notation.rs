//! A position is nine of `x`, `o` and `.`; a move is a square from `a1`, top left, to `c3`.

use plyforge_core::{BoardView, Notation, Piece, Result, Seat, Tint, bail, quoted};
use plyforge_plugin::PositionLines;

use crate::{Square, State, TicTacToe};

fn is_square(letter: char) -> bool {
    !letter.is_whitespace() && !matches!(letter, '/' | '|' | ',' | '"')
}

fn owner(state: &State, square: usize) -> Option<usize> {
    state.marks.iter().position(|marks| marks >> square & 1 == 1)
}

impl Notation for TicTacToe {
    fn write_move(&self, _: &State, square: Square) -> String {
        format!("{}{}", ['a', 'b', 'c'][square.index() % 3], square.index() / 3 + 1)
    }

    fn write_position(&self, state: &State) -> String {
        (0..9).map(|square| owner(state, square).map_or('.', |seat| ['x', 'o'][seat])).collect()
    }

    fn read_position(&self, text: &str) -> Result<State> {
        let letters: Vec<char> = text.chars().filter(|&letter| is_square(letter)).collect();
        if letters.len() != 9 {
            bail!("a position is nine of x, o and '.', but {} has {}", quoted(text), letters.len());
        }
        let mut state = State { marks: [0, 0] };
        for (square, letter) in letters.into_iter().enumerate() {
            match letter.to_ascii_lowercase() {
                'x' => state.marks[0] |= 1 << square,
                'o' => state.marks[1] |= 1 << square,
                '.' | '-' | '_' | 'b' => {}
                _ => bail!("square {} is {}, not x, o or '.'", square + 1, quoted(&letter.to_string())),
            }
        }
        let [crosses, noughts] = state.marks.map(u16::count_ones);
        if crosses != noughts && crosses != noughts + 1 {
            bail!("impossible position: X starts, so {crosses} x cannot go with {noughts} o");
        }
        if state.has_line(state.seat()) {
            bail!("impossible position: play went on after {} had won", self.seat_name(state.seat()));
        }
        Ok(state)
    }

    fn why_illegal(&self, _: &State, text: &str) -> Option<String> {
        let is_a_square = matches!(text.to_ascii_lowercase().as_bytes(), [b'a'..=b'c', b'1'..=b'3']);
        Some(if is_a_square { "the square is taken" } else { "the squares are a1 to c3" }.to_owned())
    }

    fn spec(&self) -> String {
        crate::ABOUT.name.to_owned()
    }

    fn seat_name(&self, seat: Seat) -> String {
        ["X", "O"][seat.index() % 2].to_owned()
    }

    fn view(&self, state: &State) -> Option<BoardView> {
        let pieces = [Piece::new(Seat::FIRST, 'X', Tint::Red), Piece::new(Seat::SECOND, 'O', Tint::Blue)];
        Some(BoardView::grid(3, 3, |row, column| owner(state, 3 * row + column).map(|seat| pieces[seat])))
    }
}

impl PositionLines for TicTacToe {
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        let tenth = line.char_indices().filter(|&(_, letter)| is_square(letter)).nth(9);
        let begins_answer = |&(at, letter): &(usize, char)| letter == ';' || !line[..at].ends_with(is_square);
        tenth.filter(begins_answer).map_or(line, |(at, _)| &line[..at])
    }

    fn is_unfinished_board(&self, lines: &str) -> bool {
        lines.lines().count() < 3 && lines.lines().all(|line| self.continues_board(line))
    }

    fn continues_board(&self, line: &str) -> bool {
        line.chars().filter(|&letter| is_square(letter)).count() == 3
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_and_malformed_positions_are_refused() {
        for text in ["xx.......", "o........", "xxxooo...", "xxxoo.o..", "xo", "xo......?", ".........."] {
            assert!(TicTacToe.read_position(TicTacToe.strip_answer(text)).is_err(), "{text}");
        }
    }

    #[test]
    fn rows_may_be_set_apart_and_an_answer_may_follow() {
        let state = TicTacToe.read_position(TicTacToe.strip_answer("X.O / -x- / ... -1")).unwrap();
        assert_eq!(TicTacToe.write_position(&state), "x.o.x....");
    }
}
