//! Games, positions and players whose types are chosen at run time. Moves cross as their names; the
//! searches behind them are the generic ones, at full speed.

mod game;
mod player;

pub use game::AnyGame;
pub use player::{AnyPlayer, AnySolver};
pub use plyforge_search::AnyPosition;
