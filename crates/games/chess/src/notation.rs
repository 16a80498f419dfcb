//! Chess as text: FEN, and moves written in UCI.

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Color, File, Move, Rank, Square};
use plyforge_core::{BoardView, Game, Notation, Piece, Result, Seat, Tint, only_meaning};
use plyforge_plugin::PositionLines;

use crate::written::Written;
use crate::{ABOUT, Chess, epd, fen, rules};

fn is_start(text: &str) -> bool {
    ["start", "startpos"].iter().any(|name| name.eq_ignore_ascii_case(text))
}

impl Notation for Chess {
    fn write_move(&self, board: &Board, mv: Move) -> String {
        display_uci_move(board, mv).to_string()
    }

    fn write_position(&self, board: &Board) -> String {
        board.to_string()
    }

    fn read_position(&self, text: &str) -> Result<Board> {
        if is_start(text) {
            return Ok(self.start());
        }
        fen::read(epd::with_counts(text).as_deref().unwrap_or(text))
    }

    fn read_move(&self, board: &Board, text: &str) -> Result<Move> {
        let (readings, legal) = (Written::readings(board, text), self.legal_moves(board));
        let meanings =
            |written: &Written| legal.iter().copied().filter(|&mv| written.fits(board, mv)).collect();
        let found = readings.iter().map(meanings).find(|found: &Vec<Move>| !found.is_empty());
        only_meaning(self, board, text, &found.unwrap_or_default(), || match readings.first() {
            Some(written) => written.why_illegal(board),
            None => "a move is written as g1f3 or Nf3".to_owned(),
        })
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        plyforge_records::numbered_moves(text)
    }

    fn is_move_list(&self, text: &str) -> bool {
        !text.contains('/') && !is_start(text)
    }

    fn spec(&self) -> String {
        ABOUT.name.to_owned()
    }

    fn seat_name(&self, seat: Seat) -> String {
        format!("{:?}", Color::index(seat.index()))
    }

    /// White's pieces are capitals, as in FEN.
    fn view(&self, board: &Board) -> Option<BoardView> {
        let piece = |row: usize, column: usize| {
            let square = Square::new(File::index(column), Rank::index(7 - row));
            let (letter, colour) = (char::from(board.piece_on(square)?), board.color_on(square)?);
            Some(match colour {
                Color::White => Piece::new(rules::seat(colour), letter.to_ascii_uppercase(), Tint::White),
                Color::Black => Piece::new(rules::seat(colour), letter, Tint::Black),
            })
        };
        let mut view = BoardView::grid(8, 8, piece);
        view.rows.reverse();
        view.background = Some(Tint::Green);
        view.caption = (!board.checkers().is_empty()).then(|| "Check".to_owned());
        Some(view)
    }
}

