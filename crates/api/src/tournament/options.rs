//! The options that a match and a tournament share.

use std::path::PathBuf;
use std::time::Duration;

use plyforge_arena::Shard;
use plyforge_arena::ratings::Sprt;
use plyforge_search::GameClock;

use crate::outputs::Force;
use crate::parse;
use crate::position::PositionOptions;

/// The two Elo differences of a sequential test, if none are given.
pub const USUAL_SPRT: &str = "0,10";

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct TournamentOptions {
    /// The number of games in all [default: whole rounds of at least 100]
    #[arg(long, value_name = "N", value_parser = parse::games)]
    pub games: Option<u64>,
    /// A file of positions to begin from, or none for the start [default: a few random moves]
    #[arg(long, value_name = "FILE|none")]
    pub openings: Option<PathBuf>,
    /// The number of random moves that begin each game
    #[arg(long, value_name = "N", value_parser = parse::plies)]
    pub random_plies: Option<u32>,
    #[command(flatten)]
    pub position: PositionOptions,
    /// The most time for each move, such as 100ms
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    pub time: Option<Duration>,
    /// Each player's time for a game, and what each move adds, such as 10s+100ms
    #[arg(long, value_name = "TIME[+TIME]", value_parser = parse::clock)]
    pub clock: Option<GameClock>,
    /// The number of games to play at once [default: enough to fill the cores]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// Play until the games decide whether the first player is ELO0 or ELO1 stronger [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", num_args = 0..=1, default_missing_value = USUAL_SPRT, value_parser = Sprt::parse)]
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
    /// The default is the results file's, or 0 for a shard, or else a fresh one.
    #[arg(skip)]
    pub seed: Option<u64>,
}
