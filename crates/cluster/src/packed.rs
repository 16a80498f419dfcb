//! Positions and players on their way to another process.

use plyforge_core::{InputError, Result, input_error, quoted};
use plyforge_registry::{AnyGame, Callbacks, PlayerSpec};
use plyforge_search::{AnyPosition, Watch};
use serde::{Deserialize, Serialize};

/// What a worker has besides its task.
pub struct WorkerContext<'a> {
    /// The functions that came with it.
    pub callbacks: &'a Callbacks,
    /// Stops it.
    pub watch: &'a Watch,
}

/// A position with its past, as text that another process can read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedPosition {
    /// The state that it began in.
    pub first: String,
    /// The moves since.
    pub moves: Vec<String>,
}

impl PackedPosition {
    /// Packs a position.
    pub fn of(position: &AnyPosition) -> PackedPosition {
        PackedPosition { first: position.first().text(), moves: position.move_names() }
    }

    /// The position again.
    pub fn unpack(&self, game: &AnyGame) -> Result<AnyPosition> {
        let mut position = game.position(&self.first)?;
        self.moves.iter().try_for_each(|name| position.play_on(name).map(drop))?;
        Ok(position)
    }
}

/// A player as a workload names it.
#[derive(Serialize, Deserialize)]
pub struct PackedPlayer {
    spec: String,
    hash: String,
}

impl PackedPlayer {
    /// Packs a player.
    pub fn of(spec: &PlayerSpec) -> Result<PackedPlayer> {
        Ok(PackedPlayer { spec: spec.given().to_owned(), hash: spec.hash_of_files()? })
    }

    /// The player again, if this machine has the same files for it.
    pub fn unpack(&self, worker: &WorkerContext) -> Result<PlayerSpec> {
        let on_node = |error: InputError| error.at("on a node of the cluster");
        let spec = worker.callbacks.player(&self.spec).map_err(on_node)?;
        if spec.hash_of_files().map_err(on_node)? != self.hash {
            return Err(on_node(input_error!("the files of {} differ", quoted(spec.name()))));
        }
        Ok(spec)
    }
}
