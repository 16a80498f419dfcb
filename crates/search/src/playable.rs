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
}

impl Playable for plyforge_core::toys::Ring {}
impl Playable for plyforge_core::toys::Pile {}
