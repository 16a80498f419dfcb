//! Being a bot.

use std::time::Duration;

use plyforge_core::{InputError, Result, input_error};
use plyforge_files::text::Lines;
use plyforge_search::{AnyPosition, GameClock, MAX_DEPTH, Request};
use serde_json::{Value, json};

use super::VERSION;
use crate::host::{Host, Say};

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<()> {
    let mut depth = None;
    for line in input {
        let line = line?;
        let answer = match serde_json::from_str::<Value>(&line) {
            Ok(message) if message["type"] == "hello" => {
                depth = message["depth"].as_u64().map(|depth| depth.min(MAX_DEPTH.into()) as u32);
                hello(host, &message)
            }
            Ok(message) if message["type"] == "turn" => turn(host, &message, depth),
            Err(error) if !line.trim().is_empty() => Err(input_error!("this is not JSON: {error}")),
            _ => continue,
        };
        say(&answer.unwrap_or_else(|error| json!({ "error": error.to_string() })).to_string());
    }
    Ok(())
}

fn hello(host: &mut dyn Host, message: &Value) -> Result<Value> {
    message["game"].as_str().map_or(Ok(()), |spec| host.switch(spec))?;
    host.new_game(message["seed"].as_u64());
    Ok(json!({ "protocol": VERSION, "name": host.name() }))
}

/// The history is preferred to the bare position, since it shows repetitions.
fn position(host: &dyn Host, message: &Value) -> Result<AnyPosition> {
    let Some((start, history)) = message["start"].as_str().zip(message["history"].as_array()) else {
        let text = message["position"].as_str().ok_or_else(|| InputError::new("a turn needs a position"))?;
        return host.position(text);
    };
    let mut position = host.position(start)?;
    history.iter().try_for_each(|name| position.play(name.as_str().unwrap_or_default()))?;
    Ok(position)
}

fn turn(host: &mut dyn Host, message: &Value, depth: Option<u32>) -> Result<Value> {
    let time =
        |seconds: &Value| seconds.as_f64().map(|seconds| Duration::from_secs_f64(seconds.clamp(0.0, 1e7)));
    let clock = &message["clock"];
    let mut request = Request::default();
    request.clock =
        time(&clock["left"]).map(|left| GameClock::new(left, time(&clock["increment"]).unwrap_or_default()));
    (request.time, request.depth) = (time(&message["time"]), depth);
    let analysis = host.choose(&position(host, message)?, &request)?;
    Ok(json!({
        "move": analysis.best,
        "score": analysis.verdict.map(|verdict| verdict.score),
        "exact": analysis.verdict.is_some_and(|verdict| verdict.exact),
        "outcome": analysis.verdict.and_then(|verdict| verdict.outcome).map(|outcome| outcome.name()),
    }))
}
