//! Positions as PDN's FEN: `W:W31,32,K45:B1-20`. A count towards a draw is written only where one was read.

use plyforge_core::{InputError, Result, bail, ensure, quoted};

use crate::board::each;
use crate::squares;
use crate::state::{Side, State};
use crate::variant::Variant;

pub(crate) fn piece_name(variant: &Variant, square: u64, is_king: bool) -> String {
    format!("{}{}", if is_king { "K" } else { "" }, squares::name(variant, square))
}

/// A FEN, given the names of each side's pieces.
pub(crate) fn join(mover: Side, pieces: impl Fn(Side) -> Vec<String>) -> String {
    format!("{}:W{}:B{}", mover.letter(), pieces(Side::White).join(","), pieces(Side::Black).join(","))
}

pub(crate) fn write(variant: &Variant, state: &State) -> String {
    let name = |square| piece_name(variant, square, state.kings & square != 0);
    let fen = join(state.side, |side| each(state.pieces(side)).map(name).collect());
    if state.given_half_moves > 0 { format!("{fen}:H{}", state.given_half_moves) } else { fen }
}

/// Whether the text is meant as a FEN, with or without its tag's brackets.
pub(crate) fn is_fen(text: &str) -> bool {
    let mut letters = text.trim_start().chars().filter(|letter| !letter.is_whitespace());
    matches!((letters.next(), letters.next()), (Some('[' | '"'), _) | (Some('A'..='Z' | 'a'..='z' | '?'), Some(':')))
}

pub(crate) fn read(variant: &Variant, text: &str) -> Result<State> {
    let text = text.split('"').nth(1).unwrap_or(text);
    let (words, is_digit) = (text.split_whitespace(), |letter: char| letter.is_ascii_digit());
    let lacks_comma = |(word, next): &(&str, &str)| word.ends_with(is_digit) && next.starts_with(is_digit);
    if let Some((_, next)) = words.clone().zip(words.skip(1)).find(lacks_comma) {
        bail!("a comma is missing before {}", quoted(next));
    }
    let text = squares::plain(text);
    let mut fields = text.trim_end_matches('.').split(':').filter(|field| !field.is_empty());
    let side = match fields.next() {
        Some("w") => Side::White,
        Some("b") => Side::Black,
        _ => bail!("a FEN begins with W or B for the side to move, as in W:W31-50:B1-20"),
    };
    let (mut pieces, mut kings, mut lists) = ([0; 2], 0, 0);
    let mut half_moves = 0;
    for field in fields {
        let (owner, list) = match field.split_at_checked(1) {
            Some(("w", list)) => (Side::White, list),
            Some(("b", list)) => (Side::Black, list),
            // Some sites add the half-moves towards a draw, and the move number.
            Some(("h", count)) if let Ok(count) = count.parse::<u32>() => {
                half_moves = count;
                continue;
            }
            Some(("f", number)) if number.parse::<u32>().is_ok() => continue,
            _ => bail!("a list of pieces begins with W or B, unlike {}", quoted(field)),
        };
        lists |= 1 << owner as u8;
        for entry in list.split(',').filter(|entry| !entry.is_empty()) {
            let found = read_range(variant, entry.trim_start_matches('k')).map_err(InputError::new)?;
            if let Some(square) = each(found & (pieces[0] | pieces[1])).next() {
                bail!("square {} has two pieces", squares::name(variant, square));
            }
            pieces[owner as usize] |= found;
            kings |= if entry.starts_with('k') { found } else { 0 };
        }
    }
    ensure!(lists == 0b11, "a FEN lists White's pieces and Black's, as in W:W31-50:B1-20");
    checked(variant, State::new(variant, pieces, kings, side).with_half_moves(half_moves))
}

fn read_range(variant: &Variant, text: &str) -> Result<u64, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let (first, last) =
        (squares::read(variant, first)?, squares::read(variant, last.trim_start_matches('k'))?);
    if first > last {
        return Err(format!("the range {text} runs backward"));
    }
    Ok((2 * last - first) & variant.board.squares)
}

/// The state, unless no game could have it.
pub(crate) fn checked(variant: &Variant, state: State) -> Result<State> {
    for side in [Side::White, Side::Black] {
        let (pieces, name, most) = (state.pieces(side), side.name(), variant.board.army());
        if let Some(square) = each(pieces & !state.kings & side.far_row(&variant.board, 0)).next() {
            let square = squares::name(variant, square);
            bail!("{name}'s man on {square} is on its crowning row; a king is written K{square}");
        }
        if pieces.count_ones() as usize > most {
            bail!("{name} has more than the {most} pieces of {}", variant.title);
        }
    }
    if state.own | state.other == 0 { Err(InputError::new("there are no pieces")) } else { Ok(state) }
}

#[cfg(test)]
mod tests {
    use plyforge_core::Notation;

    use crate::tests::game;

    fn read(rules: &str, text: &str) -> Result<String, String> {
        let game = game(rules);
        game.read_position(text).map(|state| game.write_position(&state)).map_err(|error| error.to_string())
    }

    #[test]
    fn ranges_tags_dots_and_either_kind_of_square_are_read() {
        for text in ["W:W31-33,K5:B1", "[FEN \"w:b01:wk5, 33, 32, 31.\"]", "W:W31-33,K5:B1:H0:F1"] {
            assert_eq!(read("international", text).unwrap(), "W:WK5,31,32,33:B1", "{text}");
        }
        assert_eq!(read("russian", "B:W29,K4:Bb8").unwrap(), "B:WKh8,a1:Bb8");
        assert_eq!(read("english", "B:Wa1:Bb8,h6").unwrap(), "B:W29:B1,12");
    }

    #[test]
    fn an_impossible_position_is_refused_with_the_reason() {
        for (rules, text, reason) in [
            ("international", "W:W4:B49", "crowning row"),
            ("international", "W:W30:B30", "square 30 has two pieces"),
            ("international", "W:W30-50:B1", "more than the 20"),
            ("international", "W:W50-31:B1", "runs backward"),
            ("international", "?:W30:B1", "side to move"),
            ("international", "W:W30:B1 2", "a comma is missing before '2'"),
            ("international", "W:W30", "and Black's"),
            ("international", "W:W:B", "no pieces"),
            ("international", "W:Wé:B1", "is not a square"),
            ("english", "W:W33:B1", "no square 33 in English draughts"),
            ("russian", "W:Wa2:Bb8", "a2 is not a dark square"),
            ("russian", "W:Wa0:Bb8", "a0 is not a dark square"),
        ] {
            assert!(read(rules, text).unwrap_err().contains(reason), "{text}: {:?}", read(rules, text));
        }
    }
}
