//! Playing tournaments: for as long as a request lasts, or until they are stopped.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use plyforge_api::conditions::Conditions;
use plyforge_api::json::merged;
use plyforge_api::tournament::{TournamentOptions, TournamentRequest, tournament};
use plyforge_api::{Context, Notice};
use plyforge_arena::{Format, Standings};
use plyforge_core::{Error, InputError, Result, quoted};
use plyforge_registry::AnyGame;
use plyforge_routes::Host;
use plyforge_routes::limits::{self, JOB_TIME, MOVE_TIME, at_most};
use plyforge_search::Watch;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::arena::{open, read, standings_json};
use crate::audience::Audience;
use crate::error::{ApiError, JsonBody};
use crate::limits::{TOURNAMENT_GAMES, TOURNAMENT_SPECS};
use crate::results::Results;
use crate::state::{Server, Shared};
use crate::work::{Answer, SendLine, Streamed, lock, run_short, while_polling};

const REFRESH: Duration = Duration::from_millis(250);
/// Between two looks at whether a tournament has begun or ended.
const GLANCE: Duration = Duration::from_millis(20);
const FAILURE: &str = "the tournament cannot be played";

#[derive(Deserialize)]
pub struct TournamentPlan {
    game: String,
    players: Vec<String>,
    games: Option<u64>,
    time: Option<f64>,
    seed: Option<u64>,
}

impl TournamentPlan {
    /// The tournament, if it is within the server's limits.
    fn admit(&self, server: &Server) -> Result<(AnyGame, TournamentRequest)> {
        let game = plyforge_routes::game(&self.game)?;
        at_most(self.players.len(), limits::TOURNAMENT_PLAYERS, "players in a tournament")?;
        at_most(self.specs(server), TOURNAMENT_SPECS, "players by their specs in a tournament")?;
        let players = self.players.iter().map(|player| server.admit(player)).collect::<Result<_>>()?;
        let options = TournamentOptions {
            games: Some(at_most(
                self.games.unwrap_or(100).max(1),
                TOURNAMENT_GAMES,
                "games in a tournament",
            )?),
            conditions: Conditions {
                time: self
                    .time
                    .map(|seconds| limits::seconds(seconds, MOVE_TIME, "for a move"))
                    .transpose()?,
                threads: Some(limits::job_threads()),
                ..Conditions::default()
            },
            seed: self.seed,
            ..TournamentOptions::default()
        };
        // A bot's forfeits still give the cause.
        let skips_handshakes = server.audience == Audience::Public;
        let format = Format::RoundRobin;
        Ok((game, TournamentRequest { format, players, skips_handshakes, options, ..Default::default() }))
    }

    /// How many of its players are not from the command line.
    fn specs(&self, server: &Server) -> usize {
        self.players.iter().filter(|player| server.players.find(player).is_none()).count()
    }
}

/// Marks a tournament as running, however its work ends.
struct Running<'a>(&'a Results);

