//! Othello on 8x8, 6x6 and 4x4 boards, and its endgame solver.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod board;
mod board_ui;
mod conventions;
mod encoding;
mod evaluation;
mod hints;
mod indices;
mod kernel;
mod midgame;
mod names;
mod nnue;
mod notation;
mod patterns;
mod plugin;
mod records;
mod rules;
mod solver;
mod stability;

use plyforge_core::simd::Level;
use plyforge_core::{About, Result, Spec};

use crate::board::Board;
pub use crate::nnue::{Example, fit_nnue, play_nnue_games};
pub use crate::plugin::{open, open_on};
pub use crate::rules::{Move, Othello, State};

/// The game's description.
pub const ABOUT: About = About {
    title: "Othello",
    aliases: &[("reversi", "othello")],
    summary: "Othello",
    options: &[("size", "8, 6 or 4"), ("passes", "yes, or no: the game ends when the side to move cannot")],
    choices: &[("size", &["8", "6", "4"]), ("passes", &["yes", "no"])],
    position: "the squares from a1 as X, O and -, a space, and X or O to move; a move is f5 or pass",
    score: "the final difference in discs, with empty squares counted for the winner",
    evaluations: &[
        ("nnue", "in discs: a small network, the game's own or model=FILE; for the standard game only"),
        ("patterns", "in discs: learned tables, the game's own or model=FILE; for the standard game only"),
        (
            "mix",
            "in discs: corner=7, x=-5, c=-2, edge=0.25, stable=1, mobility=1.5, frontier=0.5, disc=0.75, parity=1",
        ),
        ("squares", "a weight for each square: corner=50, x=-20, c=-10, edge=5, ring=-2, centre=1"),
        ("mobility", "legal moves: move=1"),
        ("discs", "discs on the board: disc=1"),
    ],
    ..About::named("othello")
};

impl Othello {
    /// Whether these are the rules that the network, the patterns and the book are for.
    fn is_standard(&self) -> bool {
        self.board.size == 8 && self.passes
    }

    /// The game that a spec's options describe.
    pub fn from_spec(spec: &mut Spec, simd: Level) -> Result<Othello> {
        let size =
            spec.take("size", "8, 6 or 4", |text| text.parse().ok().filter(|size| [4, 6, 8].contains(size)))?;
        let passes = spec.flag("passes")?.unwrap_or(true);
        Ok(Othello { board: Board::new(size.unwrap_or(8)), passes, simd })
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Game, Position, conformance, perft};

    use super::*;

    pub(crate) fn game(options: &str) -> Othello {
        Othello::from_spec(&mut Spec::parse(&format!("othello:{options}")).unwrap(), Level::chosen().unwrap())
            .unwrap()
    }

    pub(crate) fn variants() -> impl Iterator<Item = Othello> {
        [8, 6, 4]
            .into_iter()
            .flat_map(|size| ["yes", "no"].map(|passes| game(&format!("size={size},passes={passes}"))))
    }

    #[test]
    fn every_variant_conforms() {
        for game in variants() {
            conformance::check(&Position::new(game.clone()), 60);
            conformance::check_encoding(&Position::new(game), 5);
        }
    }

    #[test]
    fn it_plays_as_recorded() {
        insta::assert_snapshot!("playthrough", conformance::playthrough(&Position::new(game("")), 1));
    }

    #[test]
    fn every_vector_path_counts_the_published_perft() {
        for simd in Level::available() {
            let game = Othello { simd, ..game("") };
            assert_eq!(perft(&game, &game.start(), 10), 24_571_284, "{}", simd.name());
        }
    }
}
