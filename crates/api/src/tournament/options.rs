//! The options that a match and a tournament share.

use std::path::PathBuf;

use plyforge_arena::Shard;
use plyforge_arena::ratings::Sprt;

use crate::conditions::Conditions;
use crate::outputs::Force;
use crate::parse;

/// The two Elo differences of a sequential test, if none are given.
pub const USUAL_SPRT: &str = "0,10";

#[derive(clap::Args, Default)]
#[allow(missing_docs)]
pub struct TournamentOptions {
    /// The number of games in all [default: whole rounds of at least 100]
    #[arg(long, value_name = "N", value_parser = parse::games)]
    pub games: Option<u64>,
    #[command(flatten)]
    pub conditions: Conditions,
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
    #[command(flatten)]
    pub force: Force,
    /// The default is the results file's, or 0 for a shard, or else a fresh one.
    #[arg(skip)]
    pub seed: Option<u64>,
}
