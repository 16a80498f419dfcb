//! Sharing a queue of work among threads.

use std::panic::resume_unwind;
use std::thread::{Builder, scope};

/// The results of `own` on this thread and of `other` on the rest. If the system refuses a thread, the queue is left
/// to those that run.
pub(super) fn on_threads<T: Send>(
    threads: usize,
    own: impl FnOnce() -> T,
    other: impl Fn() -> T + Sync,
) -> Vec<T> {
    scope(|scope| {
        let helpers =
            Vec::from_iter((1..threads).filter_map(|_| Builder::new().spawn_scoped(scope, &other).ok()));
        let helped =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        std::iter::once(own()).chain(helped).collect()
    })
}
