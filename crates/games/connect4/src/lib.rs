//! Connect Four on any board from 4x4 to 9x9, and its solver.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod bits;
mod board;
mod board_ui;
mod encoding;
mod evaluation;
mod hints;
mod lanes;
mod notation;
mod opening_index;
mod plugin;
mod rules;
mod solver;
mod word;

use plyforge_core::simd::Level;
use plyforge_core::{About, Result, Spec};

pub use crate::bits::Bits;
pub use crate::board::{Board, Custom, Shape, Standard};
pub use crate::plugin::{open, open_on};
pub use crate::rules::{Column, ConnectFour, State};
pub use crate::solver::guide::fit_guide;
pub use crate::word::Word;

/// The game's description.
pub const ABOUT: About = About {
    title: "Connect Four",
    summary: "Connect Four",
    options: &[("width", "7, or 4 to 9"), ("height", "6, or 4 to 9")],
    choices: &[("width", &["7", "4", "5", "6", "8", "9"]), ("height", &["6", "4", "5", "7", "8", "9"])],
    position: "the columns played, from 1 (4453), or rows of 0, 1 and 2, top first; a move is 4",
    score: "0 for a draw, and a point more for each move sooner: on 7x6, 22 less the winner's stones",
    evaluations: &[
        (
            "threats",
            "squares that would win, and who gets them: threat=12, parity=40, stacked=60, follow=80, two=4, one=2",
        ),
        ("lines", "lines that hold one side's stones alone: four=100, three=50, two=10"),
    ],
    ..About::named("connect4")
};

/// The game on one of the three kinds of board. Each is compiled on its own.
enum Variant {
    Standard(ConnectFour<Standard>),
    Small(ConnectFour<Custom<u64>>),
    Large(ConnectFour<Custom<u128>>),
}

impl Variant {
    /// The game that a spec's options describe.
    fn from_spec(spec: &mut Spec, simd: Level) -> Result<Variant> {
        let width = spec.number("width", 4..=9)?.unwrap_or(7) as u32;
        let height = spec.number("height", 4..=9)?.unwrap_or(6) as u32;
        let fits_u64 = width <= 8 && width * (height + 1) <= 64;
        Ok(match (width, height) {
            (7, 6) => Variant::Standard(ConnectFour::new(Standard, simd)),
            _ if fits_u64 => Variant::Small(ConnectFour::new(Custom::new(width, height), simd)),
            _ => Variant::Large(ConnectFour::new(Custom::new(width, height), simd)),
        })
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Game, Position, conformance, perft};

    use super::*;

    pub(crate) fn standard() -> ConnectFour<Standard> {
        ConnectFour::new(Standard, Level::chosen().unwrap())
    }

    fn check<B: Board>(game: ConnectFour<B>) {
        conformance::check(&Position::new(game.clone()), 40);
        conformance::check_encoding(&Position::new(game), 5);
    }

    #[test]
    fn every_board_size_conforms() {
        for (width, height) in (4..=9).flat_map(|width| (4..=9).map(move |height| (width, height))) {
            let mut spec = Spec::parse(&format!("connect4:width={width},height={height}")).unwrap();
            match Variant::from_spec(&mut spec, Level::chosen().unwrap()).unwrap() {
                Variant::Standard(game) => check(game),
                Variant::Small(game) => check(game),
                Variant::Large(game) => check(game),
            }
        }
    }

    #[test]
    fn it_plays_as_recorded() {
        insta::assert_snapshot!("playthrough", conformance::playthrough(&Position::new(standard()), 1));
    }

    #[test]
    fn all_three_kinds_of_board_count_the_same_perft() {
        let (small, large) = (Custom::<u64>::new(7, 6), Custom::<u128>::new(7, 6));
        let (small, large) =
            (ConnectFour::new(small, standard().simd), ConnectFour::new(large, standard().simd));
        assert_eq!(perft(&standard(), &standard().start(), 8), 5_673_234);
        assert_eq!(perft(&small, &small.start(), 8), 5_673_234);
        assert_eq!(perft(&large, &large.start(), 8), 5_673_234);
    }
}
