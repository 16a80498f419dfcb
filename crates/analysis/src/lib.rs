//! Work on users' positions and games: reading their files, reviewing them, and making books of them.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod book;
mod openings;
mod positions;
mod replay;
pub mod review;
mod saved;
pub mod words;

pub use openings::read_openings;
pub use positions::{Entry, PositionFile};
pub use replay::Replayed;
pub use saved::SavedGame;
