//! The parts of training that are compiled for each game: self-play for networks, and learning evaluations.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod evaluation;
mod examples;
mod learning;
mod network;
mod settings;

pub use evaluation::{AdamRow, Model, Reals, learn_model, learn_nnue, learn_patterns};
pub use examples::{Examples, MOST_BYTES};
pub use learning::{GameSource, Learning, MakePlayer, Round, RoundResult, Snapshot, overflow, provenance};
pub use network::{GAMES_PER_BATCH, NetworkGames};
pub use settings::{Method, Settings};
