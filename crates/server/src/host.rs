//! What the server gives the routes that it shares with the static site: its players and its files.

use std::path::Path;
use std::sync::Arc;

use plyforge_api::json::merged;
use plyforge_api::study::ReadAnswer;
use plyforge_core::{Error, InputError, Result, ensure, quoted};
use plyforge_files::quoted_path;
use plyforge_registry::book::Reader;
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_routes::{Host, Records};
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Request};
use serde_json::{Value, json};

use crate::audience::Audience;
use crate::limits;
use crate::state::Server;
use crate::temporary::TemporaryFolder;

impl Host for Server {
    fn catalogue(&self) -> Value {
        let given = json!({ "players": self.players.names(), "game_files": self.games.json(), "limits": limits::json() });
        merged([given, self.registry.json(self.audience)])
    }

    fn named_player(&self, name: &str) -> Option<PlayerSpec> {
        self.players.find(name).cloned()
    }

    fn build(&self, game: &AnyGame, spec: &PlayerSpec) -> Result<AnyPlayer> {
        self.players.build(game, spec)
    }

    fn choose(
        &self,
        at: (&AnyGame, &AnyPosition),
        spec: &PlayerSpec,
        seed: u64,
        request: &Request,
    ) -> Result<Analysis<String>> {
        self.players.choose(at, spec, seed, request)
    }

    fn book(&self, game: &AnyGame) -> Option<Arc<Reader>> {
        self.registry.book(game)
    }

    fn records(&self, game: &AnyGame) -> Result<Records> {
        let unreadable = |error| {
            self.audience.summary(error, &format!("the files of {} cannot be read", quoted(game.spec())))
        };
        Ok(Box::new(self.games.records(game).map_err(unreadable)?))
    }

    fn read_results(
        &self,
        file: &[u8],
        read: &dyn Fn(&Path) -> Result<ReadAnswer>,
    ) -> Result<ReadAnswer, Error> {
        ensure!(
            self.audience == Audience::Owner,
            "a server that other machines can reach opens no results file"
        );
        let folder = TemporaryFolder::new()?;
        let path = folder.path().join("games");
        std::fs::write(&path, file)?;
        Ok(read(&path)
            .map_err(|error| InputError::new(error.to_string().replace(&quoted_path(&path), "the file")))?)
    }
}
