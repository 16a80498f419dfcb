//! How things are written for people and for programs.

pub mod analysis;
pub mod numbers;
pub mod standings;
pub mod table;
