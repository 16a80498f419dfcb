//! The options that a match and a tournament share.

use std::path::PathBuf;
use std::time::Duration;

use plyforge_arena::ratings::Sprt;
use plyforge_arena::{MOST_GAMES, Settings, Shard};
use plyforge_core::{InputError, parse_duration};
use plyforge_search::GameClock;

use crate::caller::Ray;
use crate::commands::{plies, threads};
use crate::input::Typed;
use crate::outputs::Force;

#[derive(clap::Args)]
pub struct Options {
    /// The number of games in all [default: whole rounds of at least 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    pub games: Option<u64>,
    /// A file of positions to begin from, or none for the start [default: a few random moves]
    #[arg(long, value_name = "FILE|none")]
    pub openings: Option<PathBuf>,
    /// The number of random moves that begin each game
    #[arg(long, value_name = "N", value_parser = plies(0))]
    pub random_plies: Option<u32>,
    #[command(flatten)]
    pub typed: Typed,
    /// The most time for each move, such as 100ms
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub time: Option<Duration>,
    /// Each player's time for a game, and what each move adds, such as 10s+100ms
    #[arg(long, value_name = "TIME[+TIME]", value_parser = clock)]
    pub clock: Option<GameClock>,
    /// The number of games to play at once [default: enough to fill the cores]
    #[arg(long, value_name = "N", value_parser = threads(), conflicts_with = "ray")]
    pub threads: Option<usize>,
    /// Play until the games decide whether the first player is ELO0 or ELO1 stronger [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", num_args = 0..=1, default_missing_value = "0,10", value_parser = Sprt::parse)]
    pub sprt: Option<Sprt>,
    /// Keep the games in this file. The same command goes on from where it stopped
    #[arg(long, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// Throw away this player's games in the file, and play them again if it is entered
    #[arg(long, value_name = "NAME")]
    pub replace: Vec<String>,
    /// Play only the Ith of N parts
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    pub shard: Option<Shard>,
    /// Show every line sent to and received from bots, or add them to a file
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub log: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
    #[command(flatten)]
    pub ray: Ray,
}

impl Options {
    pub fn settings(&self) -> Settings {
        let Options { games, random_plies, time, clock, threads, sprt, shard, .. } = *self;
        let replace = self.replace.clone();
        Settings { games, random_plies, time, clock, threads, sprt, shard, replace, ..Settings::default() }
    }
}

pub fn time(text: &str) -> Result<Duration, InputError> {
    let time = parse_duration(text).filter(|time| time.as_millis() > 0);
    time.ok_or_else(|| InputError::new("a time has its unit, such as 100ms or 2s, and is at least 1ms"))
}

/// Bare numbers are seconds, as in other tournament programs.
pub fn clock(text: &str) -> Result<GameClock, InputError> {
    let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
    let read = |text: &str| parse_duration(text).or_else(|| parse_duration(&format!("{text}s")));
    let clock = read(left).filter(|left| left.as_millis() > 0).zip(read(increment));
    let clock = clock.map(|(left, increment)| GameClock::new(left, increment));
    clock.ok_or_else(|| InputError::new("a clock is a time and an increment, such as 1m or 10s+100ms"))
}