impl<'a> Running<'a> {
    fn new(results: &'a Results, watch: &Watch) -> Running<'a> {
        *lock(&results.running) = Some(watch.clone());
        Running(results)
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        *lock(&self.0.running) = None;
    }
}

fn play(
    game: &AnyGame,
    mut request: TournamentRequest,
    results: &Arc<Results>,
    watch: &Watch,
) -> Result<Standings, Error> {
    request.options.db = Some(results.path.clone());
    let noted = results.clone();
    let context = Context::new(watch, move |(Notice::Warning(note) | Notice::Info(note))| {
        lock(&noted.notes).push(note)
    });
    let too_soon = || InputError::new("the tournament was stopped before it began");
    Ok(tournament(game, request, &context)?.ok_or_else(too_soon)?)
}

/// Plays a tournament for as long as its standings are read.
pub async fn stream(State(server): Shared, JsonBody(plan): JsonBody<TournamentPlan>) -> Streamed {
    let ((game, request), shared, audience) = (plan.admit(&server)?, server.clone(), server.audience);
    let work = move |watch: &Watch, send_line: SendLine| {
        let failed = |error| audience.without_paths(error, FAILURE);
        let cannot_keep = |error| failed(Error::Failed(format!("cannot keep the games: {error}")));
        let results = Arc::new(shared.registry.new_streamed(&game).map_err(cannot_keep)?);
        let line = |standings: Value, done: bool| {
            shared.registry.list(&results);
            merged([standings, json!({ "done": done })])
        };
        // A long file is read less often, so that reading takes little time from the games.
        let send_standings = || {
            let started = Instant::now();
            if let Ok(standings) = read(&results, audience, watch) {
                send_line(line(standings, false));
            }
            REFRESH.max(5 * started.elapsed())
        };
        let running = Running::new(&results, watch);
        let standings =
            while_polling(send_standings, || play(&game, request, &results, watch)).map_err(failed)?;
        drop(running);
        Ok(line(standings_json(&results, &open(&results, audience)?, standings, audience), true))
    };
    server.jobs.stream(JOB_TIME, work).await
}

/// Starts a tournament that goes on by itself, and answers once its results can be read.
pub async fn start(State(server): Shared, JsonBody(plan): JsonBody<TournamentPlan>) -> Answer {
    let ((game, request), shared, audience) = (plan.admit(&server)?, server.clone(), server.audience);
    let (begun, beginning) = std::sync::mpsc::channel();
    let work = move |watch: &Watch| {
        let (failed, started) = (|error| audience.without_paths(error, FAILURE), Instant::now());
        for player in &plan.players {
            let checked = shared.check(&game, player, &Context::new(watch, drop));
            checked.map_err(|error| failed(error.at(quoted(player)).into()))?;
        }
        let mut results = shared.registry.new_kept(&game).map_err(failed)?;
        results.has_only_specs = plan.specs(&shared) == plan.players.len();
        let results = Arc::new(results);
        let announce = || {
            let is_readable = open(&results, audience).is_ok();
            if is_readable {
                shared.registry.list(&results);
                let _ = begun.send(results.json(audience));
            }
            if is_readable { JOB_TIME } else { GLANCE }
        };
        let running = Running::new(&results, watch);
        let played = while_polling(announce, || play(&game, request, &results, watch)).map_err(failed);
        if started.elapsed() >= JOB_TIME {
            lock(&results.notes).push("The tournament was stopped when its hour was up.".to_owned());
        }
        lock(&results.notes).extend(played.as_ref().err().map(Error::to_string));
        drop(running);
        let has_games = || read(&results, audience, &Watch::default()).is_ok_and(|it| it["games"] != 0);
        if played.is_err() && !has_games() {
            shared.registry.delete(&results).map_err(failed)?;
        } else {
            shared.registry.list(&results);
        }
        Ok(played.map(|_| results.json(audience))?)
    };
    let job = tokio::spawn(server.tournaments.start(JOB_TIME, work).await?.result());
    while !job.is_finished() {
        match beginning.try_recv() {
            Ok(listed) => return Ok(Json(listed)),
            Err(_) => sleep(GLANCE).await,
        }
    }
    job.await.map_err(|error| ApiError::from(Error::Failed(error.to_string())))?.map(Json)
}

/// Stops a tournament, and answers when its last games have been stored.
pub async fn stop(State(server): Shared, Path(id): Path<String>) -> Answer {
    let results = server.registry.results(&id)?;
    lock(&results.running).iter().for_each(Watch::stop);
    while results.is_running() {
        sleep(GLANCE).await;
    }
    Ok(Json(results.json(server.audience)))
}

pub async fn delete(State(server): Shared, Path(id): Path<String>) -> Answer {
    run_short(move || {
        let deleted = server.registry.delete(&*server.registry.results(&id)?);
        deleted.map_err(|error| server.audience.without_paths(error, "the results cannot be deleted"))?;
        Ok(json!({}))
    })
    .await
}
