//! Reading FEN. The fields after the side to move may be left out.

use cozy_chess::{Board, Color, FenParseError, get_king_moves};
use plyforge_core::{Result, bail, ensure, input_error, quoted};

use crate::rules::FIFTY_MOVES;

/// Each castling right, with its rank as a FEN counts them, its king, its rook, and the rook's file.
const CASTLINGS: [(char, usize, char, char, usize); 4] =
    [('K', 7, 'K', 'R', 7), ('Q', 7, 'K', 'R', 0), ('k', 0, 'k', 'r', 7), ('q', 0, 'k', 'r', 0)];

fn plain(text: &str) -> String {
    text.split('"').nth(1).unwrap_or(text).replace('–', "-")
}

/// Whether this is a castling right whose king or rook is not on its first square.
fn is_stale(ranks: &str, right: char) -> bool {
    let piece = |rank: usize, file: usize| {
        let squares = |letter: char| std::iter::repeat_n(letter, letter.to_digit(10).unwrap_or(1) as usize);
        ranks.split('/').nth(rank)?.chars().flat_map(squares).nth(file)
    };
    let castling = CASTLINGS.into_iter().find(|castling| castling.0 == right);
    castling.is_some_and(|(_, rank, king, rook, file)| {
        piece(rank, 4) != Some(king) || piece(rank, file) != Some(rook)
    })
}

/// The warning for a FEN whose castling rights [`read`] cuts down.
pub(crate) fn warning(text: &str) -> Option<String> {
    let text = plain(text);
    let mut fields = text.split_whitespace();
    let (ranks, rights) = (fields.next().filter(|ranks| ranks.contains('/'))?, fields.nth(1)?);
    let stale = String::from_iter(rights.chars().filter(|&right| is_stale(ranks, right)));
    (!stale.is_empty()).then(|| {
        format!("the castling rights {} do not fit the kings and rooks, and are dropped", quoted(&stale))
    })
}

pub(crate) fn read(text: &str) -> Result<Board> {
    let text = plain(text);
    let fields: Vec<&str> = text.split_whitespace().collect();
    let field = |index: usize, usual| fields.get(index).copied().unwrap_or(usual);
    let count = |index: usize| {
        let refusal = |_| input_error!("{} is not a count of moves", quoted(field(index, "")));
        field(index, "0").parse::<u16>().map_err(refusal)
    };
    if !(2..=6).contains(&fields.len()) {
        bail!("a FEN is the ranks, w or b for the side to move, and up to four more fields");
    }
    check_ranks(fields[0])?;
    let (clock, number) = (count(4)?.min(FIFTY_MOVES.into()), count(5)?.max(1));
    let (side, rights, passing) = (fields[1].to_lowercase(), field(2, "-"), field(3, "-"));
    let kept = rights.replace(|right| is_stale(fields[0], right), "");
    let kept = if kept.is_empty() { "-" } else { &kept };
    let fen = format!("{} {side} {kept} {passing} {clock} {number}", fields[0]);
    let board = match Board::from_fen(&fen, false) {
        Ok(board) => board,
        Err(FenParseError::InvalidSideToMove) => {
            bail!("the side to move is w or b, not {}", quoted(fields[1]))
        }
        Err(FenParseError::InvalidCastlingRights) => {
            bail!("the castling rights are - or some of KQkq, not {}", quoted(rights))
        }
        Err(FenParseError::InvalidEnPassant) => bail!("no pawn can just have passed {}", quoted(passing)),
        Err(_) => bail!("the side that has moved is in check, or three pieces give check"),
    };
    if get_king_moves(board.king(Color::White)).has(board.king(Color::Black)) {
        bail!("the kings stand next to each other");
    }
    Ok(board)
}

fn check_ranks(text: &str) -> Result<()> {
    let ranks: Vec<&str> = text.split('/').collect();
    ensure!(ranks.len() == 8, "a FEN has 8 ranks, not {}", ranks.len());
    for (rank, number) in ranks.iter().zip((1..=8).rev()) {
        if let Some(letter) = rank.chars().find(|&letter| !"pnbrqkPNBRQK12345678".contains(letter)) {
            bail!("{} on rank {number} is not a piece", quoted(&letter.to_string()));
        }
        match rank.chars().map(|letter| letter.to_digit(10).unwrap_or(1)).sum() {
            8 if number % 7 == 1 && rank.contains(['p', 'P']) => bail!("rank {number} has a pawn"),
            8 => {}
            squares => bail!("rank {number} has {squares} squares"),
        }
    }
    for (side, letters) in [("White", "KPNBRQ"), ("Black", "kpnbrq")] {
        let count = |kinds: &str| text.chars().filter(|&letter| kinds.contains(letter)).count();
        ensure!(count(&letters[..1]) == 1, "{side} has {} kings", count(&letters[..1]));
        if count(&letters[1..2]) > 8 || count(letters) > 16 {
            bail!("{side} has more than 8 pawns or 16 pieces");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_fields_get_their_usual_values() {
        assert_eq!(
            read("[FEN \" k7/8/8/8/8/8/8/K6R  B\"]").unwrap().to_string(),
            "k7/8/8/8/8/8/8/K6R b - - 0 1"
        );
    }

    #[test]
    fn castling_rights_without_their_king_or_their_rook_are_dropped() {
        for (ranks, kept, dropped) in
            [("r3k2r/8/8/8/8/8/8/R4RK1", "kq", "'KQ'"), ("1r2k2r/8/8/8/8/8/8/R3K1R1", "Qk", "'Kq'")]
        {
            let fen = format!("{ranks} w KQkq - 0 1");
            assert_eq!(read(&fen).unwrap().to_string(), fen.replace("KQkq", kept));
            assert!(warning(&fen).unwrap().contains(dropped));
            assert_eq!(warning(&fen.replace("KQkq", kept)), None);
        }
    }

    #[test]
    fn an_impossible_position_is_refused_with_the_reason() {
        for (fen, reason) in [
            ("k7/8/8/8/8/8/8/K7", "side to move"),
            ("k7/8/8/8/8/8/K7 w", "8 ranks, not 7"),
            ("k7/9/8/8/8/8/8/K7 w", "'9' on rank 7"),
            ("k7/7/8/8/8/8/8/K7 w", "rank 7 has 7 squares"),
            ("k6P/8/8/8/8/8/8/K7 w", "rank 8 has a pawn"),
            ("8/8/8/8/8/8/8/K7 w", "Black has 0 kings"),
            ("kK6/8/8/8/8/8/8/8 w", "next to each other"),
            ("k6R/8/8/8/8/8/8/K7 w", "in check"),
            ("k7/8/8/8/8/8/8/4K2R w X", "castling rights"),
            ("k7/8/8/8/8/8/8/K7 w - e6", "no pawn can"),
            ("k7/8/8/8/8/8/8/K7 w - - x 1", "'x' is not a count"),
        ] {
            assert!(read(fen).unwrap_err().to_string().contains(reason), "{fen}: {:?}", read(fen));
        }
    }
}
