//! Matches between players.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod game;
mod openings;
mod run;
mod standings;

pub use run::Match;
pub use standings::{Standing, Standings};
