//! What a run asks of a method.

use std::ops::Range;
use std::path::{Path, PathBuf};

use plyforge_core::{Error, InputError, Result};
use plyforge_search::{AnyPlayer, Watch};

use crate::Settings;

/// Makes a player for a thread.
pub type MakePlayer<'a> = dyn Fn() -> Result<AnyPlayer> + Sync + 'a;

/// Has a cluster play games with these weights, in batches of this size. Gives their examples in the games' order.
pub type PlayRemotely<'a> = dyn FnMut(Vec<u8>, Range<u64>, u64) -> Result<Vec<Vec<u8>>, Error> + Send + 'a;

/// What the games of a round have in common.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    /// The run's settings.
    pub settings: &'a Settings,
    /// Makes the [other player](Settings::other_player), unless the learner plays alone.
    pub other_player: Option<&'a MakePlayer<'a>>,
    /// Stops the searches of other players.
    pub watch: &'a Watch,
    /// Once this is true, games and steps are given up.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
}

/// Where a round's games come from.
pub enum GameSource<'a> {
    /// It plays those with these numbers, which seed them.
    Games(Range<u64>),
    /// A cluster plays them.
    Cluster(Range<u64>, &'a mut PlayRemotely<'a>),
    /// This file holds them.
    Shard(&'a Path),
}

/// What a round did.
pub struct RoundResult {
    /// The games that it got.
    pub games: u64,
    /// Their examples, which the next round learns from.
    pub examples: u64,
    /// The optimiser's steps.
    pub steps: u64,
}

/// What a method has learned so far. A training run's log explains the losses.
#[allow(missing_docs)]
pub struct Snapshot {
    pub value_loss: Option<f64>,
    pub policy_loss: Option<f64>,
    pub held_out_loss: Option<f64>,
    /// The weights, as a file.
    pub file: Vec<u8>,
    /// Makes the player that is rated.
    pub player: Box<MakePlayer<'static>>,
}

/// A method at work on a game.
pub trait Learning: Send {
    /// Refuses a device or shards that it cannot use.
    fn check(&self, on_gpu: bool, shards: &[PathBuf]) -> Result<(), Error>;

    /// Gets ready to go on after so many games and examples.
    fn start(&mut self, settings: &Settings, games: u64, examples: u64, on_gpu: bool) -> Result<(), Error>;

    /// Learns from the last round's games at this rate, while it gets the next with what it knew before.
    fn round(&mut self, round: &Round, source: GameSource, rate: f64) -> Result<RoundResult, Error>;

    /// What it has learned after so many games. The last snapshot of a run is measured with more care.
    fn snapshot(&mut self, round: &Round, games: u64, is_last: bool) -> Result<Snapshot, Error>;

    /// Takes on the weights that a round's games are played with.
    fn adopt(&mut self, weights: &[u8]) -> Result<()>;

    /// Plays these games without learning from them. The bytes are a shard's file.
    fn play_to_bytes(&self, round: &Round, games: Range<u64>) -> Result<(RoundResult, Vec<u8>)>;
}

/// What a checkpoint's file says of how it was made.
pub fn provenance(settings: &Settings, games: u64) -> [(String, String); 3] {
    [
        ("method", settings.method.name().to_owned()),
        ("seed", settings.seed.clone()),
        ("games", games.to_string()),
    ]
    .map(|(name, value)| (name.to_owned(), value))
}

/// The error for a run whose numbers have grown without bound.
pub fn overflow() -> Error {
    Error::Failed("the loss has overflowed; go on with a lower --rate".to_owned())
}

/// Why a game of training was not played to its end.
pub(crate) enum Unfinished {
    /// The game is given up: the run is over, or a side has resigned.
    Abandoned,
    Failed(InputError),
}

impl From<InputError> for Unfinished {
    fn from(error: InputError) -> Unfinished {
        Unfinished::Failed(error)
    }
}

impl Unfinished {
    /// How a game ended, unless it was given up.
    pub(crate) fn unless_abandoned<T>(ending: Result<T, Unfinished>) -> Result<Option<T>> {
        match ending {
            Ok(ending) => Ok(Some(ending)),
            Err(Unfinished::Abandoned) => Ok(None),
            Err(Unfinished::Failed(error)) => Err(error),
        }
    }
}
