//! Chess, on cozy-chess.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod board_ui;
mod conventions;
mod encoding;
mod epd;
mod evaluation;
mod exchange;
mod fen;
mod hints;
mod names;
mod notation;
mod pgn;
mod plugin;
mod rules;
mod threats;
mod written;

use plyforge_core::About;

pub use crate::plugin::open;
pub use crate::rules::Chess;

/// The game's description.
pub const ABOUT: About = About {
    title: "Chess",
    summary: "Chess",
    position: "a FEN; a move is g1f3 or Nf3",
    evaluations: &[
        ("nnue", "in pawns: a small network, the game's own or model=FILE"),
        ("patterns", "in pawns: learned piece-square tables, model=FILE"),
        (
            "squares",
            "in pawns: pawn=1, knight=3.25, bishop=3.25, rook=5, queen=9, and place=1 for where they stand",
        ),
        ("material", "pawn=1, knight=3, bishop=3, rook=5, queen=9"),
    ],
    ..About::named("chess")
};

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, conformance};

    use super::*;

    pub(crate) fn position(fen: &str, moves: &str) -> Position<Chess> {
        let mut position = Position::parse(Chess, fen).unwrap();
        position.play_text(moves).unwrap();
        position
    }

    #[test]
    fn it_conforms() {
        conformance::check(&position("", ""), 30);
        conformance::check_encoding(&position("", ""), 30);
    }

    #[test]
    fn it_plays_as_recorded() {
        let start = position("r3k2r/1P4pp/8/8/2p5/8/1P1P4/R3K2R w KQkq - 0 1", "");
        insta::assert_snapshot!("playthrough", conformance::playthrough(&start, 1));
    }
}
