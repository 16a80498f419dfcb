//! Game records, each of which is some tags and a tree of annotated moves; the syntax of their files; and opening books.
//!
//! A [`Format`] reads a file into [`Record`]s and knows no rules. A game's [`RecordRules`] then play the moves.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod annotation;
pub mod book;
pub mod columns;
mod conventions;
mod format;
pub mod ggf;
pub mod json;
mod movetext;
mod neighbours;
mod own;
mod passage;
mod playing;
mod portable;
mod record;
pub mod result;
mod rules;
mod stream;
mod table;
mod tag;
mod target;
mod title;
mod tree;
mod tree_builder;

pub use annotation::{Comment, Mark};
pub use conventions::{Conventions, MoveNumber, Phase};
pub use format::{Archive, Format, LineBreak, RECORDS, Stream, Writer};
pub use neighbours::Neighbours;
pub use passage::Passage;
pub use playing::respelled;
pub use portable::{PortableGame, Scoresheet, numbered_moves};
pub use record::{Games, Record};
pub use rules::RecordRules;
pub use stream::read_games;
pub use table::GameTable;
pub use tag::tag_name_of;
pub use target::{Target, Visit};
pub use tree::{Annotations, Line, MOST_ITEMS, MOST_LEVELS, Node, Place};
