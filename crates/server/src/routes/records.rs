//! Whole games: reading them from a file, reviewing one, and writing it with the review's comments.

use std::collections::BTreeMap;
use std::io::Cursor;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::Response;
use plyforge_api::Context;
use plyforge_api::review::{Losses, ReviewOptions};
use plyforge_arena::report::Reviewed;
use plyforge_core::InputError;
use plyforge_engine::json::merged;
use plyforge_engine::{Replayed, SavedGame, catalogue, cores};
use plyforge_files::text::Lines;
use plyforge_records::Record;
use plyforge_search::Watch;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::error::{ApiError, JsonBody, Upload};
use crate::limits::{self, HASH, JOB_TIME, MOVE_TIME, RECORDS};
use crate::position_request::{self, PositionRequest};
use crate::work::{Answer, SendLine, quickly};

#[derive(Deserialize)]
pub struct ImportQuery {
    game: String,
}

fn imported(replayed: Replayed) -> Value {
    json!({
        "game": replayed.position.game_spec(),
        "start": replayed.position.first().text(),
        "moves": replayed.position.move_names(),
        "opening_plies": replayed.record.opening_plies(),
        "players": replayed.names(),
        "payoffs": replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec()),
        "unclaimed": replayed.is_draw_unclaimed(),
        "warnings": replayed.record.warnings,
        "error": replayed.error.as_ref().map(InputError::to_string),
    })
}

pub async fn import(
    State(server): Shared,
    whose: Result<Query<ImportQuery>, QueryRejection>,
    Upload(bytes): Upload,
) -> Answer {
    let game = position_request::game(
        &whose.map_err(|_| InputError::new("say whose file it is, as in ?game=othello"))?.game,
    )?;
    let work = move |watch: &Watch| {
        let lines = || Lines::new(Cursor::new(bytes.clone()), "the file");
        let (games, count) = (Replayed::all_in(&game, lines()?)?, Replayed::count_in(&game, lines()?)?);
        if count == 0 {
            return Err(InputError::new("there is no game in it").into());
        }
        let games = Value::from_iter(games.take(RECORDS).take_while(|_| !watch.is_stopped()).map(imported));
        Ok(json!({ "count": count, "games": games }))
    };
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct ReviewRequest {
    #[serde(flatten)]
    place: PositionRequest,
    time: Option<f64>,
    #[serde(default)]
    opening_plies: usize,
}

pub async fn review(
    State(server): Shared,
    JsonBody(ReviewRequest { place, time, opening_plies }): JsonBody<ReviewRequest>,
) -> Result<Response, ApiError> {
    let time = limits::seconds(time.unwrap_or(0.2), MOVE_TIME, "for a move")?;
    let work = move |watch: &Watch, send_line: SendLine| {
        let (game, position) = place.open()?;
        // A long job leaves half the cores to the rest.
        let (threads, hash) = (Some((cores() / 2).max(1)), Some(HASH / 2));
        let options = ReviewOptions { time: Some(time), threads, hash, ..ReviewOptions::default() };
        // The review works backward.
        let on_move = |left| send_line(json!({ "done": false, "left": left }));
        let review = plyforge_api::review::review(
            &game,
            &position,
            opening_plies,
            &options,
            &Context::new(watch, drop),
            &on_move,
        )?;
        if watch.is_stopped() {
            return Err(InputError::new("the review ran out of its hour; give each move less time").into());
        }
        let names = game.seat_names();
        let (mut answer, reviewed) =
            (json!(Losses::new(&review, &names)), Reviewed { heading: String::new(), names, review });
        for (row, choice) in
            answer["moves"].as_array_mut().into_iter().flatten().zip(&reviewed.review.choices)
        {
            (row["lead"], row["comment"]) =
                (json!(reviewed.review.unit.lead(choice.played.1)), json!(reviewed.comment(choice)));
        }
        Ok(merged([answer, json!({ "summary": reviewed.turning_point(), "done": true })]))
    };
    server.jobs.stream(JOB_TIME, work).await
}

#[derive(Deserialize)]
pub struct ExportRequest {
    #[serde(flatten)]
    place: PositionRequest,
    #[serde(default)]
    players: Vec<String>,
    payoffs: Option<Vec<f64>>,
    /// Whether a draw by rule at its end was left unclaimed.
    #[serde(default)]
    unclaimed: bool,
    /// One for each move, or null.
    #[serde(default)]
    comments: Vec<Option<String>>,
    #[serde(default)]
    opening_plies: usize,
}

pub async fn export(
    JsonBody(ExportRequest { place, players, payoffs, unclaimed, comments, opening_plies }): JsonBody<
        ExportRequest,
    >,
) -> Answer {
    quickly(move || {
        let (game, position) = place.open()?;
        let mut tags = Vec::from_iter((1..=game.seats()).map(|seat| format!("Name{seat}")).zip(players));
        let payoffs = payoffs.filter(|payoffs| payoffs.len() == game.seats());
        tags.extend(payoffs.as_deref().map(Record::payoffs_tag));
        tags.extend(unclaimed.then(Record::no_result_tag));
        tags.extend(Record::opening_tag(opening_plies));
        let mut record = SavedGame::new(position).record_with(&game, tags);
        record.comments =
            BTreeMap::from_iter(comments.into_iter().enumerate().filter_map(|it| Some((it.0, it.1?))));
        // Not every format can hold a game that was set up.
        let write = |format: plyforge_records::Format| {
            Ok(json!({ "format": format.name, "text": (format.writer)()(&record)? }))
        };
        write(catalogue::usual_format(&game)).or_else(|_: ApiError| write(plyforge_records::RECORDS))
    })
    .await
}
