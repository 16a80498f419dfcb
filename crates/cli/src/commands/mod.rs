//! A module for each command: its arguments, and `run`.

pub mod analyse;
pub mod bench;
pub mod book;
pub mod completions;
pub mod contest;
pub mod depths;
pub mod engine;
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
#[cfg(feature = "train")]
pub mod train;

use clap::builder::RangedU64ValueParser;

/// Reads `--threads`.
fn threads() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=plyforge_engine::MAX_THREADS as u64)
}

/// Reads a number of moves.
fn plies(least: u64) -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(least..=plyforge_search::MAX_DEPTH.into())
}
