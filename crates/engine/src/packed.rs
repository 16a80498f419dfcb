//! Positions on their way to another process.

use plyforge_core::InputError;
use serde::{Deserialize, Serialize};

use crate::{AnyGame, AnyPosition};

/// A position with its past, as text that another process can read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedPosition {
    /// The state that it began in.
    pub first: String,
    /// The moves since.
    pub moves: Vec<String>,
}

impl PackedPosition {
    /// Packs a position.
    pub fn of(position: &AnyPosition) -> PackedPosition {
        PackedPosition { first: position.first().text(), moves: position.move_names() }
    }

    /// The position again.
    pub fn unpack(&self, game: &AnyGame) -> Result<AnyPosition, InputError> {
        let mut position = game.position(&self.first)?;
        self.moves.iter().try_for_each(|name| position.play_on(name).map(drop))?;
        Ok(position)
    }
}
