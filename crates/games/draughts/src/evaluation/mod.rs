//! Evaluations, in men.

mod army;
mod features;
mod nnue;
mod patterns;
mod positional;

use std::sync::Arc;

use plyforge_core::{Encoding, Result, Seat, Spec};
use plyforge_files::read_weights;
use plyforge_search::patterns::open;
use plyforge_search::{Playable, SharedEvaluation};

use self::nnue::Nnue;
pub(crate) use self::nnue::learn_nnue;
use self::positional::Positional;
use crate::{ABOUT, Draughts, State};

impl Playable for Draughts {
    #[inline]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        Some(self)
    }

    fn evaluation(&self, name: Option<&str>, spec: &mut Spec) -> Result<SharedEvaluation<Self>> {
        // A `model` by itself names pattern tables.
        let has_model = spec.clone().text("model").is_some();
        match name.unwrap_or(if has_model { "patterns" } else { "nnue" }) {
            "nnue" => match spec.text("model") {
                Some(path) => plyforge_search::nnue::open(self, path.as_ref()),
                None => Ok(Nnue::shipped(self)?),
            },
            "patterns" => Ok(open(self, spec)?),
            "positional" => Ok(Arc::new(Positional::new(self, spec)?)),
            "material" => {
                let [man, king] = read_weights(spec, [("man", 1.0), ("king", 3.0)])?;
                Ok(Arc::new(move |game: &Draughts, state: &State, seat: Seat| {
                    let worth = |side| {
                        let count = |kind: u64| (state.pieces(side) & kind).count_ones() as f32;
                        man * count(!state.kings) + king * count(state.kings)
                    };
                    f64::from(worth(game.side(seat)) - worth(game.side(seat).opponent()))
                }))
            }
            name => Err(ABOUT.unknown_evaluation(name)),
        }
    }

    fn nnue(&self, file: &[u8]) -> Result<Option<SharedEvaluation<Self>>> {
        Ok(Some(Arc::new(Nnue::read(self, file)?)))
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::conformance::random_game;
    use plyforge_core::{Game, Position};

    use super::*;
    use crate::tests::{position, variants};

    #[test]
    fn material_counts_a_man_as_one_and_a_king_as_three() {
        let position = position("english", "B:WK1,20,21:B5,6");
        let evaluation =
            position.game().evaluation(Some("material"), &mut Spec::parse("x").unwrap()).unwrap();
        assert_eq!(evaluation.evaluate(position.game(), position.state(), Seat::FIRST), -3.0);
    }

    #[test]
    fn each_evaluation_is_the_same_for_both_colours() {
        for (game, name) in
            variants().flat_map(|game| ["nnue", "patterns", "positional"].map(|name| (game.clone(), name)))
        {
            let (evaluation, board) =
                (game.evaluation(Some(name), &mut Spec::parse("x").unwrap()).unwrap(), game.variant().board);
            for state in random_game(&Position::new(game.clone()), 5).states() {
                let [own, other, kings] =
                    [state.own, state.other, state.kings].map(|squares| board.turned(squares));
                let mirror = State { own, other, kings, side: state.side.opponent(), ..*state };
                let score = |state| evaluation.evaluate(&game, state, game.viewpoint(state));
                assert_eq!(score(state), score(&mirror), "{state:?}");
            }
        }
    }
}
