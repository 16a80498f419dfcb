//! Game records: tags in square brackets, and then the moves.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod format;
mod portable;
mod record;

pub use format::{Format, Games, RECORDS, Writer};
pub use portable::{PortableGame, Sheet, Word, numbered_moves};
pub use record::Record;
