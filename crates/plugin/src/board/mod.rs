//! How a game is drawn and pointed at.

pub mod scene;
pub mod ui;
