//! Searches of one position: for a move, for every move's score, and for a trace.

use std::time::{Duration, Instant};

use axum::extract::State;
use axum::response::Response;
use plyforge_api::analyse::Findings;
use plyforge_core::{InputError, Rng, Spec};
use plyforge_engine::json::merged;
use plyforge_engine::{AnyGame, AnyPlayer, AnyPosition, PlayerSpec, board_ui, cores};
use plyforge_search::{Analysis, GameClock, MAX_DEPTH, Request, Watch};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Shared;
use crate::error::{ApiError, JsonBody};
use crate::limits::{self, ANALYSIS_TIME, HASH, JOB_TIME, MOVE_TIME, TRACE_NODES};
use crate::position_request::PositionRequest;
use crate::work::{Answer, SendLine};

/// A bot has this long to start, besides the time for its move.
const START_UP: Duration = Duration::from_secs(10);
/// An analysis first answers after this long. Each round after that is longer by `GROWTH`.
const FIRST_ROUND: Duration = Duration::from_millis(40);
const GROWTH: f64 = 2.5;

#[derive(Deserialize)]
struct Seconds {
    left: f64,
    #[serde(default)]
    increment: f64,
}

#[derive(Deserialize)]
pub struct SearchRequest {
    #[serde(flatten)]
    place: PositionRequest,
    player: String,
    seed: Option<u64>,
    clock: Option<Seconds>,
}

/// An analysis, with the lead that it stands for and its line as people write it.
fn described(game: &AnyGame, position: &AnyPosition, analysis: &Analysis<String>) -> Value {
    let described = json!(Findings::new(game, position, analysis));
    let mut position = position.clone();
    let label = |name: &String| {
        let label = board_ui::label(game, &position, name);
        position.play(name).ok().map(|()| label)
    };
    let labels = Value::from_iter(analysis.pv.iter().map_while(label));
    let lead = analysis.verdict.map(|verdict| game.unit().lead(verdict.assessment()));
    merged([described, json!({ "lead": lead, "pv_labels": labels })])
}

pub async fn choose(
    State(server): Shared,
    JsonBody(SearchRequest { place, player, seed, clock }): JsonBody<SearchRequest>,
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
        let ((game, position), mut request) = (place.open()?, Request::default());
        (request.watch, request.clock, request.time) = (watch.clone(), clock, has_depth.then_some(MOVE_TIME));
        let analysis = shared.players.choose(
            (&game, &position),
            &spec,
            seed.unwrap_or_else(Rng::fresh_seed),
            &request,
        )?;
        Ok(described(&game, &position, &analysis))
    };
    server.moves.answer(MOVE_TIME + for_bots.unwrap_or_default(), work).await
}

pub async fn trace(
    State(server): Shared,
    JsonBody(SearchRequest { place, player, seed, .. }): JsonBody<SearchRequest>,
) -> Answer {
    let (spec, shared) = (server.players.admit(&player)?, server.clone());
    let work = move |watch: &Watch| {
        let ((game, position), mut request) = (place.open()?, Request::default());
        (request.watch, request.trace, request.nodes) = (watch.clone(), Some(MAX_DEPTH), Some(TRACE_NODES));
        request.explain = true;
        let analysis = shared.players.choose((&game, &position), &spec, seed.unwrap_or(0), &request)?;
        let no_trace =
            || InputError::new("this player keeps no trace; minimax, alphabeta, expectimax and mcts do");
        let trace = analysis.trace.as_ref().ok_or_else(no_trace)?.json();
        Ok(merged([
            described(&game, &position, &analysis),
            json!({ "stopped": watch.nodes() >= TRACE_NODES, "trace": trace }),
        ]))
    };
    server.moves.answer(MOVE_TIME, work).await
}

#[derive(Deserialize)]
pub struct AnalyseRequest {
    #[serde(flatten)]
    place: PositionRequest,
    time: Option<f64>,
}

/// `best` for a long job, which leaves half the cores to the rest.
fn analyst(game: &AnyGame, time: Duration) -> Result<AnyPlayer, InputError> {
    let spec = PlayerSpec::parse(&format!("best:book=no,hash={},time={}ms", HASH / 2, time.as_millis()))?;
    game.build(&spec, (cores() / 2).max(1))
}

/// Searches again and again for longer. The player's tables make up for what is repeated.
pub async fn analyse(
    State(server): Shared,
    JsonBody(AnalyseRequest { place, time }): JsonBody<AnalyseRequest>,
) -> Result<Response, ApiError> {
    let time = limits::seconds(time.unwrap_or(10.0), ANALYSIS_TIME, "for an analysis")?;
    let work = move |watch: &Watch, send_line: SendLine| {
        let ((game, position), mut request, started) = (place.open()?, Request::default(), Instant::now());
        (request.watch, request.all_moves, request.explain) = (watch.clone(), true, true);
        let (mut player, mut round) = (analyst(&game, time)?, FIRST_ROUND.min(time));
        loop {
            request.time = Some(round);
            let analysis = player.choose(&position, &request)?;
            let left = time.saturating_sub(started.elapsed());
            let is_exact = analysis.moves.iter().all(|row| row.verdict.is_some_and(|verdict| verdict.exact));
            let done = is_exact || left < round || watch.is_stopped();
            let line = merged([described(&game, &position, &analysis), json!({ "done": done })]);
            if done {
                return Ok(line);
            }
            send_line(line);
            // The last round takes all that is left.
            round = Some(round.mul_f64(GROWTH)).filter(|&next| 2 * next < left).unwrap_or(left);
        }
    };
    server.jobs.stream(time + MOVE_TIME, work).await
}
