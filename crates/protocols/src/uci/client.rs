//! Asking a UCI engine for its moves. Lines that are not the awaited answer are passed over.

use plyforge_search::{AnyPosition, GameClock};

use super::between;
use crate::Fault;
use crate::client::{Answer, Client, GameSetup, MoveLimits, read_score};
use crate::process::Process;
use crate::range::DeclaredRange;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[derive(Default)]
pub(crate) struct UciClient {
    depth: Option<u32>,
    score: Option<f64>,
    ranges: Vec<DeclaredRange>,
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

/// The score of an `info` line in pawns, unless it is only a bound or is not that of the best line.
fn info_score(line: &str) -> Option<f64> {
    let words = Vec::from_iter(line.split_whitespace().take_while(|&word| word != "string"));
    let after = |key: &str| words.iter().position(|&word| word == key).map(|at| &words[at + 1..]);
    let is_best_line = after("multipv").is_none_or(|rest| rest.first() == Some(&"1"));
    let is_bound = after("lowerbound").or(after("upperbound")).is_some();
    if words.first() != Some(&"info") || !is_best_line || is_bound {
        return None;
    }
    match after("score")? {
        ["cp", centipawns, ..] => Some(read_score(centipawns)? / 100.0),
        ["mate", moves, ..] => Some(if read_score(moves)? > 0.0 { f64::INFINITY } else { f64::NEG_INFINITY }),
        _ => None,
    }
}

impl Client for UciClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        let mut declared = Vec::new();
        self.depth = setup.depth;
        process.send("uci");
        process.receive_one(|line| {
            let words: Vec<&str> = line.split_whitespace().collect();
            if words.first() == Some(&"option") {
                let name = between(&words, "name", "type");
                let after = |key| words.windows(2).rfind(|pair| pair[0] == key).map(|pair| pair[1]);
                self.ranges.extend(DeclaredRange::new(&name, ["min", "max"].map(after), true));
                declared.push(name);
            }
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
        self.score = None;
        let line = process.receive_one(|line| {
            self.score = info_score(line).or(self.score);
            line.split_whitespace().next() == Some("bestmove")
        })?;
        line.split_whitespace().nth(1).map(str::to_owned).ok_or_else(|| Fault::rubbish(&line, "a move"))
    }

    fn score(&self) -> Option<f64> {
        self.score
    }

    fn ranges(&self) -> &[DeclaredRange] {
        &self.ranges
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
    fn a_score_is_read_in_pawns_from_the_best_line_alone() {
        for (line, score) in [
            ("info depth 9 multipv 1 score cp -250 nodes 5 pv e2e4", Some(-2.5)),
            ("info score mate 3", Some(f64::INFINITY)),
            ("info score mate -3", Some(f64::NEG_INFINITY)),
            ("info depth 9 multipv 2 score cp 10", None),
            ("info score cp 900 lowerbound", None),
            ("info string score cp 900", None),
            ("info score cp nan", None),
            ("info score", None),
        ] {
            assert_eq!(info_score(line), score, "{line}");
        }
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
