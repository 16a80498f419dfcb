//! What a game brings to its players.

use std::sync::Arc;

use plyforge_core::scene::BoardUi;
use plyforge_core::{Encoding, Evaluation, Hints, InputError, Notation, Seat, Spec};

use crate::Player;
use crate::patterns::Patterns;
use crate::solve::{Endgames, Solver, SolverSettings};

/// An evaluation that threads and players share.
pub type SharedEvaluation<G> = Arc<dyn Evaluation<G>>;

/// A game that every player can play. `impl Playable for MyGame {}` will do; an evaluation makes
/// the depth searches stronger.
pub trait Playable: Notation + Hints {
    /// Whether it gives [`patterns`](Self::patterns). Their training is compiled only for the games that do.
    #[doc(hidden)]
    const HAS_PATTERNS: bool = false;

    /// The evaluation called `name`, or the game's strongest. It takes its weights from `options`.
    /// The default calls every unfinished game level.
    fn evaluation(
        &self,
        name: Option<&str>,
        _options: &mut Spec,
    ) -> Result<SharedEvaluation<Self>, InputError> {
        match name {
            None => Ok(Arc::new(|_: &Self, _: &Self::State, _: Seat| 0.0)),
            Some(name) => Err(InputError::unknown("evaluation", name, [])),
        }
    }

    /// How a network sees the game, if one can learn it.
    #[doc(hidden)]
    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        None
    }

    /// How the page draws it, and how its moves are pointed at.
    #[doc(hidden)]
    fn board_ui(&self) -> Option<&dyn BoardUi<Self>> {
        None
    }

    /// Its patterns, if tables of them can learn it.
    #[doc(hidden)]
    fn patterns(&self) -> Option<&dyn Patterns<Self>> {
        None
    }

    /// Its endgame tables, if it has any.
    #[doc(hidden)]
    fn endgames(&self) -> Option<&dyn Endgames<Self>> {
        None
    }

    /// The file of the opening book that comes with it.
    #[doc(hidden)]
    fn shipped_book(&self) -> Option<&'static [u8]> {
        None
    }

    /// The openings that have names, each with its moves.
    #[doc(hidden)]
    fn named_openings(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// A player that only this game has, if the spec names one.
    #[doc(hidden)]
    fn own_player(&self, _spec: &mut Spec) -> Result<Option<Box<dyn Player<Self>>>, InputError> {
        Ok(None)
    }

    /// A solver made for this game. Without one, the generic search solves it.
    #[doc(hidden)]
    fn solver(&self, _settings: &SolverSettings) -> Result<Option<Box<dyn Solver<Self>>>, InputError> {
        Ok(None)
    }
}

/// Work to be done on a game whose type is known only at run time. It is compiled for each type.
pub trait GameVisitor {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn visit<G: Playable>(self, game: G) -> Self::Output;
}

impl Playable for plyforge_core::toys::Ring {}
impl Playable for plyforge_core::toys::Pile {}
