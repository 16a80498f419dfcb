//! Results files and training runs.

use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use plyforge_api::json::merged;
use plyforge_arena::Standings;
use plyforge_arena::report::{self, Archive, Selection};
use plyforge_core::{Error, InputError};
use plyforge_files::Outputs;
use plyforge_routes::limits::JOB_TIME;
use plyforge_search::Watch;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::audience::Audience;
use crate::error::ApiError;
use crate::results::Results;
use crate::state::Shared;
use crate::temporary::TemporaryFolder;
use crate::work::{Answer, lock, run_short};

/// The games in one answer.
const PAGE: usize = 25;

pub(super) fn standings_json(
    results: &Results,
    archive: &Archive,
    standings: Standings,
    audience: Audience,
) -> Value {
    let standings = audience.standings(standings);
    let words =
        json!({ "conclusions": report::conclusions(&standings), "warnings": report::warnings(&standings) });
    let progress = json!({ "planned": archive.planned(), "notes": *lock(&results.notes) });
    merged([results.json(audience), progress, json!(standings), words])
}

pub(super) fn open(results: &Results, audience: Audience) -> Result<Archive, Error> {
    let archive = Archive::open(&results.path).map_err(|error| unreadable(error, audience))?;
    Ok(audience.archive(archive))
}

fn unreadable(error: Error, audience: Audience) -> Error {
    audience.without_paths(error, "the results cannot be read")
}

pub(super) fn read(results: &Results, audience: Audience, watch: &Watch) -> Result<Value, Error> {
    // This comes first, so that standings which are said to be final have every game.
    let state = results.json(audience);
    let archive = open(results, audience)?;
    let standings = archive.read(&Selection::default(), watch, &mut |_| Ok(()));
    let standings = standings.map_err(|error| unreadable(error, audience))?;
    Ok(merged([standings_json(results, &archive, standings, audience), state]))
}

pub async fn standings(State(server): Shared, Path(id): Path<String>) -> Answer {
    let results = server.registry.results(&id)?;
    let audience = server.audience;
    server.moves.answer(JOB_TIME, move |watch| Ok(read(&results, audience, watch)?)).await
}

/// A copy of the results file, which is whole even while a run is adding to it.
pub async fn file(State(server): Shared, Path(id): Path<String>) -> Result<Response, ApiError> {
    let (results, audience) = (server.registry.results(&id)?, server.audience);
    if !results.can_be_saved(audience) {
        let reason = "a server that other machines can reach gives out no file that may hold a bot's output";
        return Err(ApiError(StatusCode::FORBIDDEN, reason.to_owned()));
    }
    let copy = move || {
        let folder = TemporaryFolder::new()?;
        let path = folder.path().join("results.db");
        plyforge_arena::merge(&path, std::slice::from_ref(&results.path), Outputs::default())?;
        Ok::<_, Error>(std::fs::read(path)?)
    };
    let job = server.moves.start(JOB_TIME, move |_| Ok(copy().map_err(|error| unreadable(error, audience))?));
    Ok(([(header::CONTENT_TYPE, "application/vnd.sqlite3")], job.await?.result().await?).into_response())
}

#[derive(Deserialize)]
pub struct GamesQuery {
    #[serde(default)]
    skip: usize,
    player: Option<String>,
    opponent: Option<String>,
}

pub async fn games(State(server): Shared, Path(id): Path<String>, uri: Uri) -> Answer {
    let results = server.registry.results(&id)?;
    let query = Query::try_from_uri(&uri).map_err(|error| InputError::new(error.body_text()))?;
    let GamesQuery { mut skip, player, opponent } = query.0;
    let audience = server.audience;
    let work = move |watch: &Watch| {
        let selection =
            Selection { names: player.into_iter().chain(opponent).collect(), ..Selection::default() };
        let (mut games, mut more) = (Vec::new(), false);
        let read = open(&results, audience)?.read(&selection, watch, &mut |game| {
            more = games.len() == PAGE;
            games.extend((skip == 0 && !more).then(|| audience.game(game)));
            skip = skip.saturating_sub(1);
            if more { Err(Error::Failed("the page is full".to_owned())) } else { Ok(()) }
        });
        read.map(drop).or_else(|error| if more { Ok(()) } else { Err(unreadable(error, audience)) })?;
        Ok(json!({ "game": results.game, "games": games, "more": more }))
    };
    server.moves.answer(JOB_TIME, work).await
}

pub async fn run(State(server): Shared, Path(id): Path<String>) -> Answer {
    run_short(move || server.registry.run(&id, server.audience)).await
}
