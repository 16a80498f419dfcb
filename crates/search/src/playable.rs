//! What a game brings to its players.

use std::sync::Arc;

use plyforge_core::{Encoding, Hints, InputError, Notation, Result, Seat, Spec};

use crate::SharedEvaluation;

/// A game that every player can play. `impl Playable for MyGame {}` will do; an evaluation makes
/// the depth searches stronger.
pub trait Playable: Notation + Hints {
    /// The evaluation called `name`, or the game's strongest. It takes its weights from `options`.
    /// The default calls every unfinished game level.
    fn evaluation(&self, name: Option<&str>, _options: &mut Spec) -> Result<SharedEvaluation<Self>> {
        match name {
            None => Ok(Arc::new(|_: &Self, _: &Self::State, _: Seat| 0.0)),
            Some(name) => Err(InputError::unknown("evaluation", name, [])),
        }
    }

    /// How a network sees the game, if one can learn it.
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        None
    }

    /// The points of evaluation for an NNUE's output of 1, which stands for an expected payoff of `tanh(1)`.
    #[doc(hidden)]
    fn nnue_unit(&self) -> f64 {
        self.evaluation_scale().unwrap_or(1.0)
    }

    /// The game's own evaluation with the NNUE in this file, if it has one that follows the moves.
    #[doc(hidden)]
    fn nnue(&self, _file: &[u8]) -> Result<Option<SharedEvaluation<Self>>> {
        Ok(None)
    }
}

impl Playable for plyforge_core::toys::Ring {}
impl Playable for plyforge_core::toys::Pile {}
