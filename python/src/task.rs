//! Long native work. It runs on a thread of its own, while the calling thread, which alone can take
//! Ctrl-C, waits without the GIL.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use plyforge_core::Error;
use plyforge_plugin::catch_rules_failure;
use plyforge_search::Watch;
use pyo3::exceptions::{PyException, PySystemExit};
use pyo3::prelude::*;

use crate::errors::{OrRaise, PlyforgeError};
use crate::lock::lock;
use crate::rules::stuck_threads;

/// The calling thread looks for signals this often.
const POLL: Duration = Duration::from_millis(20);
/// A Python function that is still running this long after the work was stopped is interrupted too.
const GRACE_PERIOD: Duration = Duration::from_millis(200);

/// Nothing waits longer than this for a function that cannot be interrupted, nor for any work at exit.
const STOP_TIMEOUT: Duration = Duration::from_secs(5);

const PANIC_MESSAGE: &str = "plyforge has failed, and has said why on standard error";

/// A weak handle for each worker thread. Only that thread holds the outer `Arc`, so the handle is dead once the
/// thread has ended. The list is `None` once Python has begun to exit, and then no more work may start.
static RUNNING: Mutex<Option<Vec<Weak<Arc<BackgroundTask>>>>> = Mutex::new(Some(Vec::new()));

/// Stops all work before Python exits, so that it can store what is finished and its functions can clean up.
#[pyfunction]
pub fn shut_down(py: Python) -> PyResult<()> {
    let (running, since) = (lock(&RUNNING).take().unwrap_or_default(), Instant::now());
    while since.elapsed() < STOP_TIMEOUT && running.iter().any(|task| task.strong_count() > 0) {
        for task in running.iter().filter_map(Weak::upgrade) {
            task.fail(PySystemExit::new_err(()));
            if since.elapsed() > GRACE_PERIOD {
                task.interrupt_functions(py)?;
            }
        }
        py.detach(|| std::thread::sleep(POLL));
    }
    Ok(())
}

/// A forked process has none of its parent's threads.
#[pyfunction]
pub fn forget_threads() {
    if let Ok(mut running) = RUNNING.try_lock() {
        *running = Some(Vec::new());
    }
}

/// What the threads of one piece of work share.
#[derive(Debug, Default)]
pub struct BackgroundTask {
    pub watch: Watch,
    /// The first exception, which has stopped the work.
    exception: Mutex<Option<PyErr>>,
    /// Python's identifiers of the threads that may be in a Python function.
    pub in_python: Mutex<Vec<u64>>,
}

/// A kind and a text, as `on_message` in `plyforge._session` takes them.
pub type Message = (&'static str, String);

/// Passes the work's messages to the calling thread.
pub type SendMessage = Arc<dyn Fn(Message) + Send + Sync>;

enum Event<T> {
    Message(Message),
    Ended(Result<T, Error>),
}

impl BackgroundTask {
    /// Stops the work. The calling thread will raise the first exception that is passed here.
    pub fn fail(&self, exception: PyErr) {
        // An exception that is dropped may run Python code, which must not happen under the lock.
        let _later = {
            let mut first = lock(&self.exception);
            if first.is_none() { first.replace(exception) } else { Some(exception) }
        };
        self.watch.stop();
    }

    pub fn has_failed(&self) -> bool {
        self.watch.is_stopped() && lock(&self.exception).is_some()
    }

    fn interrupt_functions(&self, py: Python) -> PyResult<()> {
        let threads = [lock(&self.in_python).clone(), stuck_threads()].concat();
        py.import("plyforge._interruption")?.call_method1("interrupt", (threads,)).map(drop)
    }

    /// Runs the work on a new thread, and waits for its result. Meanwhile this thread calls `on_message` with
    /// each message that the work sends, or with `None` if `POLL` has passed without one.
    pub fn run<T: Send + 'static>(
        self: &Arc<Self>,
        py: Python,
        work: impl FnOnce(SendMessage) -> Result<T, Error> + Send + 'static,
        mut on_message: impl FnMut(Option<Message>) -> PyResult<()>,
    ) -> PyResult<T> {
        self.watch.reset();
        let (sender, mut events) = channel();
        let messages = sender.clone();
        let send = Arc::new(move |message| drop(messages.send(Event::Message(message))));
        let handle = Arc::new(self.clone());
        let register = |running: &mut Vec<Weak<_>>| {
            running.retain(|other| other.strong_count() > 0);
            running.push(Arc::downgrade(&handle));
        };
        lock(&RUNNING).as_mut().map(register).ok_or_else(|| PySystemExit::new_err(()))?;
        let work = move || {
            let _handle = handle;
            let panicked = |_| Err(Error::Failed(PANIC_MESSAGE.to_owned()));
            let result = catch_unwind(AssertUnwindSafe(|| catch_rules_failure(|| work(send))?))
                .unwrap_or_else(panicked);
            let _ = sender.send(Event::Ended(result));
        };
        let started = std::thread::Builder::new().stack_size(16 << 20).spawn(work);
        started.map_err(|error| PlyforgeError::new_err(format!("cannot start a thread: {error}")))?;

        let mut stopped: Option<Instant> = None;
        let mut interrupted: Option<Instant> = None;
        let result = loop {
            let events = &mut events;
            let message = match py.detach(move || events.recv_timeout(POLL)) {
                Ok(Event::Ended(result)) => break result,
                Ok(Event::Message(message)) => Some(message),
                Err(_) => None,
            };
            // An exception that another thread has sent to this one arrives only while Python code runs.
            // Interrupting an empty list of threads runs some.
            let interruption =
                py.import("plyforge._interruption").and_then(|it| it.call_method1("interrupt", ((),)));
            match interruption.and_then(|_| py.check_signals()).and_then(|()| on_message(message)) {
                // A second Ctrl-C leaves the work to end by itself.
                Err(exception) if stopped.is_some() && !exception.is_instance_of::<PyException>(py) => {
                    return Err(exception);
                }
                Err(exception) => self.fail(exception),
                Ok(()) => {}
            }
            if !self.watch.is_stopped() {
                continue;
            }
            let since = *stopped.get_or_insert_with(Instant::now);
            if interrupted.unwrap_or(since).elapsed() > GRACE_PERIOD {
                interrupted = Some(Instant::now());
                self.interrupt_functions(py)?;
            }
            // No exception reaches a function that waits in native code, such as `input` or `time.sleep`.
            let is_stuck = since.elapsed() > STOP_TIMEOUT && !lock(&self.in_python).is_empty();
            if is_stuck && let Some(exception) = &*lock(&self.exception) {
                return Err(exception.clone_ref(py));
            }
        };
        // Threads that were working ahead need not go on.
        self.watch.stop();
        let exception = lock(&self.exception).take();
        exception.map_or_else(|| result.or_raise(), Err)
    }
}
