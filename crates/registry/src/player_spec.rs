//! Players by name.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use plyforge_core::{InputError, Result, Spec, bail, input_error, quoted};
use plyforge_files::quoted_path;
use plyforge_plugin::options::{evaluation_name, hash, threads};
use plyforge_plugin::{CALLBACK, Callback};
#[cfg(not(target_family = "wasm"))]
use plyforge_protocols::BotSpec;
use sha2::{Digest, Sha256};

use crate::games;
#[cfg(target_family = "wasm")]
use crate::no_bots::BotSpec;

/// Each player's name, and what it is.
pub const PLAYERS: &[(&str, &str)] = &[
    ("human", "you, in play"),
    ("random", "any legal move"),
    ("greedy", "looks one move ahead"),
    ("minimax", "the textbook search, which visits every node"),
    (
        "alphabeta",
        "the tuned search; plain=yes is the textbook one; order=no, quiesce=no, reduce=no and hash=0 switch its parts off",
    ),
    (
        "expectimax",
        "for chance and more seats; prune=star2, star1 or none; slip=P: an opponent moves at random that often",
    ),
    ("mcts", "Monte Carlo tree search; c=1 is the exploration constant; solver=no turns proofs off"),
    ("net", "a trained network: the game's own, or model=FILE; with sims or time it searches"),
    ("best", "the strongest for the game; level=1 to 10"),
    (
        "bot",
        "an outside program: protocol=plyforge, shape, toronto, gtp, nboard, hub, uci or gnubg; dir=; cmd= comes last",
    ),
];

/// The options that several players share.
pub const PLAYER_OPTIONS: &[(&str, &str)] = &[
    ("depth", "moves to look ahead"),
    ("time", "for a move, such as 100ms or 2s; 1s if there is no other limit"),
    ("nodes", "nodes to visit for a move"),
    ("sims", "simulations for a move"),
    ("eval", "an evaluation; its weights follow as options, or come from file=FILE"),
    ("threads", "threads to search with"),
    ("hash", "megabytes for tables and trees"),
    ("book", "an opening book's file, no, or exact for the game's own if that has exact scores"),
    ("name", "what reports call the player"),
];

/// A player's spec, from which any number of players can be built.
#[derive(Clone, Debug)]
pub struct PlayerSpec {
    name: String,
    given: String,
    text: String,
    pub(crate) spec: Spec,
    bot: Option<BotSpec>,
    pub(crate) callback: Option<Arc<dyn Callback>>,
}

impl PlayerSpec {
    /// Reads a spec. Its options are checked when a player is built for a game.
    pub fn parse(text: &str) -> Result<PlayerSpec> {
        let mut spec = Spec::parse(text)?;
        let (name, mut identity) = (spec.text("name").filter(|name| !name.is_empty()), spec.clone());
        identity.text("dir");
        let bot = (spec.name() == "bot").then(|| BotSpec::read(&mut spec)).transpose()?;
        let name =
            name.or_else(|| bot.as_ref().map(BotSpec::label)).unwrap_or_else(|| text.trim().to_owned());
        match spec.name() {
            "human" | CALLBACK => spec.finish()?,
            kind if kinds().any(|known| known == kind) => {}
            kind if kind.contains('=') => {
                bail!("{} needs a player's name, as in best:level=4", quoted(text));
            }
            kind if kind.contains(['.', '/']) => {
                bail!("{} is no player; a program is bot:cmd=FILE", quoted(text));
            }
            kind => return Err(InputError::unknown("player", kind, kinds())),
        }
        Ok(PlayerSpec { name, given: text.to_owned(), text: identity.to_string(), spec, bot, callback: None })
    }

    /// The spec as it was written.
    pub fn given(&self) -> &str {
        &self.given
    }

    /// The spec in one spelling, without its name and its folder, which do not change how it plays.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How to run it, if it is an outside program.
    pub fn bot(&self) -> Option<&BotSpec> {
        self.bot.as_ref()
    }

    /// The files that it is made of: a bot's own, or a player's weights and book.
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        if let Some(bot) = &self.bot {
            return Ok(bot.files());
        }
        let spec = &mut self.spec.clone();
        evaluation_name(spec)?;
        let book = spec.text("book").filter(|name| !is_no_book(name) && !is_exact_book(name));
        Ok([spec.text("file"), spec.text("model"), book].into_iter().flatten().map(PathBuf::from).collect())
    }

    /// A SHA-256 hash of those files, and of its callback. What a results file of format 1 has no hash of comes after
    /// a `+`: a function's imports, or the files that a bot does not name directly.
    pub fn hash_of_files(&self) -> Result<String> {
        let files = self.files()?;
        if let Some(bot) = &self.bot {
            let direct = bot.direct_files();
            let others = Vec::from_iter(files.into_iter().filter(|path| !direct.contains(path)));
            let [direct, others] = [hash_files(&direct)?, hash_files(&others)?].map(Digest::finalize);
            return Ok(format!("{direct:x}+{others:x}"));
        }
        let fingerprint = self.callback.as_ref().map_or("", |callback| callback.fingerprint());
        let (own, imports) = fingerprint.split_at(fingerprint.find('+').unwrap_or(fingerprint.len()));
        Ok(format!("{:x}{imports}", hash_files(&files)?.chain_update(own).finalize()))
    }

    /// Its `name`, or else a bot's file or the whole spec.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same player under another name.
    pub fn renamed(self, name: String) -> PlayerSpec {
        PlayerSpec { name, ..self }
    }

    /// Whether a person makes the moves.
    pub fn is_human(&self) -> bool {
        self.spec.name() == "human"
    }

    /// The threads and the megabytes that it asks for, where it says.
    pub fn demands(&self) -> Result<(Option<usize>, Option<usize>)> {
        let mut spec = self.spec.clone();
        Ok((threads(&mut spec)?, hash(&mut spec, 0)?))
    }
}

pub(crate) fn is_no_book(name: &str) -> bool {
    name.eq_ignore_ascii_case("no")
}

/// Whether a `book` option asks for the game's own book only if that gives the exact score of every move.
pub(crate) fn is_exact_book(name: &str) -> bool {
    name.eq_ignore_ascii_case("exact")
}

/// The players of every game.
fn kinds() -> impl Iterator<Item = &'static str> {
    PLAYERS.iter().chain(games().into_iter().flat_map(|about| about.players)).map(|known| known.0)
}

fn hash_files(paths: &[PathBuf]) -> Result<Sha256> {
    let mut hash = Sha256::new();
    for path in paths {
        let copied = std::fs::File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hash));
        let unreadable = |error| input_error!("cannot read {}: {error}", quoted_path(path));
        hash.update(copied.map_err(unreadable)?.to_le_bytes());
    }
    Ok(hash)
}

/// The callbacks, each under the very text of the spec that stands for it.
#[derive(Clone, Debug, Default)]
pub struct Callbacks(pub BTreeMap<String, Arc<dyn Callback>>);

impl Callbacks {
    /// Reads a spec, and gives it its callback if it has one.
    pub fn player(&self, text: &str) -> Result<PlayerSpec> {
        let mut spec = PlayerSpec::parse(text)?;
        spec.callback = self.0.get(text).cloned();
        Ok(spec)
    }
}
