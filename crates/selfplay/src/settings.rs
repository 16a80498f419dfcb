//! A run's settings.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use plyforge_core::{InputError, Result, bail, input_error, parse_duration};
use serde::{Deserialize, Serialize};

/// Sets the optimiser's random numbers apart from the games'.
const LEARNING: u64 = 0x6c65_6172_6e65_7200;

/// A way to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// A policy and a value, taught by a search that they guide.
    AlphaZero,
    /// A value for the state after each move, taught by the later values of the same game.
    Td,
    /// Tables of patterns, taught by the searches and the endings of games that they play.
    Patterns,
    /// A small network that follows the moves, taught in the same way.
    Nnue,
}

impl Method {
    /// Its name.
    pub fn name(self) -> &'static str {
        ["alphazero", "td", "patterns", "nnue"][self as usize]
    }

    /// Whether it makes an evaluation for the tuned search, and not a network for `net`.
    pub fn makes_evaluation(self) -> bool {
        matches!(self, Method::Patterns | Method::Nnue)
    }
}

/// The settings, which `plyforge train --help` explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Settings {
    pub format: u32,
    pub game: String,
    pub method: Method,
    /// As text, since TOML has no numbers so large.
    pub seed: String,
    pub time: Option<String>,
    pub games: Option<u64>,
    pub against: Option<String>,
    pub teacher: Option<String>,
    pub width: usize,
    pub layers: usize,
    pub depth: u32,
    pub sims: u32,
    pub c: f64,
    pub lambda: f64,
    pub explore: f64,
    pub random_plies: usize,
    pub exact: u32,
    pub average_rolls: bool,
    pub round: u64,
    pub buffer: usize,
    pub reuse: f64,
    pub batch: usize,
    pub rate: f64,
    pub opponents: Vec<String>,
    pub trials: u64,
}

fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    let refusal = || input_error!("{name} must be from {} to {}, not {value}", range.start(), range.end());
    if range.contains(&value) { Ok(()) } else { Err(refusal()) }
}

impl Settings {
    /// Refuses a value that is out of range.
    pub fn check(&self) -> Result<()> {
        if self.time.is_some() && self.duration().is_none_or(|time| time.is_zero()) {
            bail!("time must have its unit, such as 90s or 10m, and be more than nothing");
        }
        if self.time.is_none() && self.games.is_none() {
            bail!("a run needs a budget: give --time or --games");
        }
        if self.method.makes_evaluation() && self.against.is_some() {
            bail!("--against is for the methods alphazero and td");
        }
        if self.method == Method::AlphaZero && self.teacher.is_some() {
            bail!("--teacher is for the methods patterns, nnue and td");
        }
        if self.against.is_some() && self.teacher.is_some() {
            bail!("give --against or --teacher, not both");
        }
        self.seed.parse::<u64>().map_err(|_| InputError::new("seed must be a whole number"))?;
        within("games", self.games.unwrap_or(1), 1..=1 << 40)?;
        within("width", self.width, 1..=2048)?;
        within("layers", self.layers, 1..=16)?;
        within("depth", self.depth, 1..=16)?;
        within("sims", self.sims, 1..=100_000)?;
        within("c", self.c, 0.001..=1000.0)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("explore", self.explore, 0.0..=1.0)?;
        within("random-plies", self.random_plies, 0..=1000)?;
        within("exact", self.exact, 0..=30)?;
        within("round", self.round, 1..=10_000)?;
        within("buffer", self.buffer, 1..=100_000_000)?;
        within("reuse", self.reuse, 0.01..=100.0)?;
        within("batch", self.batch, 1..=8192)?;
        within("rate", self.rate, 1e-7..=0.1)?;
        within("trials", self.trials, 0..=1_000_000)
    }

    /// The spec of the player that takes part in its games besides the learner: its opponent or its teacher.
    pub fn other_player(&self) -> Option<&String> {
        self.against.as_ref().or(self.teacher.as_ref())
    }

    /// The seed of the games.
    pub fn seed(&self) -> u64 {
        self.seed.parse().unwrap_or(0)
    }

    /// The seed of the optimiser.
    pub fn learning_seed(&self) -> u64 {
        self.seed() ^ LEARNING
    }

    /// The lambda of the game with this number. A new player's estimates say nothing, and results would
    /// be slow to seep back through them, so without a teacher the first games begin near 1.
    pub(crate) fn lambda_of(&self, game: u64) -> f32 {
        let at_first = if self.teacher.is_some() { 0.0 } else { 0.98 - game as f64 / 10_000.0 };
        self.lambda.max(at_first) as f32
    }

    fn duration(&self) -> Option<Duration> {
        parse_duration(self.time.as_deref()?)
    }

    /// The share of the budget that these games and seconds have used.
    pub fn progress(&self, games: u64, seconds: f64) -> f64 {
        let by_time = self.duration().map_or(0.0, |time| seconds / time.as_secs_f64());
        self.games.map_or(0.0, |budget| games as f64 / budget as f64).max(by_time)
    }
}
