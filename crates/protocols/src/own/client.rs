//! Asking a bot for its moves.

use plyforge_core::{Piece, Turn, quoted};
use plyforge_search::AnyPosition;
use serde_json::{Value, json};

use super::VERSION;
use crate::client::{Answer, Client, GameSetup, MoveLimits};
use crate::process::Process;
use crate::{Cause, Fault};

#[derive(Default)]
pub(crate) struct OwnClient {
    score: Option<f64>,
}

/// All that a bot needs to know about a position, without any rules of its own.
fn describe(kind: &str, position: &AnyPosition) -> Value {
    let (to_move, payoffs) = match position.turn() {
        Turn::Seat(seat) => (Some(seat.index()), None),
        Turn::Chance => (None, None),
        Turn::Over(payoffs) => (None, Some(payoffs.as_slice().to_vec())),
    };
    let squares = position.view().map(|view| view.squares);
    let owners =
        |row: &Vec<Option<Piece>>| row.iter().map(|it| it.map(|piece| piece.seat.index())).collect::<Value>();
    let letters = |row: &Vec<Option<Piece>>| {
        row.iter().map(|it| it.map_or('.', |piece| piece.letter)).collect::<String>()
    };
    json!({
        "type": kind,
        "position": position.text(),
        "board": squares.as_ref().map(|rows| rows.iter().map(owners).collect::<Value>()),
        "letters": squares.as_ref().map(|rows| rows.iter().map(letters).collect::<Value>()),
        "facts": position.facts(),
        "to_move": to_move,
        "moves": position.legal_moves(),
        "probabilities": position.probabilities(),
        "over": payoffs.is_some(),
        "payoffs": payoffs,
    })
}

/// A move's name. A column is as likely to come as a number.
fn name(mv: &Value) -> Option<String> {
    mv.as_str().map(str::to_owned).or_else(|| mv.as_u64().map(|number| number.to_string()))
}

/// The score that comes with a move. A proven `outcome` goes before the number.
fn score(answer: &Value) -> Option<f64> {
    match answer["outcome"].as_str() {
        Some("win") => Some(f64::INFINITY),
        Some("draw") => Some(0.0),
        Some("loss") => Some(f64::NEG_INFINITY),
        _ => answer["score"].as_f64(),
    }
}

/// What a line of moves leads to. An illegal line gets an error as its answer, and is no forfeit.
fn look_ahead(position: &AnyPosition, line: &[Value]) -> Value {
    let mut position = position.clone();
    match line.iter().try_for_each(|mv| position.play(&name(mv).unwrap_or_else(|| mv.to_string()))) {
        Ok(()) => describe("position", &position),
        Err(error) => json!({ "type": "error", "error": error.to_string() }),
    }
}

impl Client for OwnClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        let GameSetup { position, seat, seed, depth, .. } = *setup;
        // Every language's JSON holds 32 bits exactly, and every generator takes them.
        let (game, seats, seat, seed) = (position.game_spec(), position.seats(), seat.index(), seed as u32);
        let hello = json!({ "type": "hello", "protocol": VERSION, "game": game, "seats": seats, "seat": seat, "seed": seed, "depth": depth });
        process.send(&hello.to_string());
        let line = process.receive()?;
        // A program that only echoes its input is no bot.
        let answer = serde_json::from_str::<Value>(&line).ok().filter(|answer| *answer != hello);
        match answer.and_then(|answer| answer["protocol"].as_u64()) {
            Some(VERSION) => Ok(()),
            _ => Err(Fault::rubbish(&line, &format!(r#"{{"protocol":{VERSION}}}"#))),
        }
    }

    fn ask(&mut self, process: &mut Process, position: &AnyPosition, limits: MoveLimits) -> Answer {
        let mut turn = describe("turn", position);
        turn["start"] = position.first().text().into();
        turn["history"] = position.move_names().into();
        turn["time"] = limits.time.map(|time| time.as_secs_f64()).into();
        turn["limit"] = limits.limit.as_secs_f64().into();
        let clock = limits.clock.map(|clock| [clock.left, clock.increment].map(|time| time.as_secs_f64()));
        turn["clock"] = clock.map(|[left, increment]| json!({ "left": left, "increment": increment })).into();
        process.send(&turn.to_string());
        loop {
            let line = process.receive()?;
            let answer: Value = serde_json::from_str(&line).unwrap_or_default();
            self.score = score(&answer);
            match (name(&answer["move"]), answer["ask"].as_array(), answer["error"].as_str()) {
                (Some(name), ..) => return Ok(name),
                (_, Some(moves), _) => process.send(&look_ahead(position, moves).to_string()),
                (.., Some(error)) => {
                    return Err(Fault::new(Cause::Resigned, format!("it gave up: {}", quoted(error))));
                }
                _ => return Err(Fault::rubbish(&line, r#"{"move":...}"#)),
            }
        }
    }

    fn score(&self) -> Option<f64> {
        self.score
    }

    fn end_game(&mut self, process: &mut Process, position: &AnyPosition) -> bool {
        process.send(&describe("end", position).to_string());
        true
    }
}
