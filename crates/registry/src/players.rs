//! Building a game's players from their specs.

use std::path::Path;
use std::sync::Arc;

use plyforge_core::{InputError, Result, Spec, bail, cores, input_error, quoted};
use plyforge_plugin::{CALLBACK, Callback, Chooser, missing_callback};
use plyforge_search::{
    Analysis, AnyPlayer, AnyPosition, ErasedPlayer, Request, STRONGEST_LEVEL, seat_to_choose,
};

use crate::book::{BookFirst, Reader};
use crate::player_spec::{is_exact_book, is_no_book};
use crate::{AnyGame, PlayerSpec, games};

impl AnyGame {
    /// The player that a spec such as `mcts:sims=1000` names.
    ///
    /// ```
    /// # use plyforge_registry::AnyGame;
    /// # use plyforge_search::Request;
    /// let game = AnyGame::new("connect4")?;
    /// let analysis = game.player("alphabeta:depth=4")?.choose(&game.position("112233")?, &Request::default())?;
    /// assert_eq!(analysis.best, "4");
    /// # Ok::<(), plyforge_core::InputError>(())
    /// ```
    pub fn player(&self, spec: &str) -> Result<AnyPlayer> {
        self.build(&PlayerSpec::parse(spec)?, cores())
    }

    /// The same, from a spec that has been read. Unless told otherwise, `best` at full strength against the clock
    /// takes `cores` threads, and every other player one.
    #[doc(hidden)]
    pub fn build(&self, given: &PlayerSpec, cores: usize) -> Result<AnyPlayer> {
        let (name, callback, spec) = (given.name(), given.callback.as_ref(), &mut given.spec.clone());
        #[cfg(not(target_family = "wasm"))]
        if let Some(bot) = given.bot() {
            bot.protocol.check_game(self.spec())?;
            return Ok(AnyPlayer::new(name, plyforge_protocols::Bot::new(bot.clone())));
        }
        let book = match spec.text("book") {
            Some(name) if is_no_book(&name) => None,
            Some(name) if is_exact_book(&name) => Reader::open_complete(self),
            Some(path) => Some(Reader::open(self, Some(Path::new(&path)))?),
            None if self.plugin.book.is_some() && has_own_book(spec) => Some(Reader::open(self, None)?),
            None => None,
        };
        let mut player = match spec.name() {
            "human" => {
                bail!("human is not a program: it can only take a seat in the play command");
            }
            CALLBACK => {
                let callback = callback.ok_or_else(missing_callback)?.clone();
                let player = CallbackPlayer { name: quoted(name), chooser: callback.begin(0), callback };
                AnyPlayer::new(name, player)
            }
            _ => self.plugin.rules.player(name, spec, callback, cores)?.ok_or_else(|| misfit(spec.name()))?,
        };
        spec.finish()?;
        if let Some(callback) = callback {
            player = AnyPlayer::new(name, WithCallback(player, callback.clone()));
        }
        Ok(match book {
            Some(book) => AnyPlayer::new(name, BookFirst::new(book, player)),
            None => player,
        })
    }
}

/// Only `best` at full strength, with its own evaluation, opens by the book that comes with the game.
fn has_own_book(spec: &Spec) -> bool {
    let mut spec = spec.clone();
    let is_weakened = matches!(spec.number("level", 1..=STRONGEST_LEVEL as u64 - 1), Ok(Some(_)));
    spec.name() == "best" && !is_weakened && ["eval", "model"].into_iter().all(|key| spec.text(key).is_none())
}

/// The error for a kind of player that only another game has.
fn misfit(kind: &str) -> InputError {
    let owner = games().into_iter().find(|about| about.players.iter().any(|known| known.0 == kind));
    input_error!("{kind} plays only {}; best suits every game", owner.map_or("", |about| about.name))
}

/// A callback as a player.
struct CallbackPlayer {
    name: String,
    callback: Arc<dyn Callback>,
    chooser: Chooser,
}

impl ErasedPlayer for CallbackPlayer {
    fn choose(&mut self, position: &AnyPosition, _: &Request) -> Result<Analysis<String>> {
        seat_to_choose(position.turn())?;
        let legal = position.legal_name(&(self.chooser)(position.clone())?);
        legal
            .map(Analysis::of_name)
            .map_err(|error| error.at(format!("{} in {}", self.name, quoted(&position.text()))))
    }

    fn new_game(&mut self, seed: u64) {
        self.chooser = self.callback.begin(seed);
    }
}

/// A player that calls a callback, and so gives no move if the callback has failed.
struct WithCallback(AnyPlayer, Arc<dyn Callback>);

impl ErasedPlayer for WithCallback {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>> {
        let mut chosen = None;
        self.1.run_search(&mut || chosen = Some(self.0.choose(position, request)))?;
        chosen.unwrap_or_else(|| Err(missing_callback()))
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }
}
