//! A game as the commands see it: a [`Plugin`] holds its rules and its optional parts, and an [`AnyPlugin`] is the
//! same without the game's types.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod any;
mod batch;
mod board;
mod callback;
mod interpreted;
mod lines;
mod network_guard;
mod opening_index;
pub mod options;
mod players;
mod plugin;
mod reviewer;

pub use any::{AnyEncoding, AnyPlugin, AnyRules, Open};
pub use batch::AnyBatch;
pub use board::scene::{Scene, Spot, Token, Way};
pub use board::ui::{AnyBoard, BoardUi, PartialMove};
pub use callback::{CALLBACK, Callback, Chooser, missing_callback};
pub use interpreted::{Interpreted, catch_rules_failure, raise_rules_failure};
pub use lines::PositionLines;
pub use opening_index::OpeningIndex;
pub use plugin::Plugin;
pub use reviewer::{AnyReviewer, Decision, DecisionKind, Finding, ReviewTask, Reviewer};
