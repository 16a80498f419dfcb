//! The server's own limits, beside those of each request. `docs/http.md` states these.

use std::time::Duration;

use plyforge_api::json::merged;
use plyforge_routes::limits::{self, BODY_BYTES, GAMES_BYTES};
use serde_json::{Value, json};

pub const TOURNAMENT_GAMES: u64 = 200_000;
/// Players given on the command line are not counted.
pub const TOURNAMENT_SPECS: usize = 12;
/// Of those that last only as long as their request, the oldest then gives way.
pub const STREAMED_TOURNAMENTS: usize = 8;
/// Of those that go on by themselves, no more are then started.
pub const KEPT_TOURNAMENTS: usize = 500;
/// Nor are any once those in temporary folders, as visitors' are, take so much room.
pub const TEMPORARY_BYTES: u64 = 1 << 30;

/// A browser opens up to six. The command may have 1,024 open files.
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

/// The limits that a page's forms keep to.
pub fn json() -> Value {
    merged([limits::json(), json!({ "tournament_games": TOURNAMENT_GAMES, "searches": at_once() })])
}
