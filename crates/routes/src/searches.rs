//! Searches of one position: for a move, for every move's score, and for a trace.

use std::time::Duration;

use plyforge_api::analyse::{AnalyseOptions, BoardAnalysis, TRACING_PLAYERS, analyse_for};
use plyforge_api::json::merged;
use plyforge_api::review::ReviewOptions;
use plyforge_core::{Result, Rng, Spec, ensure, input_error};
use plyforge_registry::PlayerSpec;
use plyforge_search::{GameClock, MAX_DEPTH, Request};
use serde::Deserialize;
use serde_json::json;

use crate::call::{Answer, Call, answer, parse_json};
use crate::host::Host;
use crate::limits::{self, ANALYSIS_TIME, HASH, JOB_TIME, MOVE_TIME, TRACE_NODES};
use crate::position_request::{self, PositionRequest};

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
struct SearchRequest {
    #[serde(flatten)]
    position: PositionRequest,
    player: String,
    seed: Option<u64>,
    clock: Option<ClockSeconds>,
}

impl SearchRequest {
    fn clock(&self) -> Result<Option<GameClock>> {
        let time = |seconds| limits::seconds(seconds, Duration::from_secs(86_400), "on a clock");
        self.clock.as_ref().map(|it| Ok(GameClock::new(time(it.left)?, time(it.increment)?))).transpose()
    }
}

pub fn time_to_choose(host: &dyn Host, body: &[u8]) -> Result<Duration> {
    let body: SearchRequest = parse_json(body)?;
    // A bot cannot be asked for its best move so far, so it is allowed all the time on its clock.
    let on_clock = body.clock()?.map_or(Duration::ZERO, |clock| clock.left.min(JOB_TIME));
    Ok(MOVE_TIME + host.admit(&body.player)?.bot().map_or(Duration::ZERO, |_| START_UP + on_clock))
}

pub fn choose(call: &Call) -> Answer {
    let body: SearchRequest = call.json()?;
    let spec = call.host.admit(&body.player)?;
    let (game, position) = body.position.open()?;
    // A search to a fixed depth is also given a time limit, so that it has a move ready if it is stopped.
    let has_depth = Spec::parse(spec.text())?.text("depth").is_some() && spec.bot().is_none();
    let mut request = Request::watched(call.watch);
    (request.clock, request.time) = (body.clock()?, has_depth.then_some(MOVE_TIME));
    let seed = body.seed.unwrap_or_else(Rng::fresh_seed);
    let analysis = call.host.choose((&game, &position), &spec, seed, &request)?;
    answer(BoardAnalysis::new(&game, &position, &analysis))
}

pub fn trace(call: &Call) -> Answer {
    let body: SearchRequest = call.json()?;
    let spec = call.host.admit(&body.player)?;
    let (game, position) = body.position.open()?;
    let mut request = Request::watched(call.watch);
    (request.trace, request.nodes) = (Some(MAX_DEPTH), Some(TRACE_NODES));
    request.explain = true;
    let analysis = call.host.choose((&game, &position), &spec, body.seed.unwrap_or(0), &request)?;
    let no_trace = || input_error!("this player keeps no trace here; {TRACING_PLAYERS}");
    let trace = analysis.trace.as_ref().ok_or_else(no_trace)?.json();
    let analysis = json!(BoardAnalysis::new(&game, &position, &analysis));
    answer(merged([analysis, json!({ "stopped": call.watch.nodes() >= TRACE_NODES, "trace": trace })]))
}

pub fn lesson(call: &Call) -> Answer {
    let body: SearchRequest = call.json()?;
    let spec = call.host.admit(&body.player)?;
    ensure!(spec.bot().is_none(), "a bot keeps no trace; {TRACING_PLAYERS}");
    let (game, position) = body.position.open()?;
    let new_player = || call.host.build(&game, &spec);
    answer(plyforge_api::lesson::lesson(&game, &position, new_player, TRACE_NODES, &call.context())?)
}

pub fn lead(call: &Call) -> Answer {
    let (game, position) = call.json::<PositionRequest>()?.open()?;
    let options = ReviewOptions { time: Some(LEAD_TIME), threads: Some(1), ..ReviewOptions::default() };
    answer(json!({ "lead": plyforge_api::lead::lead(&game, &position, &options, &call.context())? }))
}

#[derive(Deserialize)]
struct Entries {
    game: String,
    players: Vec<String>,
}

pub fn check(call: &Call) -> Answer {
    let Entries { game, players } = call.json()?;
    limits::at_most(players.len(), limits::TOURNAMENT_PLAYERS, "players")?;
    let (game, context) = (position_request::game(&game)?, call.context());
    let problem = |player: &String| {
        ensure!(!call.watch.is_stopped(), "the players take too long to check");
        Ok(call.host.check(&game, player, &context).err().map(|error| error.to_string()))
    };
    answer(json!({ "problems": players.iter().map(problem).collect::<Result<Vec<_>>>()? }))
}

#[derive(Deserialize)]
struct AnalyseRequest {
    #[serde(flatten)]
    position: PositionRequest,
    time: Option<f64>,
}

impl AnalyseRequest {
    fn time(&self) -> Result<Duration> {
        limits::seconds(self.time.unwrap_or(10.0), ANALYSIS_TIME, "for an analysis")
    }
}

pub fn time_to_analyse(_: &dyn Host, body: &[u8]) -> Result<Duration> {
    Ok(parse_json::<AnalyseRequest>(body)?.time()? + MOVE_TIME)
}

pub fn analyse(call: &Call) -> Answer {
    let body: AnalyseRequest = call.json()?;
    let time = body.time()?;
    let (game, position) = body.position.open()?;
    let spec = PlayerSpec::parse(&format!("best:book=exact,hash={},time={}ms", HASH / 2, time.as_millis()))?;
    let mut player = game.build(&spec, limits::job_threads())?;
    let line = |result: BoardAnalysis, done: bool| merged([json!(result), json!({ "done": done })]);
    let on_round = |result| (call.send_line)(line(result, false));
    let options = AnalyseOptions { all_moves: true, ..Default::default() };
    answer(line(
        analyse_for(time, &game, &position, &mut player, &options, &call.context(), &on_round)?,
        true,
    ))
}
