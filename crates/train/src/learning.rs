//! What a run asks of a method.

use std::ops::Range;
use std::path::Path;

use plyforge_core::InputError;
use plyforge_engine::Callbacks;
use plyforge_search::Watch;

use crate::remote::RemoteSelfPlay;
use crate::{Entry, Error, Settings};

/// What the games of a round have in common.
#[derive(Clone, Copy)]
pub(crate) struct RoundSettings<'a> {
    pub settings: &'a Settings,
    /// The functions among the other players.
    pub callbacks: &'a Callbacks,
    /// Stops the searches of other players.
    pub watch: &'a Watch,
    /// Once this is true, games and steps are given up.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
}

/// Where a round's games come from.
pub(crate) enum GameSource<'a> {
    /// It plays those with these numbers, which seed them.
    Games(Range<u64>),
    /// A cluster plays them.
    Cluster(Range<u64>, &'a mut RemoteSelfPlay),
    Shard(&'a Path),
}

/// What a round did.
pub(crate) struct RoundResult {
    /// The games that it got, and their examples. The next round learns from them.
    pub games: u64,
    pub examples: u64,
    /// The optimiser's steps.
    pub steps: u64,
}

/// A method at work on a game.
pub(crate) trait Learning: Send {
    /// Refuses a device or shards that it cannot use.
    fn check(&self, on_gpu: bool, shards: &[std::path::PathBuf]) -> Result<(), Error>;

    /// Gets ready to go on from the checkpoint `first`.
    fn start(&mut self, settings: &Settings, first: &Entry, on_gpu: bool) -> Result<(), Error>;

    /// Learns from the last round's games at this rate, while it gets the next with what it knew before.
    fn round(
        &mut self,
        round_settings: &RoundSettings,
        supply: GameSource,
        rate: f64,
    ) -> Result<RoundResult, Error>;

    /// Fills in the entry's losses and trials, and gives its file.
    fn checkpoint(
        &mut self,
        round_settings: &RoundSettings,
        entry: &mut Entry,
        is_last: bool,
    ) -> Result<Vec<u8>, Error>;

    /// Takes on the weights that a round's games are played with.
    fn adopt(&mut self, weights: &[u8]) -> Result<(), InputError>;

    /// Plays these games for a run on another machine.
    fn play_for_another(
        &self,
        round_settings: &RoundSettings,
        games: Range<u64>,
    ) -> Result<Vec<u8>, InputError>;

    /// Plays these games, and gives them as a shard's file.
    fn shard(
        &mut self,
        round_settings: &RoundSettings,
        games: Range<u64>,
    ) -> Result<(RoundResult, Vec<u8>), Error>;
}

/// What a checkpoint's file says of how it was made.
pub(crate) fn provenance(settings: &Settings, games: u64) -> [(String, String); 3] {
    [
        ("method", settings.method.name().to_owned()),
        ("seed", settings.seed.clone()),
        ("games", games.to_string()),
    ]
    .map(|(name, value)| (name.to_owned(), value))
}

/// The error for a run whose numbers have grown without bound.
pub(crate) fn overflow() -> Error {
    Error::Failed("the loss has overflowed; go on with a lower --rate".to_owned())
}

/// Why a game of training was not played to its end.
pub(crate) enum Unfinished {
    /// The run is over, so the game is given up.
    Abandoned,
    Failed(InputError),
}

impl From<InputError> for Unfinished {
    fn from(error: InputError) -> Unfinished {
        Unfinished::Failed(error)
    }
}
