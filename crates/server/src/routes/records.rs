//! Whole games: reading them from a file, reviewing one, and writing it with the review's comments.

use std::io::Cursor;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::Response;
use plyforge_api::Context;
use plyforge_api::json::merged;
use plyforge_api::records::{self, ExportOptions};
use plyforge_api::review::{ReviewOptions, review_position};
use plyforge_core::{InputError, cores};
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_search::Watch;
use serde::Deserialize;
use serde_json::json;

use crate::error::{ApiError, JsonBody, Upload};
use crate::limits::{self, HASH, JOB_TIME, MOVE_TIME, RECORDS};
use crate::position_request::{self, PositionRequest};
use crate::state::Shared;
use crate::work::{Answer, SendLine, quickly};

#[derive(Deserialize)]
pub struct ImportQuery {
    game: String,
    encoding: Option<String>,
}

pub async fn import(
    State(server): Shared,
    query: Result<Query<ImportQuery>, QueryRejection>,
    Upload(bytes): Upload,
) -> Answer {
    let Query(ImportQuery { game, encoding }) =
        query.map_err(|_| InputError::new("say whose file it is, as in ?game=othello"))?;
    let game = position_request::game(&game)?;
    let encoding = encoding.as_deref().map(TextEncoding::named).transpose()?;
    let lines = move || Lines::new(Cursor::new(bytes.clone()), "the file", encoding);
    let work =
        move |watch: &Watch| Ok(json!(records::import(&game, lines, RECORDS, &Context::new(watch, drop))?));
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct ReviewRequest {
    #[serde(flatten)]
    at: PositionRequest,
    time: Option<f64>,
    #[serde(default)]
    opening_plies: usize,
}

pub async fn review(
    State(server): Shared,
    JsonBody(ReviewRequest { at, time, opening_plies }): JsonBody<ReviewRequest>,
) -> Result<Response, ApiError> {
    let time = limits::seconds(time.unwrap_or(0.2), MOVE_TIME, "for a move")?;
    let work = move |watch: &Watch, send_line: SendLine| {
        let (game, position) = at.open()?;
        // A long job leaves half the cores to the rest.
        let (threads, hash) = (Some((cores() / 2).max(1)), Some(HASH / 2));
        let options = ReviewOptions { time: Some(time), threads, hash, ..ReviewOptions::default() };
        // The review works backward, so the number of a move is the number that are left.
        let on_move = |left| send_line(json!({ "done": false, "left": left }));
        let review =
            review_position(&game, &position, opening_plies, &options, &Context::new(watch, drop), &on_move)?;
        if watch.is_stopped() {
            return Err(InputError::new("the review ran out of its hour; give each move less time").into());
        }
        Ok(merged([json!(review), json!({ "done": true })]))
    };
    server.jobs.stream(JOB_TIME, work).await
}

#[derive(Deserialize)]
pub struct ExportRequest {
    #[serde(flatten)]
    at: PositionRequest,
    #[serde(flatten)]
    options: ExportOptions,
}

pub async fn export(JsonBody(ExportRequest { at, options }): JsonBody<ExportRequest>) -> Answer {
    quickly(move || {
        let (game, position) = at.open()?;
        Ok(json!(records::export(&game, position, options)?))
    })
    .await
}
