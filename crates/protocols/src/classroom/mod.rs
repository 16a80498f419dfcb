//! The protocol of the Othello bots written for Columbia's courses, and Toronto's form of it.

pub(crate) mod client;
pub(crate) mod server;

/// The game that the courses play.
pub const COURSE_RULES: &str = "othello:passes=no";
