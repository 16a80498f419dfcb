//! Counting the positions at a depth.

use plyforge_core::Instant;
use plyforge_search::AnyPosition;
use serde::Serialize;

use crate::Context;

/// The number of move sequences of one length, and the time that counting them took.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs)]
pub struct PerftAnswer {
    pub depth: u32,
    pub nodes: u64,
    pub seconds: f64,
}

/// Counts them, unless it is stopped.
pub fn perft(position: &AnyPosition, depth: u32, context: &Context) -> Option<PerftAnswer> {
    let started = Instant::now();
    let nodes = position.perft(depth, &context.watch)?;
    Some(PerftAnswer { depth, nodes, seconds: started.elapsed().as_secs_f64() })
}
