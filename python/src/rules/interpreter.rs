//! Calling into Python some hundred thousand times a second, from any thread.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use plyforge_plugin::raise_rules_failure;
use pyo3::prelude::*;

use crate::errors::rules_failure;
use crate::finalization::KeptThreadState;
use crate::lock::lock;

/// A thread keeps the interpreter for this long while another waits.
const TIME_SLICE: Duration = Duration::from_millis(5);
/// A thread that has made no call for this long has no use for the rest of its slice.
const IDLE_TIME: Duration = Duration::from_micros(100);

/// The identifier of the thread whose time slice it is, or 0.
static OWNER: AtomicU64 = AtomicU64::new(0);
/// Changes with each call.
static ACTIVITY: AtomicU64 = AtomicU64::new(0);
static THREADS: Mutex<Vec<Weak<Calls>>> = Mutex::new(Vec::new());

/// A thread's calls, as other threads see them.
struct Calls {
    /// Python's identifier of the thread.
    thread: u64,
    /// The value of `ACTIVITY` when the call in progress began, or 0 between calls.
    current: AtomicU64,
    /// What `stuck_threads` last saw there.
    seen: AtomicU64,
}

/// One of our own threads that has called the rules.
struct NativeThread {
    calls: Arc<Calls>,
    /// Whether it has the GIL between calls too.
    is_holding: Cell<bool>,
    _state: KeptThreadState,
}

thread_local! {
    /// None on a thread that Python has started.
    static THREAD: Option<NativeThread> = NativeThread::new();
}

impl NativeThread {
    fn new() -> Option<NativeThread> {
        let state = KeptThreadState::new()?;
        let identify = |py: Python| py.import("threading")?.call_method0("get_ident")?.extract();
        let calls =
            Arc::new(Calls { thread: Python::attach(identify).ok()?, current: 0.into(), seen: 0.into() });
        let mut threads = lock(&THREADS);
        threads.retain(|other| other.strong_count() > 0);
        threads.push(Arc::downgrade(&calls));
        Some(NativeThread { calls, is_holding: Cell::new(false), _state: state })
    }

    fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let Calls { thread, current, .. } = &*self.calls;
        if current.load(Relaxed) != 0 {
            return work();
        }
        if OWNER.load(Relaxed) != *thread {
            if self.is_holding.get() {
                Python::attach(|py| py.detach(wait_for_time_slice));
            } else {
                wait_for_time_slice();
            }
            OWNER.store(*thread, Relaxed);
        }
        let number = ACTIVITY.load(Relaxed) + 1;
        ACTIVITY.store(number, Relaxed);
        current.store(number, Relaxed);
        let _ended = EndOfCall(current);
        work()
    }
}

impl Drop for NativeThread {
    fn drop(&mut self) {
        let _ = OWNER.compare_exchange(self.calls.thread, 0, Relaxed, Relaxed);
    }
}

struct EndOfCall<'a>(&'a AtomicU64);

impl Drop for EndOfCall<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// Threads that hand the GIL over at every call spend more time waking each other than in the rules. So they take
/// turns of a few milliseconds. This only saves time: it is still the GIL that keeps them apart.
fn wait_for_time_slice() {
    static QUEUE: Mutex<()> = Mutex::new(());
    let _first_in_line = lock(&QUEUE);
    let (since, mut activity) = (Instant::now(), 0);
    while OWNER.load(Relaxed) != 0 && ACTIVITY.load(Relaxed) != activity && since.elapsed() < TIME_SLICE {
        activity = ACTIVITY.load(Relaxed);
        std::thread::sleep(IDLE_TIME);
    }
}

/// Python's identifiers of the threads that are in the same call of the rules as when this was last asked.
pub fn stuck_threads() -> Vec<u64> {
    let is_stuck = |calls: &Arc<Calls>| {
        let current = calls.current.load(Relaxed);
        calls.seen.swap(current, Relaxed) == current && current != 0
    };
    lock(&THREADS).iter().filter_map(Weak::upgrade).filter(is_stuck).map(|calls| calls.thread).collect()
}

/// Does something with the GIL. An exception is a failure of the rules, and ends the work on this thread.
pub fn with_python<T>(work: impl FnOnce(Python) -> PyResult<T>) -> T {
    let attached = || Python::attach(|py| work(py).map_err(|exception| rules_failure(py, exception)));
    let result = THREAD.with(|thread| match thread {
        Some(thread) => thread.run(attached),
        None => attached(),
    });
    result.unwrap_or_else(|error| raise_rules_failure(error))
}

/// Runs a search with the GIL, which makes each of its calls cheaper. Python still lets other threads have their turns.
/// The search must wait for no thread that calls the rules.
pub fn hold(search: &mut dyn FnMut()) {
    struct Holding<'a>(&'a Cell<bool>);

    impl Drop for Holding<'_> {
        fn drop(&mut self) {
            self.0.set(false);
        }
    }

    THREAD.with(|thread| {
        let _holding = thread.as_ref().map(|thread| {
            thread.is_holding.set(true);
            Holding(&thread.is_holding)
        });
        Python::attach(|_| search());
    });
}
