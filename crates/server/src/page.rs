//! The page's files. A build with assertions reads them from the checkout, so that a change needs only a reload.

use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use plyforge_core::quoted;

use crate::error::ApiError;

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Files;

pub async fn file(uri: Uri) -> Result<Response, ApiError> {
    let missing = || ApiError::not_found(format!("there is nothing at {}", quoted(uri.path())));
    let path = uri.path().trim_start_matches('/');
    let path = if path.is_empty() { "index.html" } else { path };
    let kind = match path.rsplit('.').next() {
        _ if path.contains("..") => return Err(missing()),
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => return Err(missing()),
    };
    Ok(([(header::CONTENT_TYPE, kind)], Files::get(path).ok_or_else(missing)?.data).into_response())
}
