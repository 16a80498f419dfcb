//! Game records: tags in square brackets, and then the moves.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod record;

pub use record::Record;
