//! Answers that say no, each as `{error}`.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use plyforge_core::InputError;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn not_found(message: impl Into<String>) -> Refusal {
        Refusal(StatusCode::NOT_FOUND, message.into())
    }

    pub fn json(&self) -> Value {
        json!({ "error": self.1 })
    }
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, error.to_string())
    }
}

impl From<plyforge_arena::Error> for Refusal {
    fn from(error: plyforge_arena::Error) -> Refusal {
        match error {
            plyforge_arena::Error::Input(error) => error.into(),
            plyforge_arena::Error::Failed(message) => Refusal(StatusCode::INTERNAL_SERVER_ERROR, message),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(self.json())).into_response()
    }
}

/// A request's body as it is.
pub struct Upload(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Upload, Refusal> {
        let bytes = Bytes::from_request(request, state).await;
        bytes.map(Upload).map_err(|rejection| Refusal(rejection.status(), rejection.body_text()))
    }
}

/// A request's body as JSON, whatever type it claims to have.
pub struct Asked<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Asked<T>, Refusal> {
        let Upload(bytes) = Upload::from_request(request, state).await?;
        let unfit =
            |error| InputError::new(format!("the request is not the JSON that this route takes: {error}"));
        Ok(Asked(serde_json::from_slice(&bytes).map_err(unfit)?))
    }
}
