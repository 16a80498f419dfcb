//! Squares as text: `32` or `c3`.

use std::borrow::Cow;
use std::fmt::Write;

use crate::board::Board;
use crate::variant::Variant;

/// A square's name, as its rule set writes it.
pub(crate) fn name(variant: &Variant, square: u64) -> String {
    names(variant, &[square], "")
}

/// The names of some squares, with a sign between them.
pub(crate) fn names(variant: &Variant, squares: &[u64], sign: &str) -> String {
    let mut text = String::with_capacity(3 * squares.len());
    for &square in squares {
        text += if text.is_empty() { "" } else { sign };
        let (row, column) = Board::place(square);
        let _ = match variant.is_algebraic {
            true => write!(text, "{}{}", char::from(b'a' + column as u8), variant.board.size - row),
            false => write!(text, "{}", variant.board.number(square)),
        };
    }
    text
}

/// The column that a letter names.
pub(crate) fn column(letter: char) -> Option<usize> {
    ('a'..='j').position(|known| known == letter)
}

/// The square that either kind of name stands for, or why there is none. The text is [`plain`].
pub(crate) fn read(variant: &Variant, text: &str) -> Result<u64, String> {
    let board = &variant.board;
    let column = text.chars().next().and_then(column);
    let digits = &text[usize::from(column.is_some())..];
    let is_number = digits.bytes().all(|digit| digit.is_ascii_digit());
    let number = if is_number { digits.parse::<usize>().ok() } else { None };
    let square = match (column, number) {
        (None, Some(number)) => board.numbered(number),
        (Some(column), Some(rank)) => board.size.checked_sub(rank).map(|row| board.at(row, column)),
        (_, None) => return Err(format!("{} is not a square", plyforge_core::quoted(text))),
    };
    let (title, size, area) = (variant.title, board.size, board.area());
    square.filter(|&square| square != 0).ok_or_else(|| match column {
        Some(_) => format!("{text} is not a dark square of the {size}x{size} board of {title}"),
        None => format!("there is no square {text} in {title}, whose squares are 1 to {area}"),
    })
}

/// The text in lower case and without spaces, with Cyrillic letters and typographic signs replaced
/// by the plain ones that they look like.
pub(crate) fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|letter| letter.is_ascii_graphic() && !letter.is_ascii_uppercase()) {
        return text.into();
    }
    let replace = |letter| match letter {
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        'х' | '×' => 'x',
        '–' | '—' | '−' => '-',
        letter => letter,
    };
    text.to_lowercase().chars().filter(|letter| !letter.is_whitespace()).map(replace).collect()
}
