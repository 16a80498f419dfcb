//! The most that a request may ask for. `docs/http.md` states these.

use std::fmt::Display;
use std::time::Duration;

use plyforge_core::{Result, input_error};
use serde_json::{Value, json};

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
pub const HASH: usize = 256;
pub const TRACE_NODES: u64 = 20_000;
/// Of one file.
pub const RECORDS: usize = 2_000;
/// Of a file that is read for the study board.
pub const STUDY_GAMES: usize = 200_000;
/// The games of the server's own files that one search gives.
pub const FOUND_GAMES: usize = 200;
pub const TOURNAMENT_GAMES: u64 = 200_000;
/// Players given on the command line are not counted.
pub const TOURNAMENT_SPECS: usize = 12;
pub const TOURNAMENT_PLAYERS: usize = 200;
/// Of those that last only as long as their request, the oldest then gives way.
pub const STREAMED_TOURNAMENTS: usize = 8;
/// Of those that go on by themselves, no more are then started.
pub const KEPT_TOURNAMENTS: usize = 500;
/// Nor are any once those in temporary folders, as visitors' are, take so much room.
pub const TEMPORARY_BYTES: u64 = 1 << 30;

/// A browser opens up to six. Most systems allow a process 1,024 open files.
pub const CONNECTIONS: usize = 512;
/// Above this many connections, a new one is closed after its first answer.
pub const KEEP_ALIVE_CONNECTIONS: usize = 384;
/// For the head of a request, and for each connection's buffers.
pub const BUFFER_BYTES: usize = 64 << 10;
/// For the whole head of the next request, and for a pause in its body.
pub const READ_TIMEOUT: Duration = Duration::from_secs(10);
/// The least bytes a second of a body, on average, after the first `READ_TIMEOUT`.
pub const BODY_RATE: f64 = (32 << 10) as f64;
/// For a client to take any more of its answer.
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// For all the requests' bodies that are larger than `BUFFER_BYTES`.
pub const ALL_BODIES_BYTES: usize = 64 << 20;
/// How long such a body waits for its share.
pub const BODY_QUEUE_TIMEOUT: Duration = Duration::from_secs(30);
/// For all the unsent answers that are larger than `BUFFER_BYTES`.
pub const ALL_ANSWERS_BYTES: usize = 256 << 20;

pub const WAITING_MOVES: usize = 256;
pub const MOVE_QUEUE_TIMEOUT: Duration = Duration::from_secs(60);
pub const WAITING_JOBS: usize = 16;
/// This is long enough for a running job to stop, if its page has just been closed.
pub const JOB_QUEUE_TIMEOUT: Duration = Duration::from_secs(3);

/// The most bytes of a request to this path.
pub fn body_bytes(path: &str) -> usize {
    if path.starts_with("/api/v1/study/") { GAMES_BYTES } else { BODY_BYTES }
}

/// How many jobs each pool runs at once.
pub fn at_once() -> usize {
    2 * plyforge_core::cores().max(2)
}

/// The threads of a long job, which leaves half the cores to other requests.
pub fn job_threads() -> usize {
    (plyforge_core::cores() / 2).max(1)
}

/// Refuses an amount above its limit.
pub fn at_most<T: PartialOrd + Display>(amount: T, limit: T, what: &str) -> Result<T> {
    match amount <= limit {
        true => Ok(amount),
        false => Err(input_error!("the server allows {limit} {what} at most, not {amount}")),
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
        "tournament_games": TOURNAMENT_GAMES,
        "searches": at_once(),
    })
}
