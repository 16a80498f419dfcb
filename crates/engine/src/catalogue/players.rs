//! Players of the catalogue's games, for generic code in other crates. If that called
//! [`PlayerSpec::build`], every search would be compiled for every game once more.

use std::any::Any;

use plyforge_core::InputError;
use plyforge_search::{GameVisitor, Playable, Player};

use crate::PlayerSpec;

/// As [`PlayerSpec::build`], for a game that a visitor has been given.
pub fn player<G: Playable>(
    spec: &PlayerSpec,
    game: &G,
    cores: usize,
) -> Result<Box<dyn Player<G>>, InputError> {
    build(Order { spec, game, cores }, &game.spec())?.downcast().map(|player| *player).map_err(|_| unlisted())
}

struct Order<'a> {
    spec: &'a PlayerSpec,
    game: &'a dyn Any,
    cores: usize,
}

#[inline(never)]
fn build(order: Order, game: &str) -> Result<Box<dyn Any>, InputError> {
    super::visit(game, order)?
}

fn unlisted() -> InputError {
    InputError::new("the game is not the catalogue's game of its name")
}

impl GameVisitor for Order<'_> {
    type Output = Result<Box<dyn Any>, InputError>;

    /// The visit only names the type. The caller's game may be on another vector path.
    fn visit<G: Playable>(self, _: G) -> Self::Output {
        Ok(Box::new(self.spec.build::<G>(self.game.downcast_ref().ok_or_else(unlisted)?, self.cores)?))
    }
}
