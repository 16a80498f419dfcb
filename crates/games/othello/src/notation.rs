//! A position is OBF: the squares from a1, row by row, then the side to move. A move is a square or
//! `pass`, and a position may also be the moves from the start.
//!
//! Boards pasted from other programs are read too: in rows, with coordinates around them, and with
//! other letters for the discs.

use plyforge_core::{BoardView, Notation, Piece, Result, Seat, Tint, bail, illegal_move, quoted};
use plyforge_plugin::PositionLines;

use crate::board::{CENTRE, count};
use crate::{Move, Othello, State};

const PASSES: [&str; 4] = ["pass", "pa", "ps", "--"];

/// `Some(None)` is an empty square.
fn read_square(letter: char) -> Option<Option<Seat>> {
    match letter.to_ascii_lowercase() {
        'x' | '*' | 'b' | '●' => Some(Some(Seat::FIRST)),
        'o' | 'w' | '○' => Some(Some(Seat::SECOND)),
        '-' | '.' | '_' | '·' => Some(None),
        _ => None,
    }
}

fn read_side(word: &str) -> Option<Seat> {
    match word.to_lowercase().as_str() {
        "black" => Some(Seat::FIRST),
        "white" => Some(Seat::SECOND),
        word => read_square(word.parse().ok()?)?,
    }
}

/// Whether the text begins as Edax's FEN does, which is that of chess with a pawn for each disc.
fn is_fen(text: &str) -> bool {
    let ranks = text.split_whitespace().next().unwrap_or_default();
    ranks.contains('/')
        && ranks.contains(['p', 'P'])
        && ranks.chars().all(|letter| "pP/12345678".contains(letter))
}

/// Such a FEN as OBF. It has the last row first, and small letters for Black.
fn board_of_fen(text: &str) -> Option<String> {
    let mut fields = is_fen(text).then(|| text.split_whitespace())?;
    let squares = |letter: char| match letter.to_digit(10) {
        Some(empties) => "-".repeat(empties as usize),
        None => if letter == 'p' { "X" } else { "O" }.to_owned(),
    };
    let board = String::from_iter(fields.next()?.rsplit('/').flat_map(str::chars).map(squares));
    Some(format!("{board} {}", fields.next().unwrap_or_default()))
}

/// The length of the move that the text begins with, if it begins with one.
fn move_length(text: &str) -> Option<usize> {
    let square = matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..]).then_some(2);
    let is_pass = |pass: &&str| text.get(..pass.len()).is_some_and(|start| start.eq_ignore_ascii_case(pass));
    square.or_else(|| PASSES.into_iter().find(is_pass).map(str::len))
}

/// The word without the number that it may begin with, as in `1.f5`.
fn without_number(word: &str) -> &str {
    match word.split_once('.') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start_matches('.'),
        _ => word,
    }
}

fn split_moves(text: &str) -> Vec<&str> {
    // Large archives have nothing but squares.
    if let (squares, []) = text.as_bytes().as_chunks()
        && squares.iter().all(|square| matches!(square, [b'a'..=b'h', b'1'..=b'8']))
    {
        return (0..squares.len()).map(|index| &text[2 * index..2 * index + 2]).collect();
    }
    let mut moves = Vec::new();
    for mut word in text.split(|letter: char| letter.is_whitespace() || letter == ',').map(without_number) {
        while !word.is_empty() {
            let length = move_length(word)
                .filter(|&length| !word[length..].starts_with(|next: char| next.is_ascii_digit()));
            let (mv, rest) = word.split_at(length.unwrap_or(word.len()));
            moves.push(if PASSES.iter().any(|pass| pass.eq_ignore_ascii_case(mv)) { "pass" } else { mv });
            word =
                rest.strip_prefix('-').filter(|next| next.starts_with(char::is_alphabetic)).unwrap_or(rest);
        }
    }
    moves
}

/// Whether the text is a list of squares and passes.
pub(crate) fn is_only_moves(text: &str) -> bool {
    let is_square = |name: &str| matches!(name.as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
    split_moves(text).into_iter().all(|name| name == "pass" || is_square(name))
}

impl Othello {
    /// The words of a board, without coordinates or rules between the squares.
    fn board_words<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let (header, size) = (&"abcdefgh"[..self.board.size], self.board.size);
        let lines = text.split(';').next().unwrap_or_default().lines();
        let lines =
            lines.filter(move |line| !line.replace([' ', '\t', '|'], "").eq_ignore_ascii_case(header));
        let words = lines
            .flat_map(|line| line.split(|letter: char| letter.is_whitespace() || "|/,".contains(letter)));
        words.filter(move |word| {
            !word.is_empty() && !word.parse().is_ok_and(|row: usize| (1..=size).contains(&row))
        })
    }

    /// The squares, the side to move, and the word after that.
    fn split_board<'a>(&self, text: &'a str) -> (Vec<char>, Option<String>, Option<&'a str>) {
        let (mut squares, mut words, area) = (Vec::new(), self.board_words(text), self.board.area as usize);
        for word in words.by_ref() {
            squares.extend(word.chars());
            // One long word is the whole board, so that a short one does not swallow the side to move.
            if squares.len() >= area || word.chars().count() > area / 2 {
                break;
            }
        }
        let next = words.next();
        if squares.len() == area + 1 && next.and_then(read_side).is_none() {
            let side = squares.pop().map(String::from);
            return (squares, side, next);
        }
        (squares, next.map(str::to_owned), words.next())
    }

    fn owner(&self, state: &State, index: usize) -> Option<Seat> {
        let square = 1 << self.board.bit_of(index);
        [Seat::FIRST, Seat::SECOND].into_iter().find(|&seat| state.discs(seat) & square != 0)
    }

    /// A position as text, given the owner of each square.
    pub(crate) fn write_squares(&self, owner: impl Fn(usize) -> Option<Seat>, mover: Seat) -> String {
        let letter = |seat: Seat| ['X', 'O'][seat.index()];
        let squares = (0..self.board.area as usize).map(|index| owner(index).map_or('-', letter));
        squares.chain([' ', letter(mover)]).collect()
    }

    fn square_name(&self, index: usize) -> String {
        format!("{}{}", char::from(b'a' + (index % self.board.size) as u8), index / self.board.size + 1)
    }
}

