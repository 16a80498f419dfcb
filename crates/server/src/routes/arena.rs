//! Tournaments, results files and training runs.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::{Path, Query, State};
use axum::http::Uri;

use plyforge_api::json::merged;
use plyforge_api::tournament::{TournamentOptions, TournamentRequest};
use plyforge_api::{Context, Notice};
use plyforge_arena::report::{self, Archive, Selection};
use plyforge_arena::{Format, Standings};
use plyforge_core::{Error, InputError};
use plyforge_search::Watch;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::audience::Audience;
use crate::error::JsonBody;
use crate::limits::{self, JOB_TIME, MOVE_TIME, TOURNAMENT_GAMES, at_most};

use crate::position_request;
use crate::registry::Results;
use crate::state::Shared;
use crate::work::{Answer, SendLine, Streamed, lock, run_short, while_polling};

/// The games in one answer.
const PAGE: usize = 25;
const REFRESH: Duration = Duration::from_millis(250);

#[derive(Deserialize)]
pub struct TournamentPlan {
    game: String,
    players: Vec<String>,
    games: Option<u64>,
    time: Option<f64>,
    seed: Option<u64>,
}

fn standings_json(results: &Results, archive: &Archive, standings: Standings, audience: Audience) -> Value {
    let standings = audience.standings(standings);
    let words =
        json!({ "conclusions": report::conclusions(&standings), "warnings": report::warnings(&standings) });
    let heading =
        json!({ "id": results.id, "name": results.name, "game": results.game, "planned": archive.planned() });
    merged([heading, json!(standings), words])
}

fn open(results: &Results, audience: Audience) -> Result<Archive, Error> {
    let archive = Archive::open(&results.path).map_err(|error| unreadable(error, audience))?;
    Ok(audience.archive(archive))
}

fn unreadable(error: Error, audience: Audience) -> Error {
    audience.without_paths(error, "the results cannot be read")
}

fn read(results: &Results, audience: Audience, watch: &Watch) -> Result<Value, Error> {
    let archive = open(results, audience)?;
    let standings = archive.read(&Selection::default(), watch, &mut |_| Ok(()));
    Ok(standings_json(results, &archive, standings.map_err(|error| unreadable(error, audience))?, audience))
}

pub async fn tournament(State(server): Shared, JsonBody(plan): JsonBody<TournamentPlan>) -> Streamed {
    let game = position_request::game(&plan.game)?;
    let shared = server.clone();
    at_most(plan.players.len(), limits::TOURNAMENT_PLAYERS, "players in a tournament")?;
    let specs = plan.players.iter().filter(|player| server.players.find(player).is_none());
    at_most(specs.count(), limits::TOURNAMENT_SPECS, "players by their specs in a tournament")?;
    let audience = server.audience;
    let players = plan.players.iter().map(|player| server.players.admit(player)).collect::<Result<_, _>>()?;
    let options = TournamentOptions {
        games: Some(at_most(plan.games.unwrap_or(100).max(1), TOURNAMENT_GAMES, "games in a tournament")?),
        time: plan.time.map(|seconds| limits::seconds(seconds, MOVE_TIME, "for a move")).transpose()?,
        seed: plan.seed,
        threads: Some(limits::job_threads()),
        ..TournamentOptions::default()
    };
    let work = move |watch: &Watch, send_line: SendLine| {
        let failed = |error| audience.without_paths(error, "the tournament cannot be played");
        let results = shared.registry.new_results(&game).map_err(failed)?;
        let notes = Arc::new(Mutex::new(Vec::new()));
        let line = |standings: Value, done: bool| {
            shared.registry.keep(&results);
            merged([standings, json!({ "notes": *lock(&notes), "done": done })])
        };
        // A long file is read less often, so that reading takes little time from the games.
        let send_standings = || {
            let started = Instant::now();
            if let Ok(standings) = read(&results, audience, watch) {
                send_line(line(standings, false));
            }
            REFRESH.max(5 * started.elapsed())
        };
        let request = TournamentRequest {
            format: Format::RoundRobin,
            players,
            // A bot's forfeits still give the cause.
            skips_handshakes: audience == Audience::Public,
            options: TournamentOptions { db: Some(results.path.clone()), ..options },
            ..TournamentRequest::default()
        };
        let noted = notes.clone();
        let context =
            Context::new(watch, move |(Notice::Warning(note) | Notice::Info(note))| lock(&noted).push(note));
        let play = || plyforge_api::tournament::tournament(&game, request, &context);
        let too_soon = || InputError::new("the tournament was stopped before it began");
        let standings = while_polling(send_standings, play).map_err(failed)?.ok_or_else(too_soon)?;
        Ok(line(standings_json(&results, &open(&results, audience)?, standings, audience), true))
    };
    server.jobs.stream(JOB_TIME, work).await
}

pub async fn standings(State(server): Shared, Path(id): Path<String>) -> Answer {
    let results = server.registry.results(&id)?;
    let audience = server.audience;
    server.moves.answer(JOB_TIME, move |watch| Ok(read(&results, audience, watch)?)).await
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
