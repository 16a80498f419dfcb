//! A module for each command: its arguments, and `run`.

pub mod analyse;
pub mod bench;
pub mod book;
pub mod completions;
pub mod depths;
pub mod engine;
pub mod explore;
pub mod find;
pub mod games;
pub mod merge;
pub mod moves;
pub mod new_bot;
pub mod perft;
pub mod play;
pub mod rate;
pub mod replay;
pub mod report;
pub mod review;
pub mod serve;
pub mod solve;
pub mod tables;
pub mod tournament;
#[cfg(feature = "train")]
pub mod train;
pub mod tune;
