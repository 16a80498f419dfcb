//! Draughts under international, Brazilian, English, Russian and pool rules.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod board;
mod board_ui;
mod conventions;
mod draws;
mod encoding;
mod endgames;
mod evaluation;
mod fen;
mod generator;
mod hints;
mod hub;
mod illegal;
mod notation;
mod pdn;
mod plugin;
mod route;
mod rules;
mod squares;
mod state;
mod variant;
mod written;

use plyforge_core::simd::Level;
use plyforge_core::{About, Result, Spec};

pub use crate::plugin::{open, open_on};
pub use crate::rules::Draughts;
pub use crate::state::{Move, State};
use crate::variant::VARIANTS;

const RULES: &str = "international, brazilian, english, russian or pool";

/// The game's description.
pub const ABOUT: About = About {
    title: "Draughts",
    aliases: &[("checkers", "draughts:rules=english"), ("warcaby", "draughts:rules=brazilian")],
    summary: "Draughts",
    options: &[("rules", RULES)],
    choices: &[("rules", &["international", "brazilian", "english", "russian", "pool"])],
    position: "a FEN such as W:W31-50:B1-20; a move is 32-28, 28x19 or c3-d4",
    score: "1, 0 or -1, for up to four pieces, or more after tables build",
    evaluations: &[
        ("nnue", "tanh of it is the expected payoff: a learned network, the game's own or model=FILE"),
        ("patterns", "tanh of it is the expected payoff: learned tables, the game's own or model=FILE"),
        (
            "positional",
            "in men: man=1, king=2.8 (English 1.4), trade=0.4, advance=0.02, centre=0.04, guard=0.12, balance=0.03, support=0.02, mobility=0.03, runaway=0.8 (English 0.25)",
        ),
        ("material", "man=1, king=3"),
    ],
    ..About::named("draughts")
};

impl Draughts {
    /// The game that a spec's options describe.
    pub fn from_spec(spec: &mut Spec, simd: Level) -> Result<Draughts> {
        let find = |name: &str| VARIANTS.iter().position(|known| known.name.eq_ignore_ascii_case(name));
        Ok(Draughts { index: spec.take("rules", RULES, find)?.unwrap_or(0), simd })
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Game, Position, Rng, conformance};

    use super::*;

    pub(crate) fn game(rules: &str) -> Draughts {
        let mut spec = Spec::parse(&format!("draughts:rules={rules}")).unwrap();
        Draughts::from_spec(&mut spec, Level::chosen().unwrap()).unwrap()
    }

    pub(crate) fn variants() -> impl Iterator<Item = Draughts> {
        VARIANTS.into_iter().map(|variant| game(variant.name))
    }

    pub(crate) fn position(rules: &str, fen: &str) -> Position<Draughts> {
        Position::parse(game(rules), fen).unwrap()
    }

    #[test]
    fn every_rule_set_conforms() {
        for game in variants() {
            conformance::check(&Position::new(game.clone()), 150);
            conformance::check_encoding(&Position::new(game), 20);
        }
        let crowded =
            position("international", "B:BK17,K24:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46");
        conformance::check(&crowded, 20);
        conformance::check_encoding(&crowded, 20);
    }

    #[test]
    fn it_plays_as_recorded() {
        for game in variants() {
            insta::assert_snapshot!(game.variant().name, conformance::playthrough(&Position::new(game), 1));
        }
    }

    #[test]
    fn every_vector_path_plays_out_as_the_rules_do() {
        for (game, seed) in variants().flat_map(|game| (0..100).map(move |seed| (game.clone(), seed))) {
            let (mut state, mut rng) = (game.start(), Rng::new(seed));
            while let plyforge_core::Turn::Seat(_) = game.turn(&state) {
                state = game.play(&state, game.random_move(&state, &mut rng));
            }
            for simd in Level::available() {
                let payoffs = Draughts { simd, ..game.clone() }.playout(&game.start(), &mut Rng::new(seed));
                assert_eq!(plyforge_core::Turn::Over(payoffs), game.turn(&state));
            }
        }
    }
}
