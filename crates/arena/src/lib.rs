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
use plyforge_core::Error;
pub use run::{Entrant, Tournament, TournamentWorkload};
pub use settings::{Format, MOST_GAMES, Settings, Shard};
pub use standings::{Forfeits, SeatResult, Standing, Standings};
pub use store::{MergeAnswer, ResultsFile, merge};
