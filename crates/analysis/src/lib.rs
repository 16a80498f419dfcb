//! Work on users' positions and games: reading their files, reviewing them, and making books of them.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod book;
mod found;
mod game_file;
mod identify;
pub mod names;
mod openings;
mod positions;
mod problems;
mod replay;
mod result_rows;
pub mod review;
mod saved;
mod setup;
pub mod words;

pub use found::Listing;
pub use game_file::GameFile;
pub use identify::{Expected, holds_games, is_archive};
pub use openings::read_openings;
pub use positions::{Entry, PositionFile};
pub use problems::{Entries, read_positions};
pub use replay::Replayed;
pub use result_rows::ResultColumns;
pub use saved::SavedGame;
