//! Asking a Hub engine for its moves. Lines that are not the awaited answer are passed over.

use plyforge_core::Game;
use plyforge_search::{AnyPosition, GameClock};

use super::{Message, draughts, write_moves};
use crate::client::{Answer, Client, GameSetup, MoveLimits, read_score};
use crate::process::Process;
use crate::range::DeclaredRange;
use crate::{Cause, Fault};

#[derive(Default)]
pub(crate) struct HubClient {
    depth: Option<u32>,
    score: Option<f64>,
    ranges: Vec<DeclaredRange>,
}

impl Client for HubClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        let variant = draughts(setup.position).game().hub_variant();
        let (mut declared, mut has_variant) = (Vec::new(), false);
        self.depth = setup.depth;
        process.send("hub");
        process.receive_one(|line| {
            let message = Message::read(line);
            if let ("param", Some(name)) = (message.command, message.get("name")) {
                let mut values = message.get("values").unwrap_or_default().split_whitespace();
                has_variant |= name == "variant" && values.any(|value| value == variant);
                declared.push(name.to_owned());
                let ends = ["min", "max"].map(|key| message.get(key));
                self.ranges.extend(DeclaredRange::new(name, ends, message.get("type") == Some("int")));
            }
            message.command == "wait"
        })?;
        if !has_variant && variant != "normal" {
            return Err(Fault::new(Cause::Resigned, format!("it does not offer the variant {variant}")));
        }
        let variant = has_variant.then(|| ("variant".to_owned(), variant.to_owned()));
        for (name, value) in variant.into_iter().chain(setup.settings(&declared)?) {
            let quote = if value.is_empty() || value.contains([' ', '=']) { "\"" } else { "" };
            process.send(&format!("set-param name={name} value={quote}{value}{quote}"));
        }
        process.send("init");
        process.receive_one(|line| Message::read(line).command == "ready").map(drop)
    }

    /// Only the moves since the last capture or man's move are sent: no earlier position can recur.
    fn ask(&mut self, process: &mut Process, position: &AnyPosition, limits: MoveLimits) -> Answer {
        let position = draughts(position);
        let game = position.game();
        let first = position.moves().len().saturating_sub(game.reversible_moves(position.state()));
        let moves = write_moves(position, first).join(" ");
        let moves = if moves.is_empty() { moves } else { format!(" moves=\"{moves}\"") };
        process.send(&format!("pos pos={}{moves}", game.write_hub_position(&position.states()[first])));
        let time = match (limits.move_time(self.depth.is_some()), limits.clock) {
            (Some(time), _) => format!(" move-time={:.3}", time.as_secs_f64()),
            // Hub adds the increment before the move, and our clock does so after it.
            (None, Some(GameClock { left, increment, .. })) => {
                let increment = increment.min(left);
                format!(" time={:.3} inc={:.3}", (left - increment).as_secs_f64(), increment.as_secs_f64())
            }
            (None, None) => String::new(),
        };
        let depth = self.depth.map(|depth| format!(" depth={depth}")).unwrap_or_default();
        process.send(&format!("level{depth}{time}"));
        process.send("go think");
        self.score = None;
        let line = process.receive_one(|line| {
            let message = Message::read(line);
            if message.command == "info" {
                self.score = message.get("score").and_then(read_score).or(self.score);
            }
            message.command == "done"
        })?;
        Message::read(&line).get("move").map(str::to_owned).ok_or_else(|| Fault::rubbish(&line, "a move"))
    }

    fn score(&self) -> Option<f64> {
        self.score
    }

    fn ranges(&self) -> &[DeclaredRange] {
        &self.ranges
    }
}
