//! Searches of one position: for a move, for every move's score, and for a trace.

use std::time::Duration;

use axum::extract::State;

use plyforge_api::Context;
use plyforge_api::analyse::{AnalyseOptions, BoardAnalysis, TRACING_PLAYERS, analyse_for};
use plyforge_api::json::merged;
use plyforge_api::review::ReviewOptions;
use plyforge_core::{InputError, Rng, Spec, ensure, input_error};
use plyforge_registry::PlayerSpec;
use plyforge_search::{GameClock, MAX_DEPTH, Request, Watch};
use serde::Deserialize;
use serde_json::json;

use crate::error::JsonBody;
use crate::limits::{self, ANALYSIS_TIME, HASH, JOB_TIME, MOVE_TIME, TRACE_NODES};
use crate::position_request::{self, PositionRequest};
use crate::state::Shared;
use crate::work::{Answer, SendLine, Streamed};

/// A bot has this long to start, besides the time for its move.
const START_UP: Duration = Duration::from_secs(10);
/// For the estimate of who is ahead.
const LEAD_TIME: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
struct ClockSeconds {
    left: f64,
    #[serde(default)]
    increment: f64,
}

#[derive(Deserialize)]
pub struct SearchRequest {
    #[serde(flatten)]
    position: PositionRequest,
    player: String,
    seed: Option<u64>,
    clock: Option<ClockSeconds>,
}

pub async fn choose(State(server): Shared, JsonBody(body): JsonBody<SearchRequest>) -> Answer {
    let (spec, shared) = (server.players.admit(&body.player)?, server.clone());
    let time = |seconds| limits::seconds(seconds, Duration::from_secs(86_400), "on a clock");
    let clock = body.clock.map(|it| Ok::<_, InputError>(GameClock::new(time(it.left)?, time(it.increment)?)));
    let clock = clock.transpose()?;
    // A bot cannot be asked for its best move so far, so it is allowed all the time on its clock.
    let bot_time =
        spec.bot().map(|_| START_UP + clock.map_or(Duration::ZERO, |clock| clock.left.min(JOB_TIME)));
    // A search to a fixed depth is also given a time limit, so that it has a move ready if it is stopped.
    let has_depth = Spec::parse(spec.text())?.text("depth").is_some() && bot_time.is_none();
    let work = move |watch: &Watch| {
        let (game, position) = body.position.open()?;
        let mut request = Request::watched(watch);
        (request.clock, request.time) = (clock, has_depth.then_some(MOVE_TIME));
        let seed = body.seed.unwrap_or_else(Rng::fresh_seed);
        let analysis = shared.players.choose((&game, &position), &spec, seed, &request)?;
        Ok(json!(BoardAnalysis::new(&game, &position, &analysis)))
    };
    server.moves.answer(MOVE_TIME + bot_time.unwrap_or_default(), work).await
}

pub async fn trace(State(server): Shared, JsonBody(body): JsonBody<SearchRequest>) -> Answer {
    let (spec, shared) = (server.players.admit(&body.player)?, server.clone());
    let work = move |watch: &Watch| {
        let (game, position) = body.position.open()?;
        let mut request = Request::watched(watch);
        (request.trace, request.nodes) = (Some(MAX_DEPTH), Some(TRACE_NODES));
        request.explain = true;
        let seed = body.seed.unwrap_or(0);
        let analysis = shared.players.choose((&game, &position), &spec, seed, &request)?;
        let no_trace = || input_error!("this player keeps no trace here; {TRACING_PLAYERS}");
        let trace = analysis.trace.as_ref().ok_or_else(no_trace)?.json();
        let analysis = json!(BoardAnalysis::new(&game, &position, &analysis));
        Ok(merged([analysis, json!({ "stopped": watch.nodes() >= TRACE_NODES, "trace": trace })]))
    };
    server.moves.answer(MOVE_TIME, work).await
}

pub async fn lesson(State(server): Shared, JsonBody(body): JsonBody<SearchRequest>) -> Answer {
    let (spec, shared) = (server.players.admit(&body.player)?, server.clone());
    ensure!(spec.bot().is_none(), "a bot keeps no trace; {TRACING_PLAYERS}");
    let work = move |watch: &Watch| {
        let ((game, position), context) = (body.position.open()?, Context::new(watch, drop));
        let new_player = || shared.players.build(&game, &spec);
        Ok(json!(plyforge_api::lesson::lesson(&game, &position, new_player, TRACE_NODES, &context)?))
    };
    server.moves.answer(MOVE_TIME, work).await
}

pub async fn lead(State(server): Shared, JsonBody(body): JsonBody<PositionRequest>) -> Answer {
    let work = move |watch: &Watch| {
        let ((game, position), context) = (body.open()?, Context::new(watch, drop));
        let options = ReviewOptions { time: Some(LEAD_TIME), threads: Some(1), ..ReviewOptions::default() };
        Ok(json!({ "lead": plyforge_api::lead::lead(&game, &position, &options, &context)? }))
    };
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct Entries {
    game: String,
    players: Vec<String>,
}

pub async fn check(State(server): Shared, JsonBody(Entries { game, players }): JsonBody<Entries>) -> Answer {
    limits::at_most(players.len(), limits::TOURNAMENT_PLAYERS, "players")?;
    let shared = server.clone();
    let work = move |watch: &Watch| {
        let (game, context) = (position_request::game(&game)?, Context::new(watch, drop));
        let problem = |player: &String| {
            ensure!(!watch.is_stopped(), "the players take too long to check");
            Ok(shared.players.check(&game, player, &context).err().map(|error| error.to_string()))
        };
        Ok(json!({ "problems": players.iter().map(problem).collect::<Result<Vec<_>, InputError>>()? }))
    };
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct AnalyseRequest {
    #[serde(flatten)]
    position: PositionRequest,
    time: Option<f64>,
}

pub async fn analyse(State(server): Shared, JsonBody(body): JsonBody<AnalyseRequest>) -> Streamed {
    let time = limits::seconds(body.time.unwrap_or(10.0), ANALYSIS_TIME, "for an analysis")?;
    let work = move |watch: &Watch, send_line: SendLine| {
        let (game, position) = body.position.open()?;
        let spec =
            PlayerSpec::parse(&format!("best:book=exact,hash={},time={}ms", HASH / 2, time.as_millis()))?;
        let mut player = game.build(&spec, limits::job_threads())?;
        let line = |result: BoardAnalysis, done: bool| merged([json!(result), json!({ "done": done })]);
        let on_round = |result| send_line(line(result, false));
        let (options, context) =
            (AnalyseOptions { all_moves: true, ..Default::default() }, Context::new(watch, drop));
        Ok(line(analyse_for(time, &game, &position, &mut player, &options, &context, &on_round)?, true))
    };
    server.jobs.stream(time + MOVE_TIME, work).await
}
