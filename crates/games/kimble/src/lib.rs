//! Kimble, the Finnish race game with the Pop-O-Matic die, for two to four players.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod board_ui;
mod die;
mod encoding;
mod evaluation;
mod notation;
mod plugin;
mod priorities;
mod rules;
mod tablebase;

use plyforge_core::{About, Hints};

pub use crate::plugin::open;
pub use crate::rules::{Kimble, Move, State};

/// The game's description.
pub const ABOUT: About = About {
    title: "Kimble",
    summary: "Kimble",
    options: &[
        ("players", "4, 3 or 2"),
        ("die", "popomatic, which remembers its last face, or fair"),
        ("mine", "no, or yes: landing on a piece on its own start square sends the attacker to base"),
    ],
    choices: &[("players", &["4", "3", "2"]), ("die", &["popomatic", "fair"]), ("mine", &["no", "yes"])],
    position: "each side's squares from its own start, who is to move, and the die: 1,9/-/30/- blue rolled=3; a move is 9-12, enter or pass, and a roll 6",
    score: "the expected payoff, 1 for winning and -1 for not; solving needs two players, and the table from tables build",
    evaluations: &[(
        "race",
        "progress, less what may be captured: out=20, home=8, lead=0.5, risk=0.6, spread=30",
    )],
    players: priorities::PLAYERS,
    ..About::named("kimble")
};

impl Hints for Kimble {
    fn key(&self, state: &State) -> u64 {
        let pair = |at: usize| u64::from(state.pieces[at]) << 32 | u64::from(state.pieces[at + 1]);
        let turn = (state.seat.index() as u64) << 8 | u64::from(state.face) << 1 | u64::from(state.rolled);
        [pair(0), pair(2), turn].into_iter().fold(0, |key, word| plyforge_core::mix(key ^ word))
    }

    fn evaluation_scale(&self) -> Option<f64> {
        None
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, conformance};

    use super::*;
    use crate::die::Die;

    pub const USUAL: Kimble = Kimble { players: 4, die: Die::PopOMatic, mine: false };

    #[test]
    fn every_variant_conforms_and_the_usual_one_plays_as_recorded() {
        for (players, die, mine) in
            [(4, Die::PopOMatic, false), (3, Die::Fair, true), (2, Die::PopOMatic, true)]
        {
            let start = Position::new(Kimble { players, die, mine });
            conformance::check(&start, 30);
            conformance::check_encoding(&start, 5);
        }
        insta::assert_snapshot!(
            "playthrough",
            conformance::playthrough(&Position::new(Kimble { players: 2, ..USUAL }), 1)
        );
    }
}
