//! Game records, which have tags in square brackets and then the moves; and opening books.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

pub mod book;
mod format;
pub mod ggf;
mod portable;
mod record;
mod stream;
mod title;

pub use format::{Archive, Format, Games, RECORDS, Writer};
pub use portable::{PortableGame, Sheet, Word, numbered_moves};
pub use record::Record;
pub use stream::{LineBreak, Passage, Stream, read_games};
