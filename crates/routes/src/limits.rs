//! The most that a request may ask for. `docs/http.md` states these.
#![allow(missing_docs)]

use std::fmt::Display;
use std::time::Duration;

use plyforge_core::{Result, input_error};
use serde_json::{Value, json};

const IS_IN_BROWSER: bool = cfg!(target_family = "wasm");
const HOST: &str = if IS_IN_BROWSER { "this page" } else { "the server" };

pub const BODY_BYTES: usize = 4 << 20;
/// For the routes that take many games.
pub const GAMES_BYTES: usize = 64 << 20;
pub const POSITION_BYTES: usize = 64 << 10;
pub const SPEC_BYTES: usize = 1 << 10;
pub const MOVES: usize = 5_000;
/// For a move or a trace.
pub const MOVE_TIME: Duration = Duration::from_secs(30);
pub const ANALYSIS_TIME: Duration = Duration::from_secs(120);
/// For a review, a tournament, or the reading of a results file.
pub const JOB_TIME: Duration = Duration::from_secs(3600);
/// Megabytes.
pub const HASH: usize = if IS_IN_BROWSER { 64 } else { 256 };
pub const TRACE_NODES: u64 = 20_000;
/// Of one file.
pub const RECORDS: usize = 2_000;
/// Of a file that is read for the study board.
pub const STUDY_GAMES: usize = 200_000;
/// The games of the server's own files that one search gives.
pub const FOUND_GAMES: usize = 200;
pub const TOURNAMENT_PLAYERS: usize = 200;

/// The threads of a long job, which leaves half the cores to other requests.
pub fn job_threads() -> usize {
    (plyforge_core::cores() / 2).max(1)
}

/// Refuses an amount above its limit.
pub fn at_most<T: PartialOrd + Display>(amount: T, limit: T, what: &str) -> Result<T> {
    match amount <= limit {
        true => Ok(amount),
        false => Err(input_error!("{HOST} allows {limit} {what} at most, not {amount}")),
    }
}

/// A time that was given in seconds.
pub fn seconds(seconds: f64, limit: Duration, what: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(at_most(seconds, limit.as_secs_f64(), &format!("seconds {what}"))?)
        .map(|time| time.max(Duration::from_millis(1)))
        .map_err(|_| input_error!("{seconds} seconds {what} is less than none"))
}

/// The limits that a page's forms keep to.
pub fn json() -> Value {
    json!({
        "body_bytes": BODY_BYTES,
        "games_bytes": GAMES_BYTES,
        "moves": MOVES,
        "move_seconds": MOVE_TIME.as_secs(),
        "analysis_seconds": ANALYSIS_TIME.as_secs(),
        "trace_nodes": TRACE_NODES,
    })
}
