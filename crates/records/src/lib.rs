//! Game records, which have tags in square brackets and then the moves; and opening books.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod book;
mod format;
pub mod ggf;
mod passage;
mod portable;
mod record;
mod stream;
mod title;

pub use format::{Archive, Format, LineBreak, RECORDS, Stream, Writer};
pub use passage::Passage;
pub use portable::{PortableGame, Scoresheet, Word, numbered_moves};
pub use record::{Games, Record};
pub use stream::read_games;
