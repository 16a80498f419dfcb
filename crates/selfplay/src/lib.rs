//! The parts of training that are compiled for each game: self-play for networks, and learning pattern tables.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod examples;
mod learning;
mod network;
mod patterns;
mod settings;

pub use examples::{Examples, MOST_BYTES};
pub use learning::{GameSource, Learning, MakePlayer, Round, RoundResult, Snapshot, overflow, provenance};
pub use network::{GAMES_PER_BATCH, NetworkGames};
pub use patterns::learn_patterns;
pub use settings::{Method, Settings};
