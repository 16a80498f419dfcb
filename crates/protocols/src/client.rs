//! What the client of a protocol has to do.

use std::time::Duration;

use plyforge_core::{InputError, Seat};
use plyforge_search::{AnyPosition, GameClock};

use crate::process::Process;
use crate::range::DeclaredRange;
use crate::{Cause, Fault};

/// A line or a move from a bot, or the fault for which it forfeits.
pub(crate) type Answer = Result<String, Fault>;

/// What a bot is told about one game.
pub(crate) struct GameSetup<'a> {
    pub position: &'a AnyPosition,
    pub seat: Seat,
    pub seed: u64,
    pub depth: Option<u32>,
    pub threads: usize,
    /// An engine's own settings, each with its value.
    pub options: &'a [(String, String)],
}

impl GameSetup<'_> {
    /// The settings to send to an engine that has `declared` these names, spelt as the engine spells them.
    /// They include `threads` if the engine has declared it.
    pub fn settings(&self, declared: &[String]) -> Result<Vec<(String, String)>, Fault> {
        let find = |name: &str| declared.iter().find(|known| known.eq_ignore_ascii_case(name)).cloned();
        let setting = |(name, value): &(String, String)| {
            let unknown = || InputError::unknown("option", name, declared.iter().map(String::as_str));
            Ok((find(name).ok_or_else(|| Fault::new(Cause::Rubbish, unknown().to_string()))?, value.clone()))
        };
        let threads = find("threads").map(|name| Ok((name, self.threads.to_string())));
        threads.into_iter().chain(self.options.iter().map(setting)).collect()
    }
}

/// What a bot may spend on a move.
#[derive(Clone, Copy)]
pub(crate) struct MoveLimits {
    pub time: Option<Duration>,
    pub clock: Option<GameClock>,
    /// The time after which it forfeits, less the margin.
    pub limit: Duration,
}

impl MoveLimits {
    /// The time to name for the move, for an engine that searches until some limit stops it: none if
    /// it has only a clock, which it shares out itself, or only a depth.
    pub fn move_time(self, has_depth: bool) -> Option<Duration> {
        match (self.time, self.clock) {
            (Some(time), Some(clock)) => Some(time.min(clock.budget())),
            (None, None) if !has_depth => Some(Duration::from_secs(1)),
            (time, _) => time,
        }
    }
}

/// Reads a number from a bot as a score.
pub(crate) fn read_score(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|score: &f64| score.is_finite())
}

/// Our side of one game's conversation with a bot.
pub(crate) trait Client: Send {
    /// Sets the bot up for a game, and waits until it is ready.
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault>;

    /// The name of the bot's move, which may not be legal. It is never asked for a forced pass.
    fn ask(&mut self, process: &mut Process, position: &AnyPosition, limits: MoveLimits) -> Answer;

    /// The score that came with the last move, for the side that made it. A win or a loss that the bot has
    /// announced as certain is infinite.
    fn score(&self) -> Option<f64> {
        None
    }

    /// The ranges that the bot declared for its settings in the handshake.
    fn ranges(&self) -> &[DeclaredRange] {
        &[]
    }

    /// Says that the game is over, and returns whether the bot is expected to exit by itself.
    fn end_game(&mut self, process: &mut Process, _: &AnyPosition) -> bool {
        process.send("quit");
        true
    }
}
