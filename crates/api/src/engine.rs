//! One of our players as an engine for another program.

use plyforge_core::{Result, Spec, input_error};
use plyforge_protocols::Host;
use plyforge_registry::AnyGame;
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Request};

/// A game and a player, which a protocol's server may change to another game.
pub struct Engine {
    game: AnyGame,
    spec: String,
    player: AnyPlayer,
    seed: u64,
}

impl Engine {
    /// The player that `spec` names. `seed` serves the games for which the other program gives none.
    pub fn new(game: AnyGame, spec: &str, seed: u64) -> Result<Engine> {
        let mut player = game.player(spec)?;
        player.new_game(seed);
        Ok(Engine { game, spec: spec.to_owned(), player, seed })
    }
}

impl Host for Engine {
    fn name(&self) -> String {
        "plyforge".to_owned()
    }

    fn switch(&mut self, spec: &str) -> Result<()> {
        let game = AnyGame::new(spec)?;
        if game != self.game {
            *self = Engine::new(game, &self.spec, self.seed)?;
        }
        Ok(())
    }

    fn option(&self, key: &'static str) -> Option<String> {
        Spec::parse(&self.spec).ok()?.text(key)
    }

    fn set_option(&mut self, key: &'static str, value: &str) -> Result<()> {
        let mut spec = Spec::parse(&self.spec)?;
        spec.text(key);
        let number = value.parse::<u32>().map_err(|_| input_error!("{key} must be a whole number"))?;
        spec.add_options(&format!("{key}={number}"))?;
        *self = Engine::new(self.game.clone(), &spec.to_string(), self.seed)?;
        Ok(())
    }

    fn start(&self) -> AnyPosition {
        self.game.start()
    }

    fn position(&self, text: &str) -> Result<AnyPosition> {
        self.game.position(text)
    }

    fn position_warning(&self, text: &str) -> Option<String> {
        self.game.plugin.records.position_warning(text)
    }

    fn new_game(&mut self, seed: Option<u64>) {
        self.seed = seed.unwrap_or(self.seed.wrapping_add(1));
        self.player.new_game(self.seed);
    }

    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>> {
        self.player.choose(position, request)
    }
}
