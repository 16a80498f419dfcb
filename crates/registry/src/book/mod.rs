//! Reading opening books, and playing by them.

mod player;
mod reader;

pub(crate) use self::player::BookFirst;
pub use self::reader::{BookMove, Page, Reader, stored_score};