impl Notation for Othello {
    fn write_move(&self, _: &State, mv: Move) -> String {
        if mv == Move::PASS { "pass".to_owned() } else { self.square_name(self.board.index_of(mv.0.into())) }
    }

    fn write_position(&self, state: &State) -> String {
        self.write_squares(|index| self.owner(state, index), state.seat)
    }

    fn read_position(&self, text: &str) -> Result<State> {
        if let Some(board) = board_of_fen(text) {
            return self.read_position(&board);
        }
        let ((squares, side, after), size) = (self.split_board(text), self.board.size);
        let mut discs = [0, 0];
        for (index, &letter) in squares.iter().enumerate().take(size * size) {
            let Some(square) = read_square(letter) else {
                let (name, found) = (self.square_name(index), quoted(&letter.to_string()));
                bail!("square {name} is {found}, not X, O or -");
            };
            square.into_iter().for_each(|seat| discs[seat.index()] |= 1 << self.board.bit_of(index));
        }
        if squares.len() != size * size {
            bail!("the {size}x{size} board has {} squares, not {}", size * size, squares.len());
        }
        let Some(side) = side else {
            bail!("the side to move is missing: add a space and X or O after the squares")
        };
        let Some(seat) = read_side(&side) else { bail!("the side to move is X or O, not {}", quoted(&side)) };
        if let Some(word) = after.filter(|word| move_length(word).is_some()) {
            bail!("{} follows the board; give moves on their own", quoted(word));
        }
        if CENTRE & !(discs[0] | discs[1]) != 0 {
            bail!("impossible position: the four centre squares are never empty");
        }
        Ok(self.state(discs[seat.index()], discs[seat.opponent().index()], seat))
    }

    fn read_move(&self, state: &State, text: &str) -> Result<Move> {
        let size = self.board.size;
        let named = match *text.as_bytes() {
            [column, row] => {
                let [column, row] =
                    [(column | 0x20).wrapping_sub(b'a'), row.wrapping_sub(b'1')].map(usize::from);
                (column < size && row < size).then(|| Move(self.board.bit_of(row * size + column) as u8))
            }
            _ => text.eq_ignore_ascii_case("pass").then_some(Move::PASS),
        };
        named
            .filter(|&mv| if mv == Move::PASS { state.moves == 0 } else { state.moves >> mv.0 & 1 == 1 })
            .ok_or_else(|| illegal_move(self, state, text, self.why_illegal(state, text)))
    }

    fn why_illegal(&self, state: &State, text: &str) -> Option<String> {
        let area = self.board.area as usize;
        Some(match (0..area).find(|&index| self.square_name(index).eq_ignore_ascii_case(text)) {
            Some(index) if self.owner(state, index).is_some() => "the square is taken".to_owned(),
            Some(_) => format!("it flips no disc for {}", self.seat_name(state.seat)),
            None if text == "pass" => "only a player with no move may pass".to_owned(),
            None => format!("the squares are a1 to {}", self.square_name(area - 1)),
        })
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        split_moves(text)
    }

    fn is_move_list(&self, text: &str) -> bool {
        let first = text.split_whitespace().next().unwrap_or_default();
        !is_fen(text)
            && matches!(without_number(first).as_bytes(), [] | [b'a'..=b'z' | b'A'..=b'Z', b'1'..=b'9', ..])
    }

    fn spec(&self) -> String {
        let size = (self.board.size != 8).then(|| format!("size={}", self.board.size));
        crate::ABOUT.spec([size, (!self.passes).then(|| "passes=no".to_owned())])
    }

    fn seat_name(&self, seat: Seat) -> String {
        ["Black", "White"][seat.index() % 2].to_owned()
    }

