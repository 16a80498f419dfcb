//! The Go Text Protocol, version 2, as Othello programs speak it: squares are named from a1 at the
//! top left, and a forced pass may be sent or left out.

pub(crate) mod client;
mod clocks;
pub(crate) mod server;

use plyforge_search::AnyPosition;

use crate::host::othello_squares;

const COLOURS: [&str; 2] = ["black", "white"];

/// Whether this is the board that `clear_board` gives.
pub(crate) fn is_usual_start(position: &AnyPosition) -> bool {
    let (squares, size) = othello_squares(position);
    squares.trim_matches('-') == format!("OX{}XO", "-".repeat(size - 2)) && position.viewpoint().index() == 0
}
