//! Asking an NBoard engine for its moves. Lines that are not the awaited answer are passed over.

use plyforge_search::{AnyPosition, GameClock};

use super::{ggf, read_move};
use crate::Fault;
use crate::client::{Answer, Client, GameSetup, MoveLimits, read_score};
use crate::process::Process;

/// The protocol demands a depth. Today's engines reach this one in a fraction of a second.
const USUAL_DEPTH: u32 = 12;

#[derive(Default)]
pub(crate) struct NboardClient {
    pings: u32,
    score: Option<f64>,
}

impl NboardClient {
    /// Sends the game, and waits until the engine has read it.
    fn set_game(&mut self, process: &mut Process, game: &str) -> Result<(), Fault> {
        self.pings += 1;
        process.send(&format!("set game {game}"));
        process.send(&format!("ping {}", self.pings));
        let number = self.pings.to_string();
        process.receive_one(|line| line.split_whitespace().eq(["pong", &number])).map(drop)
    }
}

impl Client for NboardClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        process.send("nboard 2");
        process.send(&format!("set depth {}", setup.depth.unwrap_or(USUAL_DEPTH)));
        self.set_game(process, &ggf::write(setup.position, None))
    }

    fn ask(&mut self, process: &mut Process, position: &AnyPosition, limits: MoveLimits) -> Answer {
        // A time for each move is a clock that is filled up again after each.
        let increment = limits.clock.map(|clock| clock.increment).or(limits.time);
        let clock = increment.map(|increment| GameClock::new(limits.limit, increment));
        self.set_game(process, &ggf::write(position, clock))?;
        process.send("go");
        let line = process.receive_one(|line| line.starts_with("==="))?;
        let answer = line.trim_start_matches('=').trim();
        self.score = answer.split(['/', ' ', '\t']).nth(1).and_then(read_score);
        Ok(read_move(answer))
    }

    fn score(&self) -> Option<f64> {
        self.score
    }
}