    fn view(&self, state: &State) -> Option<BoardView> {
        let pieces = [Piece::new(Seat::FIRST, 'X', Tint::Black), Piece::new(Seat::SECOND, 'O', Tint::White)];
        let size = self.board.size;
        let piece = |row, column| self.owner(state, row * size + column).map(|seat| pieces[seat.index()]);
        let mut view = BoardView::grid(size, size, piece);
        let [black, white] = [Seat::FIRST, Seat::SECOND].map(|seat| count(state.discs(seat)));
        (view.background, view.caption) =
            (Some(Tint::Green), Some(format!("Black (X) {black}, White (O) {white}")));
        Some(view)
    }
}

impl PositionLines for Othello {
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        let line = line.split(';').next().unwrap_or(line).trim_end();
        if is_fen(line) {
            return line;
        }
        if self.is_move_list(line) {
            let scored =
                line.rsplit_once(char::is_whitespace).filter(|(_, score)| score.parse::<f64>().is_ok());
            return scored.map_or(line, |(moves, _)| moves);
        }
        let (_, _, answer) = self.split_board(line);
        answer.map_or(line, |answer| &line[..answer.as_ptr().addr() - line.as_ptr().addr()])
    }

    fn is_unfinished_board(&self, lines: &str) -> bool {
        if is_fen(lines) {
            return false;
        }
        let (squares, side, _) = self.split_board(lines);
        let in_rows = lines.lines().all(|line| self.continues_board(line));
        // The rows, the coordinates and the rules between them take no more lines than this.
        let has_room = lines.lines().count() <= 3 * self.board.size;
        let is_board = in_rows || squares.len() == self.board.area as usize;
        has_room && is_board && side.is_none() && !lines.contains(';')
    }

    /// A row, the coordinates above or below the rows, or the side to move.
    fn continues_board(&self, line: &str) -> bool {
        let words: Vec<&str> = self.board_words(line).collect();
        let squares = words.concat().chars().take_while(|&letter| read_square(letter).is_some()).count();
        let is_side =
            words.first().is_some_and(|word| read_side(word).is_some()) && words.len() < self.board.size;
        words.is_empty() || is_side || (self.board.size..=self.board.size + 1).contains(&squares)
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, conformance};

    use super::*;
    use crate::tests::game;

    const AFTER_F5: &str = "---------------------------OX------XXX-------------------------- O";

    fn read(text: &str) -> Result<String, String> {
        let position =
            Position::parse(game(""), game("").strip_answer(text)).map_err(|error| error.to_string())?;
        Ok(game("").write_position(position.state()))
    }

    #[test]
    fn a_board_is_read_with_coordinates_and_with_its_side_joined_on_or_spelled_out() {
        let spaced = |row: usize| {
            AFTER_F5[8 * row..][..8].chars().map(|letter| format!(" {letter}")).collect::<String>()
        };
        let rows: String = (0..8).map(|row| format!("{}{} {}\n", row + 1, spaced(row), row + 1)).collect();
        let spellings = [
            format!("  A B C D E F G H\n{rows}  A B C D E F G H\nWhite to move"),
            AFTER_F5.replace(' ', ""),
            format!("{AFTER_F5}; D6:+0;"),
            format!("{AFTER_F5} +0"),
            "1. F5".to_owned(),
            "1.f5".to_owned(),
            "f5 -2".to_owned(),
        ];
        for spelling in spellings {
            assert_eq!(read(&spelling).as_deref(), Ok(AFTER_F5), "{spelling}");
        }
    }

    #[test]
    fn a_bad_position_is_refused_with_the_reason() {
        let cases = [
            (AFTER_F5[1..].to_owned(), "64 squares, not 63"),
            (format!("-{AFTER_F5}"), "64 squares, not 65"),
            (AFTER_F5.replace(" O", " Z"), "the side to move is X or O, not 'Z'"),
            (AFTER_F5.replace("OX", "?X"), "square d4 is '?'"),
            (AFTER_F5.replace("OX", "-X"), "centre squares"),
            ("f5f5".to_owned(), "move 2: 'f5' is not a legal move: the square is taken (legal: f4, d6, f6)"),
            ("f5a1".to_owned(), "it flips no disc for White"),
            ("f5 pass".to_owned(), "only a player with no move may pass"),
            ("f5d66".to_owned(), "'d66' is not a legal move: the squares are a1 to h8"),
        ];
        for (text, reason) in cases {
            assert!(read(&text).unwrap_err().contains(reason), "{text}: {:?}", read(&text));
        }
    }

    #[test]
    fn moves_may_run_together_with_or_without_their_passes() {
        let games = (0..).map(|seed| conformance::random_game(&Position::new(game("")), seed));
        let played = games.into_iter().find(|played| played.moves().contains(&Move::PASS)).unwrap();
        for pass in ["pass", "PA", "--", ""] {
            let text = played.move_names().concat().replace("pass", pass);
            assert_eq!(Position::parse(game(""), &text).unwrap().moves(), played.moves(), "{text}");
        }
    }

    #[test]
    fn a_board_does_not_go_on_over_lines_without_end() {
        assert!(game("").is_unfinished_board("1\n2"));
        assert!(!game("").is_unfinished_board(&"1\n".repeat(100)));
    }
}
