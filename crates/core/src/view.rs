//! A board described for drawing, by code that knows no rules.

use crate::Seat;

/// A colour of pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Tint {
    Black,
    White,
    Red,
    Yellow,
    Green,
    Blue,
}

/// Something that stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// Whose it is.
    pub seat: Seat,
    /// Its letter, which tells the sides apart without colour.
    pub letter: char,
    /// Its colour.
    pub tint: Tint,
}

impl Piece {
    /// A piece of this seat's.
    pub const fn new(seat: Seat, letter: char, tint: Tint) -> Piece {
        Piece { seat, letter, tint }
    }
}

/// A grid of squares, top row first.
///
/// ```
/// # use plyforge_core::{BoardView, Piece, Seat, Tint};
/// let view = BoardView::grid(3, 3, |row, column| (row == column).then_some(Piece::new(Seat::FIRST, 'X', Tint::Red)));
/// assert_eq!(view.square_name(0, 2), "c1");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardView {
    /// The label of each column.
    pub columns: Vec<String>,
    /// The label of each row, which may be empty.
    pub rows: Vec<String>,
    /// What stands on each square, row by row.
    pub squares: Vec<Vec<Option<Piece>>>,
    /// What each empty square shows, if they are not all alike. With nothing, it is no part of the board.
    pub marks: Option<Vec<Vec<String>>>,
    /// The colour of the board itself, if it has one.
    pub background: Option<Tint>,
    /// A line to show under the board, such as the disc count.
    pub caption: Option<String>,
}

impl BoardView {
    /// A grid with lettered columns and numbered rows; `piece` is given a row and a column.
    pub fn grid(rows: usize, columns: usize, piece: impl Fn(usize, usize) -> Option<Piece>) -> BoardView {
        BoardView {
            columns: ('a'..).take(columns).map(String::from).collect(),
            rows: (1..=rows).map(|row| row.to_string()).collect(),
            squares: (0..rows).map(|row| (0..columns).map(|column| piece(row, column)).collect()).collect(),
            marks: None,
            background: None,
            caption: None,
        }
    }

    /// The column's label and then the row's.
    pub fn square_name(&self, row: usize, column: usize) -> String {
        format!("{}{}", self.columns[column], self.rows[row])
    }
}
