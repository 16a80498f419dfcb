//! Running a route's work on a thread of its own. Long work is given a [`Watch`], which stops it when its
//! time is up or its client has gone.

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use plyforge_core::InputError;
use plyforge_search::Watch;
use serde_json::Value;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::{JoinError, JoinHandle, spawn_blocking};
use tokio::time::{sleep, timeout};

use crate::error::ApiError;
use crate::limits;

/// What a route answers.
pub type Answer = Result<Json<Value>, ApiError>;
/// What a route answers if it streams JSON Lines.
pub type Streamed = Result<Response, ApiError>;
/// Sends a line of progress to the client. The line is dropped if the client has fallen behind.
pub type SendLine<'a> = &'a (dyn Fn(Value) + Sync);

type WorkResult<T = Value> = Result<T, ApiError>;

/// Locks a mutex, even if a job has panicked while it held it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Rules that are written in Python unwind with their error.
fn panicked(error: JoinError) -> ApiError {
    let failure = error.try_into_panic().ok().and_then(|payload| payload.downcast::<InputError>().ok());
    let message = failure.map_or("the server failed".to_owned(), |error| error.to_string());
    ApiError(StatusCode::INTERNAL_SERVER_ERROR, message)
}

/// Runs work that is too short to need a time limit or a place in a [`Pool`].
pub async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> WorkResult<T> + Send + 'static,
) -> WorkResult<T> {
    spawn_blocking(work).await.map_err(panicked)?
}

/// The same, to answer with its result.
pub async fn run_short(work: impl FnOnce() -> WorkResult + Send + 'static) -> Answer {
    run_blocking(work).await.map(Json)
}

/// Work that has begun. Dropping this stops it.
pub struct RunningJob<T = Value> {
    watch: Watch,
    timer: JoinHandle<()>,
    task: JoinHandle<WorkResult<T>>,
}

impl<T> RunningJob<T> {
    pub async fn result(mut self) -> WorkResult<T> {
        (&mut self.task).await.map_err(panicked)?
    }
}

impl<T> Drop for RunningJob<T> {
    fn drop(&mut self) {
        self.watch.stop();
        self.timer.abort();
    }
}

/// Limits how many jobs run at once, and how many may wait for their turn.
pub struct Pool {
    /// What the jobs are called in the error for a full pool.
    what: &'static str,
    running: Arc<Semaphore>,
    waiting: Semaphore,
    queue_timeout: Duration,
}

impl Pool {
    pub fn new(what: &'static str, waiting: usize, queue_timeout: Duration) -> Pool {
        let running = Arc::new(Semaphore::new(limits::at_once()));
        Pool { what, running, waiting: Semaphore::new(waiting), queue_timeout }
    }

    /// Waits for a turn, and starts the work with a watch that stops after `time`.
    pub async fn start<T: Send + 'static, W>(
        &self,
        time: Duration,
        work: W,
    ) -> Result<RunningJob<T>, ApiError>
    where
        W: FnOnce(&Watch) -> WorkResult<T> + Send + 'static,
    {
        let (most, what) = (limits::at_once(), self.what);
        let busy = || ApiError::busy(format!("the server is busy: it works on {most} {what} at once"));
        let _queued = self.waiting.try_acquire().map_err(|_| busy())?;
        let permit = timeout(self.queue_timeout, self.running.clone().acquire_owned()).await;
        let permit = permit.ok().and_then(Result::ok).ok_or_else(busy)?;
        let watch = Watch::default();
        let (timer_watch, task_watch) = (watch.clone(), watch.clone());
        let timer = tokio::spawn(async move {
            sleep(time).await;
            timer_watch.stop();
        });
        let task = spawn_blocking(move || {
            let _running = permit;
            work(&task_watch)
        });
        Ok(RunningJob { watch, timer, task })
    }

    /// Answers with the work's result.
    pub async fn answer(
        &self,
        time: Duration,
        work: impl FnOnce(&Watch) -> WorkResult + Send + 'static,
    ) -> Answer {
        self.start(time, work).await?.result().await.map(Json)
    }

    /// Answers with JSON Lines: first the lines of progress that the work sends, and last its result.
    pub async fn stream<T: Display + Send + 'static, W>(&self, time: Duration, work: W) -> Streamed
    where
        W: FnOnce(&Watch, SendLine) -> WorkResult<T> + Send + 'static,
    {
        let (sender, mut progress) = mpsc::channel(16);
        let job = self.start(time, move |watch| work(watch, &|line| drop(sender.try_send(line)))).await?;
        let body = match progress.recv().await {
            // Work that fails before its first line gets an error status, like any other request.
            None => Body::from(format!("{}\n", job.result().await?)),
            Some(first) => {
                let rest = stream::poll_fn(move |context| progress.poll_recv(context));
                let last = async {
                    job.result().await.map_or_else(|error| error.json().to_string(), |it| it.to_string())
                };
                let lines = stream::iter([first])
                    .chain(rest)
                    .map(|line: Value| line.to_string())
                    .chain(stream::once(last));
                Body::from_stream(lines.map(|line| Ok::<_, Infallible>(format!("{line}\n"))))
            }
        };
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
    }
}

/// Does the work, and meanwhile calls `poll` on another thread. Each call returns the wait before the next.
pub fn while_polling<T>(mut poll: impl FnMut() -> Duration + Send, work: impl FnOnce() -> T) -> T {
    let (working, ended) = std::sync::mpsc::channel::<()>();
    std::thread::scope(move |scope| {
        // If that thread cannot start, the work is still done.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(poll()) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {}
        });
        let _working = working;
        work()
    })
}
