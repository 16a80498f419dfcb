//! The catalogue that turns specs into games and players, and the work that is done with them.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod any;
pub mod board_ui;
pub mod book;
mod callbacks;
pub mod catalogue;
pub mod cluster;
pub mod depths;
mod host;
pub mod json;
mod openings;
mod packed;
mod players;
mod positions;
mod replay;
pub mod review;
mod saved;
pub mod words;

pub use any::{AnyGame, AnyPlayer, AnyPosition, AnySolver};
pub use callbacks::{Callback, Callbacks, Chooser};
pub use host::Engine;
pub use openings::read_openings;
pub use packed::PackedPosition;
pub use players::{PLAYER_OPTIONS, PLAYERS, PlayerSpec};
pub use positions::{Entry, PositionFile};
pub use replay::Replayed;
pub use saved::SavedGame;

/// Why work could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong.
    #[error(transparent)]
    Input(#[from] plyforge_core::InputError),
    /// Something else went wrong, as when the disk is full.
    #[error("{0}")]
    Failed(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Failed(error.to_string())
    }
}

/// No search is given more threads than this.
pub const MAX_THREADS: usize = 1024;

/// The number of threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
}
