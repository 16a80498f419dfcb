//! What the routes need from whoever runs them.

use std::path::Path;
use std::sync::Arc;

use plyforge_api::Context;
use plyforge_api::players::try_out;
use plyforge_api::study::ReadAnswer;
use plyforge_core::{Error, InputError, Result, Spec, ensure};
use plyforge_records::Record;
use plyforge_registry::book::Reader;
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Request};
use serde_json::{Value, json};

use crate::limits::{self, HASH, MOVE_TIME, SPEC_BYTES, at_most};

/// Games as they are read.
pub type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// The players and files that requests may use. The provided methods are those of a host that has none.
pub trait Host: Sync {
    /// Its own fields of the catalogue.
    fn catalogue(&self) -> Value {
        json!({ "players": [], "game_files": [], "limits": limits::json(), "results": [], "runs": [] })
    }

    /// Its player of this name.
    fn named_player(&self, _name: &str) -> Option<PlayerSpec> {
        None
    }

    /// A new player.
    fn build(&self, game: &AnyGame, spec: &PlayerSpec) -> Result<AnyPlayer> {
        game.build(spec, 1)
    }

    /// A player's move in the game of that seed.
    fn choose(
        &self,
        (game, position): (&AnyGame, &AnyPosition),
        spec: &PlayerSpec,
        seed: u64,
        request: &Request,
    ) -> Result<Analysis<String>> {
        seeded(self.build(game, spec)?, seed, position).choose(position, request)
    }

    /// The game's book, if it has one.
    fn book(&self, game: &AnyGame) -> Option<Arc<Reader>> {
        Reader::open(game, None).ok().map(Arc::new)
    }

    /// The games of its own files under these rules.
    fn records(&self, _game: &AnyGame) -> Result<Records> {
        Ok(Box::new(std::iter::empty()))
    }

    /// Reads a results file that was posted, which can only be opened by a path.
    fn read_results(
        &self,
        _file: &[u8],
        _read: &dyn Fn(&Path) -> Result<ReadAnswer>,
    ) -> Result<ReadAnswer, Error> {
        Err(InputError::new("it is a results file, which needs plyforge serve").into())
    }

    /// The player of that name, or else the one of that spec if a request may have it.
    fn admit(&self, text: &str) -> Result<PlayerSpec> {
        if let Some(named) = self.named_player(text) {
            return Ok(named);
        }
        at_most(text.len(), SPEC_BYTES, "bytes in a spec")?;
        let advice = "give that player to plyforge serve, and use its name";
        // Even reading a bot's spec looks at files.
        let mut options = Spec::parse(text)?;
        ensure!(options.name() != "bot", "a request cannot start a program; {advice}");
        let spec = PlayerSpec::parse(text)?;
        ensure!(spec.files()?.is_empty(), "a request cannot name a file; {advice}");
        let (threads, hash) = spec.demands()?;
        at_most(threads.unwrap_or(1), 1, "thread for a player")?;
        at_most(hash.unwrap_or(0), HASH, "MB for a player")?;
        let time = options.duration("time")?.unwrap_or_default();
        limits::seconds(time.as_secs_f64(), MOVE_TIME, "for a move")?;
        Ok(spec)
    }

    /// Says why the player of this name or spec cannot play a game, if it cannot.
    fn check(&self, game: &AnyGame, text: &str, context: &Context) -> Result<()> {
        let spec = self.admit(text)?;
        try_out(game, &spec, self.build(game, &spec)?, context)
    }
}

/// A player that is made anew for each move, seeded by its game's seed and the ply.
pub fn seeded(mut player: AnyPlayer, seed: u64, position: &AnyPosition) -> AnyPlayer {
    player.new_game(seed.wrapping_add((position.plies() as u64) << 32));
    player
}
