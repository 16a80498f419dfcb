//! The position that a request is about.

use plyforge_core::{InputError, Result};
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
    pub fn new(game: String, position: Option<String>, moves: Vec<String>) -> PositionRequest {
        PositionRequest { game, position, moves }
    }

    /// The game and the position. The moves may go on past a draw that nobody claimed.
    pub fn open(&self) -> Result<(AnyGame, AnyPosition)> {
        let (game, position, problem) = self.open_while_legal()?;
        problem.map_or(Ok((game, position)), Err)
    }

    /// The same as far as the moves are legal, with what is wrong with the next one.
    pub fn open_while_legal(&self) -> Result<(AnyGame, AnyPosition, Option<InputError>)> {
        let game = game(&self.game)?;
        let text = self.position.as_deref().map(str::trim).filter(|text| !text.is_empty());
        at_most(text.map_or(0, str::len), POSITION_BYTES, "bytes in a position")?;
        let mut position = text.map_or_else(|| Ok(game.start()), |text| game.position(text))?;
        at_most(position.plies() + self.moves.len(), MOVES, "moves in a game")?;
        let play = |(name, number): (&String, usize)| {
            Some(position.play_on(name).err()?.at(format!("move {number}")))
        };
        let problem = self.moves.iter().zip(1..).find_map(play);
        Ok((game, position, problem))
    }
}
