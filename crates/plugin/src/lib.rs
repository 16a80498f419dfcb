//! A game as the commands see it: a [`Plugin`] holds its rules and its optional parts, and an [`AnyPlugin`] is the
//! same without the game's types.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod any;
mod batch;
mod board;
mod callback;
mod lines;
pub mod options;
mod players;
mod plugin;

pub use any::{AnyEncoding, AnyPlugin, AnyRules, Open};
pub use batch::AnyBatch;
pub use board::scene::{Scene, Spot, Token, Way};
pub use board::ui::{AnyBoard, BoardUi, PartialMove};
pub use callback::{CALLBACK, Callback, Chooser, missing_callback};
pub use lines::PositionLines;
pub use plugin::Plugin;
