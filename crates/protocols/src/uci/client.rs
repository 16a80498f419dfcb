//! Asking a UCI engine for its moves. Lines that are not the awaited answer are passed over.

use plyforge_search::{AnyPosition, GameClock};

use super::between;
use crate::Fault;
use crate::client::{Answer, Client, GameSetup, MoveLimits};
use crate::process::Process;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[derive(Default)]
pub(crate) struct UciClient {
    depth: Option<u32>,
}

fn await_ready(process: &mut Process) -> Result<(), Fault> {
    process.send("isready");
    process.receive_one(|line| line == "readyok").map(drop)
}

/// A button has no value.
fn set_option(name: &str, value: &str) -> String {
    format!("setoption name {name}{}{value}", if value.is_empty() { "" } else { " value " })
}

/// Small engines know only `startpos`.
fn set_position(fen: &str, moves: &[String]) -> String {
    let start = if fen == START { "startpos".to_owned() } else { format!("fen {fen}") };
    format!("position {start}{}{}", if moves.is_empty() { "" } else { " moves " }, moves.join(" "))
}

impl Client for UciClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        let mut declared = Vec::new();
        self.depth = setup.depth;
        process.send("uci");
        process.receive_one(|line| {
            let words: Vec<&str> = line.split_whitespace().collect();
            declared.extend((words.first() == Some(&"option")).then(|| between(&words, "name", "type")));
            words == ["uciok"]
        })?;
        for (name, value) in setup.settings(&declared)? {
            process.send(&set_option(&name, &value));
        }
        // An engine may put off making its tables until the first `isready`, and a new game clears them.
        await_ready(process)?;
        process.send("ucinewgame");
        await_ready(process)
    }

    fn ask(&mut self, process: &mut Process, position: &AnyPosition, limits: MoveLimits) -> Answer {
        process.send(&set_position(&position.first().text(), &position.move_names()));
        let time = match (limits.move_time(self.depth.is_some()), limits.clock) {
            (Some(time), _) => format!(" movetime {}", time.as_millis().max(1)),
            (None, Some(GameClock { left, increment, .. })) => {
                let (left, increment) = (left.as_millis().max(1), increment.as_millis());
                format!(" wtime {left} btime {left} winc {increment} binc {increment}")
            }
            (None, None) => String::new(),
        };
        let depth = self.depth.map(|depth| format!(" depth {depth}")).unwrap_or_default();
        process.send(&format!("go{time}{depth}"));
        let line = process.receive_one(|line| line.split_whitespace().next() == Some("bestmove"))?;
        line.split_whitespace().nth(1).map(str::to_owned).ok_or_else(|| Fault::rubbish(&line, "a move"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_without_a_value_is_sent_as_a_button() {
        assert_eq!(set_option("Clear Hash", ""), "setoption name Clear Hash");
        assert_eq!(set_option("Hash", "8"), "setoption name Hash value 8");
    }

    #[test]
    fn only_an_unusual_start_is_sent_as_a_fen() {
        assert_eq!(set_position(START, &["e2e4".to_owned()]), "position startpos moves e2e4");
        assert_eq!(
            set_position("k7/8/8/8/8/8/8/KR6 b - - 0 1", &[]),
            "position fen k7/8/8/8/8/8/8/KR6 b - - 0 1"
        );
    }
}
