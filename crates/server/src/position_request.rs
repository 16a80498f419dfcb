//! The position that a request is about.

use plyforge_core::Result;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::Deserialize;

use crate::limits::{MOVES, POSITION_BYTES, SPEC_BYTES, at_most};

#[derive(Deserialize)]
pub struct PositionRequest {
    game: String,
    position: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
}

/// The game that a request names.
pub fn game(spec: &str) -> Result<AnyGame> {
    at_most(spec.len(), SPEC_BYTES, "bytes in a spec").and_then(|_| AnyGame::new(spec))
}

impl PositionRequest {
    /// The game and the position. The moves may go on past a draw that nobody claimed.
    pub fn open(&self) -> Result<(AnyGame, AnyPosition)> {
        let game = game(&self.game)?;
        let text = self.position.as_deref().map(str::trim).filter(|text| !text.is_empty());
        at_most(text.map_or(0, str::len), POSITION_BYTES, "bytes in a position")?;
        let mut position = text.map_or_else(|| Ok(game.start()), |text| game.position(text))?;
        at_most(position.plies() + self.moves.len(), MOVES, "moves in a game")?;
        for (name, number) in self.moves.iter().zip(1..) {
            position.play_on(name).map_err(|error| error.at(format!("move {number}")))?;
        }
        Ok((game, position))
    }
}
