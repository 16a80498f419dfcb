//! Asking a GTP engine for its moves.

use std::time::Duration;

use plyforge_core::quoted;
use plyforge_search::AnyPosition;

use super::COLOURS;
use crate::client::{Answer, Client, GameSetup, MoveLimits};
use crate::host::{moves_by_seat, othello_squares};
use crate::process::Process;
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
fn require(process: &mut Process, line: &str) -> Result<String, Fault> {
    command(process, line)?
        .map_err(|why| Fault::new(Cause::Rubbish, format!("it refused '{line}': {}", quoted(&why))))
}

/// The protocol counts whole seconds, and an engine that is told more than it has loses on time. So only
/// a time of less than a second is a fraction.
fn write_time(time: Duration) -> String {
    match time.as_secs() {
        0 => format!("0.{:03}", time.subsec_millis().max(1)),
        seconds => seconds.to_string(),
    }
}

/// An engine that refuses a fraction is told a second.
fn tell_time(process: &mut Process, start: &str, time: Duration, end: &str) -> Result<(), Fault> {
    if command(process, &format!("{start} {} {end}", write_time(time)))?.is_err() && time.as_secs() == 0 {
        command(process, &format!("{start} 1 {end}")).map(drop)?;
    }
    Ok(())
}

impl Client for GtpClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        require(process, &format!("boardsize {}", othello_squares(setup.position).1))?;
        require(process, "clear_board").map(drop)
    }

    fn ask(&mut self, process: &mut Process, position: &AnyPosition, limits: MoveLimits) -> Answer {
        if !position.move_names().starts_with(&self.known) {
            require(process, "clear_board")?;
            self.known.clear();
        }
        for (seat, name) in moves_by_seat(position).into_iter().skip(self.known.len()) {
            let line = format!("play {} {name}", COLOURS[seat]);
            // Some engines pass by themselves, and refuse to be told to.
            match name.as_str() {
                "pass" => _ = command(process, &line)?,
                _ => _ = require(process, &line)?,
            }
            self.known.push(name);
        }

        let colour = COLOURS[position.viewpoint().index()];
        let is_first = !std::mem::replace(&mut self.knows_time, true);
        match (limits.time, limits.clock) {
            (Some(time), None) => {
                if is_first {
                    tell_time(process, "time_settings 0", time, "1")?;
                }
                // Some engines take their time only from this.
                tell_time(process, &format!("time_left {colour}"), time, "1")?;
            }
            (_, Some(clock)) => {
                // There is no increment in GTP, so the engine sees it only in the time that is left.
                if is_first {
                    tell_time(process, "time_settings", clock.left, "0 0")?;
                }
                tell_time(process, &format!("time_left {colour}"), limits.limit, "0")?;
            }
            _ => {}
        }
        let name = require(process, &format!("genmove {colour}"))?.to_lowercase();
        if name == "resign" {
            return Err(Fault::new(Cause::Resigned, "it resigned"));
        }
        self.known.push(name.clone());
        Ok(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_rounded_down_to_whole_seconds_unless_that_leaves_none() {
        let written = [59_873, 1500, 1000, 50, 0].map(|millis| write_time(Duration::from_millis(millis)));
        assert_eq!(written, ["59", "1", "1", "0.050", "0.001"]);
    }
}
