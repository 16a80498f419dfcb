//! Asking a GTP engine for its moves.

use std::time::Duration;

use plyforge_core::quoted;
use plyforge_search::AnyPosition;

use super::COLOURS;
use crate::host::{moves_by_seat, othello_squares};
use crate::process::Process;
use crate::protocol::{Allowance, Briefing, Client};
use crate::{Cause, Fault};

#[derive(Default)]
pub(crate) struct GtpClient {
    /// The moves on the engine's board.
    known: Vec<String>,
    knows_time: bool,
}

/// The engine's answer, or its refusal. Lines outside an answer, such as a banner, are passed over.
fn command(process: &mut Process, line: &str) -> Result<Result<String, String>, Fault> {
    process.send(line);
    let answer = process.receive_one(|line| matches!(line.as_bytes(), [b'=' | b'?'] | [b'=' | b'?', b' ' | b'\t' | b'A'..=b'Z' | b'a'..=b'z', ..]))?;
    let text = answer[1..].trim().to_owned();
    Ok(if answer.starts_with('=') { Ok(text) } else { Err(text) })
}

/// A command that the game cannot go on without.
fn demand(process: &mut Process, line: &str) -> Result<String, Fault> {
    command(process, line)?
        .map_err(|why| Fault::new(Cause::Rubbish, format!("it refused '{line}': {}", quoted(&why))))
}

/// The protocol counts whole seconds. An engine that takes fractions is given them.
fn tell_time(process: &mut Process, line: impl Fn(&dyn Fn(Duration) -> f64) -> String) -> Result<(), Fault> {
    let (exact, whole) =
        (line(&|time| time.as_millis() as f64 / 1000.0), line(&|time| time.as_secs_f64().ceil()));
    if command(process, &exact)?.is_err() && whole != exact {
        command(process, &whole).map(drop)?;
    }
    Ok(())
}

impl Client for GtpClient {
    fn greet(&mut self, process: &mut Process, briefing: &Briefing) -> Result<(), Fault> {
        demand(process, &format!("boardsize {}", othello_squares(briefing.position).1))?;
        demand(process, "clear_board").map(drop)
    }

    fn ask(
        &mut self,
        process: &mut Process,
        position: &AnyPosition,
        allowance: Allowance,
    ) -> Result<String, Fault> {
        if !position.move_names().starts_with(&self.known) {
            demand(process, "clear_board")?;
            self.known.clear();
        }
        for (seat, name) in moves_by_seat(position).into_iter().skip(self.known.len()) {
            let line = format!("play {} {name}", COLOURS[seat]);
            // Some engines pass by themselves, and refuse to be told to.
            if name == "pass" {
                command(process, &line).map(drop)
            } else {
                demand(process, &line).map(drop)
            }?;
            self.known.push(name);
        }

        let (colour, is_first) =
            (COLOURS[position.viewpoint().index()], !std::mem::replace(&mut self.knows_time, true));
        match (allowance.time, allowance.clock) {
            (Some(time), None) if is_first => {
                tell_time(process, |seconds| format!("time_settings 0 {} 1", seconds(time)))?
            }
            (_, Some(clock)) => {
                // There is no increment in GTP, so the engine sees it only in the time that is left.
                if is_first {
                    tell_time(process, |seconds| format!("time_settings {} 0 0", seconds(clock.left)))?;
                }
                tell_time(process, |seconds| format!("time_left {colour} {} 0", seconds(allowance.limit)))?;
            }
            _ => {}
        }
        let name = demand(process, &format!("genmove {colour}"))?.to_lowercase();
        if name == "resign" {
            return Err(Fault::new(Cause::Resigned, "it resigned"));
        }
        self.known.push(name.clone());
        Ok(name)
    }

    fn dismiss(&mut self, process: &mut Process, _: &AnyPosition) -> bool {
        process.send("quit");
        true
    }
}
