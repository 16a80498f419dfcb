//! Version 1 of the HTTP API.

mod arena;
mod shared;
mod tournaments;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post};
use plyforge_routes::{FILE_ROUTES, GAME_ROUTES, Route};

use crate::error::ApiError;
use crate::state::Server;

pub fn all() -> Router<Arc<Server>> {
    let wrong_method =
        async || ApiError(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method".to_owned());
    let add =
        |routes: Router<_>, route: &Route| routes.route(&format!("/{}", route.path), shared::handler(*route));
    let routes = GAME_ROUTES
        .iter()
        .chain(FILE_ROUTES)
        .fold(Router::new(), add)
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
