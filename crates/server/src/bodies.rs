//! The bodies of requests and answers: the time that one may take to arrive, and the memory that all may hold.
//!
//! Small bodies are bounded by the number of connections, so they never wait for large ones.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use plyforge_core::input_error;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout, timeout_at};

use crate::error::ApiError;
use crate::limits::{self, BUFFER_BYTES, READ_TIMEOUT};

/// The memory for large bodies, with a permit for each byte.
#[derive(Clone)]
pub struct Budgets {
    requests: Arc<Semaphore>,
    answers: Arc<Semaphore>,
}

impl Default for Budgets {
    fn default() -> Budgets {
        Budgets {
            requests: Arc::new(Semaphore::new(limits::ALL_BODIES_BYTES)),
            answers: Arc::new(Semaphore::new(limits::ALL_ANSWERS_BYTES)),
        }
    }
}

/// Receives a request's whole body before its route runs, and keeps it and the answer within the budgets.
pub async fn limit(
    State(budgets): State<Budgets>,
    request: Request,
    next: Next,
) -> Result<Response, ApiError> {
    let (head, body) = request.into_parts();
    // A request that waits for a thread still holds what it sent, so the permit is kept until it is answered.
    let (bytes, _permit) = receive(body, limits::body_bytes(head.uri.path()), &budgets.requests).await?;
    let response = next.run(Request::from_parts(head, Body::from(bytes))).await;
    charge(response, budgets.answers).await
}

async fn receive(
    body: Body,
    limit: usize,
    budget: &Arc<Semaphore>,
) -> Result<(Vec<u8>, Option<OwnedSemaphorePermit>), ApiError> {
    let most = body.size_hint().upper().unwrap_or(u64::MAX).min(limit as u64) as usize;
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    let mut permit = None;
    let mut started = Instant::now();
    loop {
        let earned = Duration::from_secs_f64(bytes.len() as f64 / limits::BODY_RATE);
        let deadline = Instant::now().min(started + earned) + READ_TIMEOUT;
        let Ok(chunk) = timeout_at(deadline, chunks.next()).await else {
            return Err(ApiError(StatusCode::REQUEST_TIMEOUT, "the request arrived too slowly".to_owned()));
        };
        let Some(chunk) = chunk else { return Ok((bytes, permit)) };
        let chunk = chunk.map_err(|error| input_error!("the request cannot be read: {error}"))?;
        let length = bytes.len() + chunk.len();
        if length > limit {
            let message = format!("the server allows a request of {} MB at most", limit >> 20);
            return Err(ApiError(StatusCode::PAYLOAD_TOO_LARGE, message));
        }
        if length > BUFFER_BYTES && permit.is_none() {
            let granted =
                timeout(limits::BODY_QUEUE_TIMEOUT, budget.clone().acquire_many_owned(most as u32)).await;
            let busy = || ApiError::busy("the server is busy with other large requests");
            permit = Some(granted.ok().and_then(Result::ok).ok_or_else(busy)?);
            bytes.reserve_exact(most - bytes.len());
            // The wait for memory does not count against the client's rate.
            started = Instant::now();
        }
        bytes.extend_from_slice(&chunk);
    }
}

/// An answer that holds its share of the budget until it is sent or its connection closes.
struct Charged {
    bytes: Bytes,
    _permit: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Charged {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

async fn charge(response: Response, budget: Arc<Semaphore>) -> Result<Response, ApiError> {
    // A stream has no length. It holds only a few lines, and there are only a few streams.
    let length = response.body().size_hint().exact().unwrap_or(0) as usize;
    if length <= BUFFER_BYTES {
        return Ok(response);
    }
    let share = length.min(limits::ALL_ANSWERS_BYTES) as u32;
    let busy = |_| ApiError::busy("the server is busy with other large answers");
    let permit = budget.try_acquire_many_owned(share).map_err(busy)?;
    let (head, body) = response.into_parts();
    let bytes = to_bytes(body, length)
        .await
        .map_err(|error| ApiError(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(Response::from_parts(head, Body::from(Bytes::from_owner(Charged { bytes, _permit: permit }))))
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn large_answers_share_a_budget_until_they_are_dropped() {
        let budget = Arc::new(Semaphore::new(3 * BUFFER_BYTES));
        let answer = |length| {
            let charged = charge(Response::new(Body::from(vec![0; length])), budget.clone());
            charged.now_or_never().unwrap().map_err(|refusal| refusal.0)
        };
        let unsent = answer(2 * BUFFER_BYTES).unwrap();
        assert_eq!(answer(2 * BUFFER_BYTES).unwrap_err(), StatusCode::SERVICE_UNAVAILABLE);
        assert!(answer(BUFFER_BYTES).is_ok());
        drop(unsent);
        assert!(answer(3 * BUFFER_BYTES).is_ok());
    }
}
