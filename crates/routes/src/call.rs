//! A request, as a route gets it.

use bytes::Bytes;
use plyforge_api::Context;
use plyforge_core::{Error, Result, input_error};
use plyforge_search::Watch;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::host::Host;

/// An answer's JSON.
pub type Answer = Result<String, Error>;

/// One request.
pub struct Call<'a> {
    /// Who answers it.
    pub host: &'a dyn Host,
    /// What follows the `?` of its address.
    pub query: &'a str,
    /// What was posted.
    pub body: Bytes,
    /// It is stopped when the time is up or the answer is no longer wanted.
    pub watch: &'a Watch,
    /// Sends a line of progress, which may be dropped.
    pub send_line: &'a (dyn Fn(Value) + Sync),
}

impl Call<'_> {
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        parse_json(&self.body)
    }

    pub(crate) fn context(&self) -> Context {
        Context::new(self.watch, drop)
    }
}

/// A request's body as JSON, whatever type it claims to have.
pub fn parse_json<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body)
        .map_err(|error| input_error!("the request is not the JSON that this route takes: {error}"))
}

pub(crate) fn answer(value: impl Serialize) -> Answer {
    serde_json::to_string(&value).map_err(|error| Error::Failed(error.to_string()))
}
