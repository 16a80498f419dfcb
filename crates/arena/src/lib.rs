//! Matches and tournaments, their ratings, the file that keeps their games, and reports.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod contest;
mod distinct;
mod openings;
mod played;
pub mod ratings;
pub mod report;
mod run;
mod schedule;
mod settings;
mod standings;
mod store;
mod tally;

pub use contest::Match;
use plyforge_core::InputError;
pub use run::AnyTournament;
pub use settings::{Format, MOST_GAMES, Settings, Shard};
pub use standings::{Forfeits, SeatResult, Standing, Standings};
pub use store::{Merged, merge};

/// Why a run or a report could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A file could not be read or written, as when the disk is full.
    #[error("{0}")]
    Storage(String),
}

fn refusal(message: impl Into<String>) -> Error {
    InputError::new(message).into()
}
