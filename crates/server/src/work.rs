//! Work that takes a thread. It is given a [`Watch`], which stops when its time is up or its request is gone.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use plyforge_search::Watch;
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::error::ApiError;
use crate::limits;

/// What a route answers.
pub type Answer = Result<Json<Value>, ApiError>;

/// Sends a line ahead of a stream's last. It is dropped if the reader has fallen behind.
pub type SendLine<'a> = &'a (dyn Fn(Value) + Sync);

async fn joined<T>(task: JoinHandle<Result<T, ApiError>>) -> Result<T, ApiError> {
    task.await
        .unwrap_or_else(|_| Err(ApiError(StatusCode::INTERNAL_SERVER_ERROR, "the server failed".to_owned())))
}

/// Does work that is too short to need stopping, and so waits for no other.
pub async fn quickly(work: impl FnOnce() -> Result<Value, ApiError> + Send + 'static) -> Answer {
    joined(spawn_blocking(work)).await.map(Json)
}

/// Stops a watch after a time, or when it is dropped.
struct StopGuard(Watch, JoinHandle<()>);

impl StopGuard {
    fn new(time: Duration) -> StopGuard {
        let watch = Watch::default();
        let timed = watch.clone();
        let timer = tokio::spawn(async move {
            tokio::time::sleep(time).await;
            timed.stop();
        });
        StopGuard(watch, timer)
    }
}

impl Drop for StopGuard {
    fn drop(&mut self) {
        self.0.stop();
        self.1.abort();
    }
}

/// So much work at once, and a queue for more.
pub struct Pool {
    what: &'static str,
    running: Arc<Semaphore>,
    waiting: Semaphore,
    patience: Duration,
}

impl Pool {
    pub fn new(what: &'static str, waiting: usize, patience: Duration) -> Pool {
        Pool {
            what,
            running: Arc::new(Semaphore::new(limits::at_once())),
            waiting: Semaphore::new(waiting),
            patience,
        }
    }

    async fn enter(&self) -> Result<OwnedSemaphorePermit, ApiError> {
        let busy = || {
            let message =
                format!("the server is busy: it works on {} {} at once", limits::at_once(), self.what);
            ApiError(StatusCode::SERVICE_UNAVAILABLE, message)
        };
        let _place = self.waiting.try_acquire().map_err(|_| busy())?;
        let permit = tokio::time::timeout(self.patience, self.running.clone().acquire_owned()).await;
        permit.ok().and_then(Result::ok).ok_or_else(busy)
    }

    async fn start<W>(
        &self,
        time: Duration,
        work: W,
    ) -> Result<(StopGuard, JoinHandle<Result<Value, ApiError>>), ApiError>
    where
        W: FnOnce(&Watch) -> Result<Value, ApiError> + Send + 'static,
    {
        let (permit, stop_guard) = (self.enter().await?, StopGuard::new(time));
        let watch = stop_guard.0.clone();
        let task = spawn_blocking(move || {
            let _running = permit;
            work(&watch)
        });
        Ok((stop_guard, task))
    }

    /// Answers with what the work gives.
    pub async fn answer<W>(&self, time: Duration, work: W) -> Answer
    where
        W: FnOnce(&Watch) -> Result<Value, ApiError> + Send + 'static,
    {
        let (_stop_guard, task) = self.start(time, work).await?;
        joined(task).await.map(Json)
    }

    /// Answers with JSON Lines: what the work tells as it goes, and then what it gives.
    pub async fn stream<W>(&self, time: Duration, work: W) -> Result<Response, ApiError>
    where
        W: FnOnce(&Watch, SendLine) -> Result<Value, ApiError> + Send + 'static,
    {
        let (sender, mut told) = mpsc::channel(16);
        let (stop_guard, task) =
            self.start(time, move |watch| work(watch, &|line| drop(sender.try_send(line)))).await?;
        // Work that fails before it has said anything is refused like any other request.
        let Some(first) = told.recv().await else {
            return Ok(lines(Body::from(format!("{}\n", joined(task).await?))));
        };
        let next = async |state: Option<(Option<Value>, mpsc::Receiver<Value>, StopGuard, _)>| {
            let (first, mut told, stop_guard, task) = state?;
            let (line, state) = match if first.is_some() { first } else { told.recv().await } {
                Some(line) => (line, Some((None, told, stop_guard, task))),
                None => (joined(task).await.unwrap_or_else(|refusal| refusal.json()), None),
            };
            Some((Ok::<_, Infallible>(format!("{line}\n")), state))
        };
        Ok(lines(Body::from_stream(stream::unfold(Some((Some(first), told, stop_guard, task)), next))))
    }
}

fn lines(body: Body) -> Response {
    ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}

/// Does the work, and meanwhile calls `look` on another thread, each time after the wait that it last gave.
pub fn beside<T>(mut look: impl FnMut() -> Duration + Send, work: impl FnOnce() -> T) -> T {
    let (working, ended) = std::sync::mpsc::channel::<()>();
    std::thread::scope(move |scope| {
        // Without that thread the work is still done.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(look()) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {}
        });
        let _working = working;
        work()
    })
}
