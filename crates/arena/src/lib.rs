//! Matches and tournaments, their ratings, the file that keeps their games, reports, and tuning by games.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod adjudication;
mod contest;
mod distinct;
mod lock;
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
pub mod tune;

pub use adjudication::{Adjudication, DrawRule, WinRule};
pub use contest::Match;
use plyforge_core::Error;
pub use run::{Entrant, Tournament, TournamentWorkload, numbered_names, roster_names};
pub use settings::{Format, MOST_GAMES, Settings, Shard};
pub use standings::{Forfeits, SeatResult, Standing, Standings};
pub use store::{FailedStart, MergeAnswer, ResultsFile, Submission, merge};
