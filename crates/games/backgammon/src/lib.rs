//! Backgammon, with or without the doubling cube, for money or as a match.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod about;
mod bearoff;
mod board;
mod board_ui;
mod conventions;
mod encoding;
mod engine;
mod equity;
mod evaluation;
pub mod fibs;
mod hints;
mod ids;
mod notation;
mod plays;
mod plugin;
mod position_text;
mod records;
mod rules;
mod stakes;
mod state;
mod steps;
mod view;

pub use crate::about::ABOUT;
pub use crate::plugin::open;
pub use crate::rules::Backgammon;
pub use crate::state::{Move, State};

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, conformance};

    use super::*;
    use crate::rules::PLAIN;
    use crate::stakes::Scoring;

    #[test]
    fn it_conforms_and_plays_as_recorded() {
        let start = Position::new(PLAIN);
        conformance::check(&start, 20);
        conformance::check_encoding(&start, 5);
        insta::assert_snapshot!(
            "playthrough",
            conformance::playthrough(&Position::parse(PLAIN, "Gc8Y0ATbABAAAA").unwrap(), 1)
        );
    }

    /// Results files hold moves by their place in the recorded order.
    #[test]
    fn games_with_the_cube_conform_and_play_as_recorded() {
        let beavers = Scoring::Money { jacoby: true, beavers: true };
        for scoring in [Scoring::MONEY, beavers, Scoring::Match(1), Scoring::Match(3), Scoring::Match(64)] {
            conformance::check(&Position::new(Backgammon { scoring }), 30);
        }
        let playthrough =
            |scoring, seed| conformance::playthrough(&Position::new(Backgammon { scoring }), seed);
        let beginning = Vec::from_iter(playthrough(Scoring::Match(7), 1).lines().take(16).map(str::to_owned));
        insta::assert_snapshot!("with_the_cube", playthrough(beavers, 2) + &beginning.join("\n"));
    }
}
