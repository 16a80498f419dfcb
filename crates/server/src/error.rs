//! Error responses, each of which is the JSON `{error}`.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use plyforge_core::InputError;
use plyforge_routes::parse_json;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Debug)]
pub struct ApiError(pub StatusCode, pub String);

impl ApiError {
    pub fn not_found(message: impl Into<String>) -> ApiError {
        ApiError(StatusCode::NOT_FOUND, message.into())
    }

    pub fn busy(message: impl Into<String>) -> ApiError {
        ApiError(StatusCode::SERVICE_UNAVAILABLE, message.into())
    }

    pub fn json(&self) -> Value {
        json!({ "error": self.1 })
    }
}

impl From<InputError> for ApiError {
    fn from(error: InputError) -> ApiError {
        ApiError(StatusCode::BAD_REQUEST, error.to_string())
    }
}

impl From<plyforge_core::Error> for ApiError {
    fn from(error: plyforge_core::Error) -> ApiError {
        match error {
            plyforge_core::Error::Input(error) => error.into(),
            plyforge_core::Error::Failed(message) => ApiError(StatusCode::INTERNAL_SERVER_ERROR, message),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.0, Json(self.json())).into_response()
    }
}

/// A request's body as JSON, whatever type it claims to have.
pub struct JsonBody<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, state: &S) -> Result<JsonBody<T>, ApiError> {
        let bytes =
            Bytes::from_request(request, state).await.map_err(|it| ApiError(it.status(), it.body_text()))?;
        Ok(JsonBody(parse_json(&bytes)?))
    }
}
