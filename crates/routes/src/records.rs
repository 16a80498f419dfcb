//! Whole games: reading them from a file, reviewing one, and writing it with the review's comments.

use std::io::Cursor;

use plyforge_analysis::{Expected, GameFile};
use plyforge_api::json::merged;
use plyforge_api::records::{self, ExportOptions};
use plyforge_api::review::{Beginning, ReviewOptions, review_position};
use plyforge_core::{InputError, ensure};
use plyforge_files::text::TextEncoding;
use plyforge_records::Neighbours;
use serde::Deserialize;
use serde_json::json;

use crate::call::{Answer, Call, answer};
use crate::limits::{self, HASH, MOVE_TIME, RECORDS};
use crate::position_request::{self, PositionRequest};

#[derive(Deserialize)]
struct ImportQuery {
    game: Option<String>,
    encoding: Option<String>,
}

pub fn import(call: &Call) -> Answer {
    let ImportQuery { game, encoding } = serde_urlencoded::from_str(call.query)
        .map_err(|_| InputError::new("the query may name a game and an encoding, as in ?game=othello"))?;
    let game = game.as_deref().map(position_request::game).transpose()?;
    let encoding = encoding.as_deref().map(TextEncoding::named).transpose()?;
    let open = || {
        let bytes = Box::new(Cursor::new(call.body.clone()));
        GameFile::read(bytes, "the file", Neighbours::Given(&[]), Expected::Any(game.as_ref()), encoding)
    };
    answer(records::import(open, RECORDS, &call.context())?)
}

#[derive(Deserialize)]
struct ReviewRequest {
    #[serde(flatten)]
    position: PositionRequest,
    time: Option<f64>,
    #[serde(flatten)]
    beginning: Beginning,
}

/// Reviews the moves that led to the position. It streams a line before each choice is analysed, and then the review.
pub fn review(call: &Call) -> Answer {
    let request: ReviewRequest = call.json()?;
    let options = ReviewOptions {
        time: Some(limits::seconds(request.time.unwrap_or(0.2), MOVE_TIME, "for a move")?),
        threads: Some(limits::job_threads()),
        hash: Some(HASH / 2),
        ..ReviewOptions::default()
    };
    let (game, position) = request.position.open()?;
    // The review goes from the last move to the first, so a move's number is also how many are left.
    let on_move = |left| (call.send_line)(json!({ "done": false, "left": left }));
    let review = review_position(&game, &position, request.beginning, &options, &call.context(), &on_move)?;
    ensure!(!call.watch.is_stopped(), "the review ran out of its hour; give each move less time");
    answer(merged([json!(review), json!({ "done": true })]))
}

#[derive(Deserialize)]
struct ExportRequest {
    #[serde(flatten)]
    position: PositionRequest,
    #[serde(flatten)]
    options: ExportOptions,
}

pub fn export(call: &Call) -> Answer {
    let request: ExportRequest = call.json()?;
    let (game, position) = request.position.open()?;
    answer(records::export(&game, position, request.options)?)
}
