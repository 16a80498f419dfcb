//! Whole games: reading them from a file, reviewing one, and writing it with the review's comments.

use std::io::Cursor;

use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::Uri;
use plyforge_analysis::{Expected, GameFile};
use plyforge_api::Context;
use plyforge_api::json::merged;
use plyforge_api::records::{self, ExportOptions};
use plyforge_api::review::{Beginning, ReviewOptions, review_position};
use plyforge_core::{InputError, ensure};
use plyforge_files::text::TextEncoding;
use plyforge_search::Watch;
use serde::Deserialize;
use serde_json::json;

use crate::error::JsonBody;
use crate::limits::{self, HASH, JOB_TIME, MOVE_TIME, RECORDS};
use crate::position_request::{self, PositionRequest};
use crate::state::Shared;
use crate::work::{Answer, SendLine, Streamed, run_short};

#[derive(Deserialize)]
pub struct ImportQuery {
    game: Option<String>,
    encoding: Option<String>,
}

pub async fn import(State(server): Shared, uri: Uri, bytes: Bytes) -> Answer {
    let Query(ImportQuery { game, encoding }) = Query::try_from_uri(&uri)
        .map_err(|_| InputError::new("the query may name a game and an encoding, as in ?game=othello"))?;
    let game = game.as_deref().map(position_request::game).transpose()?;
    let encoding = encoding.as_deref().map(TextEncoding::named).transpose()?;
    let open = move || {
        let bytes = Box::new(Cursor::new(bytes.clone()));
        GameFile::read(bytes, "the file", None, Expected::Any(game.as_ref()), encoding)
    };
    let work = move |watch: &Watch| Ok(json!(records::import(open, RECORDS, &Context::new(watch, drop))?));
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct ReviewRequest {
    #[serde(flatten)]
    position: PositionRequest,
    time: Option<f64>,
    #[serde(flatten)]
    beginning: Beginning,
}

/// Reviews the moves that led to the position. It streams a line before each choice is analysed, and then the review.
pub async fn review(State(server): Shared, JsonBody(request): JsonBody<ReviewRequest>) -> Streamed {
    let options = ReviewOptions {
        time: Some(limits::seconds(request.time.unwrap_or(0.2), MOVE_TIME, "for a move")?),
        threads: Some(limits::job_threads()),
        hash: Some(HASH / 2),
        ..ReviewOptions::default()
    };
    let work = move |watch: &Watch, send_line: SendLine| {
        let (game, position) = request.position.open()?;
        // The review goes from the last move to the first, so a move's number is also how many are left.
        let on_move = |left| send_line(json!({ "done": false, "left": left }));
        let context = Context::new(watch, drop);
        let review = review_position(&game, &position, request.beginning, &options, &context, &on_move)?;
        ensure!(!watch.is_stopped(), "the review ran out of its hour; give each move less time");
        Ok(merged([json!(review), json!({ "done": true })]))
    };
    server.jobs.stream(JOB_TIME, work).await
}

#[derive(Deserialize)]
pub struct ExportRequest {
    #[serde(flatten)]
    position: PositionRequest,
    #[serde(flatten)]
    options: ExportOptions,
}

pub async fn export(JsonBody(request): JsonBody<ExportRequest>) -> Answer {
    run_short(move || {
        let (game, position) = request.position.open()?;
        Ok(json!(records::export(&game, position, request.options)?))
    })
    .await
}
