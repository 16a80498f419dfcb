//! Backgammon without the doubling cube.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod board;
mod board_ui;
mod encoding;
mod evaluation;
mod id;
mod mat;
mod notation;
mod plays;
mod plugin;
mod rules;
mod steps;

use plyforge_core::{About, Game, Hints, Score, Seat, Turn};

use crate::board::{BAR, OFF};
pub use crate::plugin::open;
pub use crate::rules::{Backgammon, Move, State};

/// The game's description.
pub const ABOUT: About = About {
    title: "Backgammon",
    summary: "Backgammon, without the cube",
    position: "GNU Backgammon's Position ID, then the dice once rolled: 4HPwATDgc/ABMA 31; a move is 8/5 6/5 or pass, and a roll 31",
    score: "none; an analysis gives the expected points: 1 for a game, 2 for a gammon, 3 for a backgammon",
    evaluations: &[("shape", "in pips: point=7, block=0.7, anchor=5, blot=1, bar=2, back=8, waste=2")],
    ..About::named("backgammon")
};

impl Hints for Backgammon {
    /// Hits and new points are good, and blots are bad. It is far cheaper than an evaluation.
    fn promise(&self, state: &State, mv: Move) -> i32 {
        let Move::Play(play) = mv else { return 0 };
        let (mut own, mut score) = (state.own, 0);
        let worth = |point: u8, count: u8| match count {
            _ if point == OFF => i32::from(count),
            0 => 0,
            1 => -3,
            _ if (4..=8).contains(&point) => 6,
            _ => 3,
        };
        for (from, to) in play.steps() {
            score -= worth(from, own[from]) + worth(to, own[to]);
            let is_hit = to != OFF && own[to] == 0 && state.other[BAR - to] == 1;
            own.shift(from, to);
            score +=
                worth(from, own[from]) + worth(to, own[to]) + if is_hit { 4 + i32::from(to) / 3 } else { 0 };
        }
        score
    }

    fn final_score(&self, state: &State, seat: Seat, ply: u32) -> Score {
        let Turn::Over(payoffs) = self.turn(state) else { return Score::ZERO };
        Score::decided(payoffs[seat] as i32, ply)
    }

    fn margin_can_grow(&self) -> bool {
        true
    }

    fn evaluation_scale(&self) -> Option<f64> {
        None
    }

    fn counts_points(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, conformance};

    use super::*;

    #[test]
    fn it_conforms_and_plays_as_recorded() {
        let start = Position::new(Backgammon);
        conformance::check(&start, 20);
        conformance::check_encoding(&start, 5);
        insta::assert_snapshot!(
            "playthrough",
            conformance::playthrough(&Position::parse(Backgammon, "Gc8Y0ATbABAAAA").unwrap(), 1)
        );
    }
}