impl PositionLines for Chess {
    /// EPD has operations, such as `bm e4;`, in place of the two counts. Those that give the counts
    /// belong to the position.
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        let first = line.split(';').next().unwrap_or_default().trim();
        if self.is_move_list(first) || first.starts_with(['[', '"']) {
            first
        } else if epd::with_counts(line).is_some() {
            line
        } else {
            epd::position(line)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::position;

    const BUSY: &str = "r3k2r/1P6/8/2p5/1P1B4/8/8/RN2KN1R w KQkq - 0 1";

    fn read(fen: &str, text: &str) -> Result<String, String> {
        let board = Chess.read_position(fen).unwrap();
        Chess
            .read_move(&board, text)
            .map(|mv| Chess.write_move(&board, mv))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn uci_san_and_long_notation_are_read() {
        for (texts, name) in [
            (&["bxc5", "bc5", "b4c5", "B4C5", "b4xc5"][..], "b4c5"),
            (&["Bxc5", "Bc5+", "Bd4-c5!", "♗c5"], "d4c5"),
            (&["Nbd2", "nbd2", "Nb1d2"], "b1d2"),
            (&["bxa8=N", "ba8n", "b7a8n", "bxa8(N)"], "b7a8n"),
            (&["b5"], "b4b5"),
            (&["be5"], "d4e5"),
        ] {
            texts.iter().for_each(|text| assert_eq!(read(BUSY, text), Ok(name.to_owned()), "{text}"));
        }
        assert_eq!(position("", "e4 a6 e5 d5 exd6").move_names()[4], "e5d6");
    }

    #[test]
    fn castling_is_the_kings_step_of_two_squares() {
        let fen = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq";
        for (text, name) in [("O-O", "e8g8"), ("0-0-0", "e8c8"), ("e8g8", "e8g8"), ("e8a8", "e8c8")] {
            assert_eq!(read(fen, text), Ok(name.to_owned()));
        }
        assert!(read("r4k2/8/8/8/8/8/8/4K3 b", "O-O").is_err());
    }

    #[test]
    fn a_refused_move_names_its_rule_and_an_ambiguous_one_its_meanings() {
        for (fen, text, reason) in [
            (BUSY, "Nd2", "ambiguous: write b1d2 or f1d2"),
            (BUSY, "b8", "ambiguous: write b7b8n or b7b8b or b7b8r or b7b8q"),
            (BUSY, "O-O", "castling needs"),
            (BUSY, "Qd2", "White, who is to move, has no such queen"),
            (BUSY, "Rf1", "f1 has one of White's own"),
            (BUSY, "b4b6", "the pawn cannot reach b6"),
            (BUSY, "b5=Q", "only a pawn on the last rank"),
            (BUSY, "é", "a move is written as"),
            ("4r2k/8/8/8/8/8/4N3/4K3 w", "Nc3", "the king would be in check (legal: e1d1"),
        ] {
            assert!(read(fen, text).unwrap_err().contains(reason), "{:?}", read(fen, text));
        }
    }

    #[test]
    fn what_follows_a_position_in_epd_is_dropped() {
        assert_eq!(
            Chess.strip_answer("k7/8/8/8/8/8/8/K6R w - - bm Rh8+; id \"1\";"),
            "k7/8/8/8/8/8/8/K6R w - -"
        );
        assert_eq!(Chess.strip_answer("k7/8/8/8/8/8/8/K6R w - - 3 9 ;D1 16"), "k7/8/8/8/8/8/8/K6R w - - 3 9");
    }

    #[test]
    fn the_counts_of_epd_are_those_of_a_fen() {
        for (rest, counts) in [
            ("- - hmvc 99;", "99 1"),
            ("- - bm Rh8+; fmvn 70; id \"a; hmvc 3\"; hmvc 12", "12 70"),
            ("- - 3 9 fmvn 10;", "3 10"),
            ("hmvc 5;", "5 1"),
            ("- - c0 \"a; hmvc 3\";", "0 1"),
        ] {
            let line = format!("k7/8/8/8/8/8/8/K6R w {rest}");
            let board = Chess.read_position(Chess.strip_answer(&line)).unwrap();
            assert_eq!(board.to_string(), format!("k7/8/8/8/8/8/8/K6R w - - {counts}"), "{rest}");
        }
        let error = Chess.read_position("k7/8/8/8/8/8/8/K6R w - - hmvc many;").unwrap_err();
        assert!(error.to_string().contains("'many' is not a count"));
    }

    #[test]
    fn a_capital_b_is_a_bishop_wherever_it_can_be() {
        assert_eq!(read("k7/8/8/8/1P6/8/8/5B1K w", "B5"), Ok("b4b5".to_owned()));
        let fen = "k7/8/8/4B3/8/8/8/1N2B2K w";
        assert_eq!([read(fen, "B1c3"), read(fen, "B1C3")], ["e1c3", "b1c3"].map(|name| Ok(name.to_owned())));
    }

    #[test]
    fn a_damaged_field_is_not_dropped_as_an_answer() {
        let read = |fields: &str| {
            let line = format!("r3k2r/8/8/8/8/8/8/R3K2R w {fields}");
            Chess.read_position(Chess.strip_answer(&line)).map(|board| board.to_string())
        };
        for fields in ["HAha - 0 1", "KQkx - bm O-O;", "KQkq e9 7 20"] {
            assert!(read(fields).is_err(), "{fields}");
        }
        assert!(read("KQkq – 7 20").unwrap().ends_with("KQkq - 7 20"));
        assert!(read("26 568 13744 314346").is_ok() && read("KQkq - bm O-O;").is_ok());
    }
}
