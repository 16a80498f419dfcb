//! The page's files. A build with assertions reads them from the checkout, so that a change needs only a reload.

use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use plyforge_core::quoted;

use crate::error::ApiError;

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Files;

pub async fn file(uri: Uri) -> Result<Response, ApiError> {
    let path =
        Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty()).unwrap_or("index.html");
    let kind = match path.rsplit('.').next().filter(|_| !path.contains("..")) {
        Some("html") => Some("text/html; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let found =
        kind.and_then(|kind| Some(([(header::CONTENT_TYPE, kind)], Files::get(path)?.data).into_response()));
    found.ok_or_else(|| ApiError::not_found(format!("there is nothing at {}", quoted(uri.path()))))
}
