//! Turning specs into games and players. A game from another crate is added here with [`register`].
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod book;
mod formats;
mod game;
mod games;
#[cfg(target_family = "wasm")]
mod no_bots;
mod player_spec;
mod players;

pub use game::AnyGame;
pub use games::{free_name, games, is_rules_file, register, rules_files};
pub use player_spec::{Callbacks, PLAYER_OPTIONS, PLAYERS, PlayerSpec};
pub use plyforge_plugin::catch_rules_failure;
