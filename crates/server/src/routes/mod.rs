//! Version 1 of the HTTP API.

mod arena;
mod boards;
mod catalogue;
mod records;
mod searches;
mod study;
mod tournaments;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post};

use crate::error::ApiError;
use crate::state::Server;

pub fn all() -> Router<Arc<Server>> {
    let wrong_method =
        async || ApiError(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method".to_owned());
    let routes = Router::new()
        .route("/catalogue", get(catalogue::catalogue))
        .route("/position", post(boards::position))
        .route("/arrange", post(boards::arrange))
        .route("/book", post(boards::book))
        .route("/move", post(searches::choose))
        .route("/analyse", post(searches::analyse))
        .route("/trace", post(searches::trace))
        .route("/lesson", post(searches::lesson))
        .route("/lead", post(searches::lead))
        .route("/check", post(searches::check))
        .route("/review", post(records::review))
        .route("/import", post(records::import))
        .route("/export", post(records::export))
        .route("/study/read", post(study::read))
        .route("/study/paste", post(study::paste))
        .route("/study/labels", post(study::labels))
        .route("/study/write", post(study::write))
        .route("/study/find", post(study::find))
        .route("/study/explore", post(study::explore))
        .route("/tournament", post(tournaments::stream))
        .route("/results", post(tournaments::start))
        .route("/results/{id}/stop", post(tournaments::stop))
        .route("/results/{id}/delete", post(tournaments::delete))
        .route("/results/{id}/file", get(arena::file))
        .route("/results/{id}", get(arena::standings))
        .route("/results/{id}/games", get(arena::games))
        .route("/runs/{id}", get(arena::run))
        .method_not_allowed_fallback(wrong_method);
    // `bodies::limit` has checked the size.
    Router::new().nest("/api/v1", routes).layer(DefaultBodyLimit::disable())
}
