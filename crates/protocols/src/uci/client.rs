//! Asking a UCI engine for its moves. Lines that are not the awaited answer are passed over.

use plyforge_search::{AnyPosition, GameClock};

use super::between;
use crate::Fault;
use crate::process::Process;
use crate::protocol::{Allowance, Briefing, Client};

#[derive(Default)]
pub(crate) struct UciClient {
    depth: Option<u32>,
}

impl Client for UciClient {
    fn greet(&mut self, process: &mut Process, briefing: &Briefing) -> Result<(), Fault> {
        let mut declared = Vec::new();
        self.depth = briefing.depth;
        process.send("uci");
        process.receive_one(|line| {
            let words: Vec<&str> = line.split_whitespace().collect();
            declared.extend((words.first() == Some(&"option")).then(|| between(&words, "name", "type")));
            words == ["uciok"]
        })?;
        for (name, value) in briefing.settings(&declared)? {
            process.send(&format!("setoption name {name} value {value}"));
        }
        process.send("ucinewgame");
        process.send("isready");
        process.receive_one(|line| line.trim() == "readyok").map(drop)
    }

    fn ask(
        &mut self,
        process: &mut Process,
        position: &AnyPosition,
        allowance: Allowance,
    ) -> Result<String, Fault> {
        let moves = position.move_names().join(" ");
        let moves = if moves.is_empty() { moves } else { format!(" moves {moves}") };
        process.send(&format!("position fen {}{moves}", position.first().text()));
        let time = match (allowance.move_time(self.depth.is_some()), allowance.clock) {
            (Some(time), _) => format!(" movetime {}", time.as_millis().max(1)),
            (None, Some(GameClock { left, increment })) => {
                let (left, increment) = (left.as_millis().max(1), increment.as_millis());
                format!(" wtime {left} btime {left} winc {increment} binc {increment}")
            }
            (None, None) => String::new(),
        };
        process.send(&format!(
            "go{time}{}",
            self.depth.map(|depth| format!(" depth {depth}")).unwrap_or_default()
        ));
        let line = process.receive_one(|line| line.split_whitespace().next() == Some("bestmove"))?;
        line.split_whitespace().nth(1).map(str::to_owned).ok_or_else(|| Fault::rubbish(&line, "a move"))
    }

    fn dismiss(&mut self, process: &mut Process, _: &AnyPosition) -> bool {
        process.send("quit");
        true
    }
}
