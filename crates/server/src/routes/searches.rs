//! Searches of one position: for a move, for every move's score, and for a trace.

use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use plyforge_api::Context;
use plyforge_api::analyse::{BoardAnalysis, TRACING_PLAYERS, analyse_for};
use plyforge_api::json::merged;
use plyforge_core::{InputError, Rng, Spec, cores};
use plyforge_registry::PlayerSpec;
use plyforge_search::{GameClock, MAX_DEPTH, Request, Watch};
use serde::Deserialize;
use serde_json::json;

use crate::error::{ApiError, JsonBody};
use crate::limits::{self, ANALYSIS_TIME, HASH, JOB_TIME, MOVE_TIME, TRACE_NODES};
use crate::position_request::PositionRequest;
use crate::state::Shared;
use crate::work::{Answer, SendLine};

/// A bot has this long to start, besides the time for its move.
const START_UP: Duration = Duration::from_secs(10);
#[derive(Deserialize)]
struct Seconds {
    left: f64,
    #[serde(default)]
    increment: f64,
}

#[derive(Deserialize)]
pub struct SearchRequest {
    #[serde(flatten)]
    at: PositionRequest,
    player: String,
    seed: Option<u64>,
    clock: Option<Seconds>,
}

pub async fn choose(
    State(server): Shared,
    JsonBody(SearchRequest { at, player, seed, clock }): JsonBody<SearchRequest>,
) -> Answer {
    let (spec, shared) = (server.players.admit(&player)?, server.clone());
    let time = |seconds| limits::seconds(seconds, Duration::from_secs(86_400), "on a clock");
    let clock = clock.map(|it| Ok::<_, InputError>(GameClock::new(time(it.left)?, time(it.increment)?)));
    let clock = clock.transpose()?;
    // A bot cannot be asked for its best move so far, so it has all that its clock says.
    let for_bots =
        spec.bot().map(|_| START_UP + clock.map_or(Duration::ZERO, |clock| clock.left.min(JOB_TIME)));
    // A search to a fixed depth has no move before its end, unless it knows that it has a time too.
    let has_depth = Spec::parse(spec.text())?.text("depth").is_some() && for_bots.is_none();
    let work = move |watch: &Watch| {
        let (game, position) = at.open()?;
        let mut request = Request::watched(watch);
        (request.clock, request.time) = (clock, has_depth.then_some(MOVE_TIME));
        let analysis = shared.players.choose(
            (&game, &position),
            &spec,
            seed.unwrap_or_else(Rng::fresh_seed),
            &request,
        )?;
        Ok(json!(BoardAnalysis::new(&game, &position, &analysis)))
    };
    server.moves.answer(MOVE_TIME + for_bots.unwrap_or_default(), work).await
}

pub async fn trace(
    State(server): Shared,
    JsonBody(SearchRequest { at, player, seed, .. }): JsonBody<SearchRequest>,
) -> Answer {
    let (spec, shared) = (server.players.admit(&player)?, server.clone());
    let work = move |watch: &Watch| {
        let (game, position) = at.open()?;
        let mut request = Request::watched(watch);
        (request.trace, request.nodes) = (Some(MAX_DEPTH), Some(TRACE_NODES));
        request.explain = true;
        let analysis = shared.players.choose((&game, &position), &spec, seed.unwrap_or(0), &request)?;
        let no_trace = || InputError::new(format!("this player keeps no trace here; {TRACING_PLAYERS}"));
        let trace = analysis.trace.as_ref().ok_or_else(no_trace)?.json();
        Ok(merged([
            json!(BoardAnalysis::new(&game, &position, &analysis)),
            json!({ "stopped": watch.nodes() >= TRACE_NODES, "trace": trace }),
        ]))
    };
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct AnalyseRequest {
    #[serde(flatten)]
    at: PositionRequest,
    time: Option<f64>,
}

pub async fn analyse(
    State(server): Shared,
    JsonBody(AnalyseRequest { at, time }): JsonBody<AnalyseRequest>,
) -> Result<Response, ApiError> {
    let time = limits::seconds(time.unwrap_or(10.0), ANALYSIS_TIME, "for an analysis")?;
    let work = move |watch: &Watch, send_line: SendLine| {
        let (game, position) = at.open()?;
        // A long job leaves half the cores to the rest.
        let spec = PlayerSpec::parse(&format!("best:book=no,hash={},time={}ms", HASH / 2, time.as_millis()))?;
        let mut player = game.build(&spec, (cores() / 2).max(1))?;
        let line = |result: BoardAnalysis, done: bool| merged([json!(result), json!({ "done": done })]);
        let on_round = |result| send_line(line(result, false));
        Ok(line(
            analyse_for(time, &game, &position, &mut player, &Context::new(watch, drop), &on_round)?,
            true,
        ))
    };
    server.jobs.stream(time + MOVE_TIME, work).await
}
