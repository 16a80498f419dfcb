//! The settings that a run keeps. Those that are not given come from its folder or from the game's recipe.

use serde::{Deserialize, Serialize};

#[derive(clap::Args, Default, Serialize, Deserialize)]
#[allow(missing_docs)]
#[command(next_help_heading = "Settings, whose defaults suit the game")]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct TrainSettings {
    /// How to learn
    #[arg(long, value_name = "M", value_parser = ["alphazero", "td", "patterns", "nnue"])]
    pub method: Option<String>,
    /// The time for the whole run, such as 10m
    #[arg(long, value_name = "TIME")]
    pub time: Option<String>,
    /// The games for the whole run. With this alone, a seed repeats it
    #[arg(long, value_name = "N")]
    pub games: Option<u32>,
    /// Learn against this player instead of by self-play, which is called self
    #[arg(long, value_name = "PLAYER")]
    pub against: Option<String>,
    /// For patterns, nnue and td, learn from this player's scores instead of by self-play, which is called self
    #[arg(long, value_name = "PLAYER")]
    pub teacher: Option<String>,
    /// The units in each hidden layer
    #[arg(long, value_name = "N")]
    pub width: Option<u32>,
    /// The hidden layers
    #[arg(long, value_name = "N")]
    pub layers: Option<u32>,
    /// For patterns and nnue, the moves that each search looks ahead
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// For alphazero, the simulations for each move
    #[arg(long, value_name = "N")]
    pub sims: Option<u32>,
    /// The exploration constant of the network's searches, in payoffs
    #[arg(long, value_name = "X")]
    pub c: Option<f64>,
    /// From 0, to learn values from the next estimate, to 1, from the final result alone
    #[arg(long, value_name = "X")]
    pub lambda: Option<f64>,
    /// The share of moves that are drawn by chance: by the search's policy for alphazero, and otherwise any move
    #[arg(long, value_name = "X")]
    pub explore: Option<f64>,
    /// The most random moves that begin a game
    #[arg(long, value_name = "N")]
    pub random_plies: Option<u32>,
    /// For patterns and nnue, the moves from the end at which the solver takes over
    #[arg(long, value_name = "N")]
    pub exact: Option<u32>,
    /// For td, learn from the average over the next roll instead of the roll that came
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub average_rolls: Option<bool>,
    /// The games that are played before the weights are renewed
    #[arg(long, value_name = "N")]
    pub round: Option<u32>,
    /// The examples that the replay buffer keeps
    #[arg(long, value_name = "N")]
    pub buffer: Option<u32>,
    /// How often each example is learned from, on average
    #[arg(long, value_name = "X")]
    pub reuse: Option<f64>,
    /// The examples in each step
    #[arg(long, value_name = "N")]
    pub batch: Option<u32>,
    /// The learning rate at first
    #[arg(long, value_name = "X")]
    pub rate: Option<f64>,
    /// A player to rate each checkpoint against; it may be repeated
    #[arg(long = "opponent", value_name = "PLAYER")]
    pub opponents: Option<Vec<String>>,
    /// The games of each such rating
    #[arg(long, value_name = "N")]
    pub trials: Option<u32>,
}
