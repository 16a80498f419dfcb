//! Answering over HTTP the routes that the static site has too.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{RawQuery, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, on};
use plyforge_routes::{Call, Route, Work};
use plyforge_search::Watch;

use crate::error::ApiError;
use crate::state::{Server, Shared};
use crate::work::{SendLine, run_blocking};

pub fn handler(route: Route) -> MethodRouter<Arc<Server>> {
    let method = if route.path == "catalogue" { MethodFilter::GET } else { MethodFilter::POST };
    on(method, move |server, query, body| answer(route, server, query, body))
}

async fn answer(
    route: Route,
    State(server): Shared,
    RawQuery(query): RawQuery,
    body: Bytes,
) -> Result<Response, ApiError> {
    let (host, posted) = (server.clone(), body.clone());
    let work = move |watch: &Watch, send_line: SendLine| {
        let query = query.as_deref().unwrap_or_default();
        Ok((route.answer)(&Call { host: &*host, query, body: posted, watch, send_line })?)
    };
    let json = match route.work {
        Work::Short => run_blocking(|| work(&Watch::default(), &drop)).await?,
        Work::Move(time) => {
            let time = time(&*server, &body)?;
            server.moves.start(time, |watch| work(watch, &drop)).await?.result().await?
        }
        Work::Job(time) => return server.jobs.stream(time(&*server, &body)?, work).await,
    };
    Ok(([(header::CONTENT_TYPE, "application/json")], json).into_response())
}
