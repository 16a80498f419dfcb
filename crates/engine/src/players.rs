//! Players by name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plyforge_core::{InputError, Spec, quoted};
use plyforge_protocols::{Bot, BotSpec};
use plyforge_records::book::Book;
use plyforge_search::net::{Model, Net, USUAL_TREE};
use plyforge_search::{
    Algorithm, Best, Expectimax, ExpectimaxSettings, Greedy, Knowledge, Limits, MAX_DEPTH, Mcts,
    MctsSettings, Parts, Playable, Player, Pruning, Random, STRONGEST_LEVEL, SharedEvaluation, Textbook,
    Tuned, TunedSettings, memory, patterns,
};
use sha2::{Digest, Sha256};

use crate::book::Booked;
use crate::callbacks::{self, CALLBACK, CallbackPlayer, WithCallback};
use crate::catalogue::GAMES;
use crate::{Callback, MAX_THREADS};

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
        "an outside program: protocol=plyforge, shape, toronto, gtp, nboard, hub or uci; dir=; cmd= comes last",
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
    ("book", "an opening book's file, or no"),
    ("name", "what reports call the player"),
];

/// The largest count that a spec's numbers hold exactly.
const MOST_NODES: u64 = 1 << 53;

/// The callback that came with a spec.
type GivenCallback<'a> = Option<&'a Arc<dyn Callback>>;

/// A player's spec, from which any number of players can be built.
#[derive(Clone, Debug)]
pub struct PlayerSpec {
    name: String,
    given: String,
    text: String,
    spec: Spec,
    bot: Option<BotSpec>,
    pub(crate) callback: Option<Arc<dyn Callback>>,
}

impl PlayerSpec {
    /// Reads a spec. Its options are checked when a player is built for a game.
    pub fn parse(text: &str) -> Result<PlayerSpec, InputError> {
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
                return Err(InputError::new(format!(
                    "{} needs a player's name, as in best:level=4",
                    quoted(text)
                )));
            }
            kind if kind.contains(['.', '/']) => {
                return Err(InputError::new(format!(
                    "{} is no player; a program is bot:cmd=FILE",
                    quoted(text)
                )));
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
    pub fn files(&self) -> Result<Vec<PathBuf>, InputError> {
        if let Some(bot) = &self.bot {
            return Ok(bot.files());
        }
        let spec = &mut self.spec.clone();
        evaluation_name(spec)?;
        let book = spec.text("book").filter(|name| !is_no_book(name));
        Ok([spec.text("file"), spec.text("model"), book].into_iter().flatten().map(PathBuf::from).collect())
    }

    /// A SHA-256 hash of those files, and of its callback. What a results file of format 1 has no hash of comes after
    /// a `+`: a function's imports, or the files that a bot does not name directly.
    pub fn hash_of_files(&self) -> Result<String, InputError> {
        let files = self.files()?;
        if let Some(bot) = &self.bot {
            let direct = bot.direct_files();
            let others = Vec::from_iter(files.into_iter().filter(|path| !direct.contains(path)));
            return Ok(format!(
                "{:x}+{:x}",
                hash_files(&direct)?.finalize(),
                hash_files(&others)?.finalize()
            ));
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
    pub fn demands(&self) -> Result<(Option<usize>, Option<usize>), InputError> {
        let mut spec = self.spec.clone();
        Ok((threads(&mut spec)?, hash(&mut spec, 0)?))
    }

    /// Builds the player. Unless told otherwise, `best` at full strength against the clock takes
    /// `cores` threads, and every other player one.
    pub fn build<G: Playable>(&self, game: &G, cores: usize) -> Result<Box<dyn Player<G>>, InputError> {
        if let Some(bot) = &self.bot {
            return bot.protocol.check_game(&game.spec()).map(|()| Box::new(Bot::new(bot.clone())) as _);
        }
        let (spec, callback) = (&mut self.spec.clone(), self.callback.as_ref());
        let book = match spec.text("book") {
            Some(name) if is_no_book(&name) => None,
            Some(path) => Some(Book::open(game, Some(Path::new(&path)))?),
            None => (game.shipped_book().is_some() && has_own_book(spec))
                .then(|| Book::open(game, None))
                .transpose()?,
        };
        let player: Box<dyn Player<G>> = match self.spec.name() {
            "random" => Box::new(Random::default()),
            "greedy" => Box::new(Greedy::new(evaluation(game, spec, callback)?)),
            "minimax" => textbook(Algorithm::Minimax, game, spec, callback)?,
            "alphabeta" => alphabeta(game, spec, callback)?,
            "expectimax" => expectimax(game, spec, callback)?,
            "mcts" => mcts(spec)?,
            "net" => net(game, spec)?,
            "best" => best(game, spec, callback, if callback.is_some() { 1 } else { cores })?,
            CALLBACK => Box::new(CallbackPlayer::new(&self.name, callback)?),
            "human" => {
                return Err(InputError::new(
                    "human is not a program: it can only take a seat in the play command",
                ));
            }
            _ => own_player(game, spec)?,
        };
        spec.finish()?;
        let player = if let Some(callback) = callback {
            Box::new(WithCallback(player, callback.clone()))
        } else {
            player
        };
        Ok(if let Some(book) = book { Box::new(Booked::new(book, player)) } else { player })
    }
}

/// Only `best` at full strength, with its own evaluation, opens by the book that comes with the game.
fn has_own_book(spec: &Spec) -> bool {
    let mut spec = spec.clone();
    let is_weakened = matches!(spec.number("level", 1..=STRONGEST_LEVEL as u64 - 1), Ok(Some(_)));
    spec.name() == "best" && !is_weakened && ["eval", "model"].into_iter().all(|key| spec.text(key).is_none())
}

fn is_no_book(name: &str) -> bool {
    name.eq_ignore_ascii_case("no")
}

/// The players of every game.
fn kinds() -> impl Iterator<Item = &'static str> {
    PLAYERS.iter().chain(GAMES.iter().flat_map(|about| about.players)).map(|known| known.0)
}

fn own_player<G: Playable>(game: &G, spec: &mut Spec) -> Result<Box<dyn Player<G>>, InputError> {
    let owner = GAMES.iter().find(|about| about.players.iter().any(|known| known.0 == spec.name()));
    let refusal = InputError::new(format!(
        "{} plays only {}; best suits every game",
        spec.name(),
        owner.map_or("", |about| about.name)
    ));
    game.own_player(spec)?.ok_or(refusal)
}

fn expectimax<G: Playable>(
    game: &G,
    spec: &mut Spec,
    callback: GivenCallback,
) -> Result<Box<dyn Player<G>>, InputError> {
    let pruning = spec.take("prune", "star2, star1 or none", |name| {
        let names = [("star2", Pruning::Star2), ("star1", Pruning::Star1), ("none", Pruning::None)];
        names.into_iter().find(|known| known.0.eq_ignore_ascii_case(name)).map(|known| known.1)
    })?;
    let (limits, slip) = (limits(spec)?, spec.real("slip", 0.0..=1.0)?.unwrap_or(0.0));
    spec.take("threads", "1 for expectimax", |text| (text == "1").then_some(()))?;
    let settings = ExpectimaxSettings { limits, pruning: pruning.unwrap_or_default(), slip, varied: false };
    Ok(Box::new(Expectimax::new(evaluation(game, spec, callback)?, settings)))
}

fn textbook<G: Playable>(
    algorithm: Algorithm,
    game: &G,
    spec: &mut Spec,
    callback: GivenCallback,
) -> Result<Box<dyn Player<G>>, InputError> {
    let limits = limits(spec)?;
    spec.take("threads", "1 for a textbook search", |text| (text == "1").then_some(()))?;
    Ok(Box::new(Textbook::new(algorithm, evaluation(game, spec, callback)?, limits)))
}

fn alphabeta<G: Playable>(
    game: &G,
    spec: &mut Spec,
    callback: GivenCallback,
) -> Result<Box<dyn Player<G>>, InputError> {
    if spec.flag("plain")? == Some(true) {
        return textbook(Algorithm::AlphaBeta, game, spec, callback);
    }
    let settings = TunedSettings {
        limits: limits(spec)?,
        threads: threads(spec)?.unwrap_or(1),
        hash: hash(spec, 0)?,
        parts: Parts {
            ordering: spec.flag("order")?.unwrap_or(true),
            quiescence: spec.flag("quiesce")?.unwrap_or(true),
            reductions: spec.flag("reduce")?.unwrap_or(true),
        },
        varied: false,
    };
    Ok(Box::new(Tuned::new(evaluation(game, spec, callback)?, settings)?))
}

fn mcts<G: Playable>(spec: &mut Spec) -> Result<Box<dyn Player<G>>, InputError> {
    let defaults = MctsSettings::default();
    Ok(Box::new(Mcts::new(MctsSettings {
        limits: Limits { depth: None, time: spec.duration("time")?, nodes: least_of_sims_and_nodes(spec)? },
        exploration: spec.real("c", 0.0..=1000.0)?.unwrap_or(defaults.exploration),
        proving: spec.flag("solver")?.unwrap_or(defaults.proving),
        threads: threads(spec)?.unwrap_or(1),
        hash: hash(spec, 1)?.unwrap_or(defaults.hash),
    })?))
}

fn net<G: Playable>(game: &G, spec: &mut Spec) -> Result<Box<dyn Player<G>>, InputError> {
    spec.take("threads", "1 for net", |text| (text == "1").then_some(()))?;
    let limits = Limits { depth: None, time: spec.duration("time")?, nodes: least_of_sims_and_nodes(spec)? };
    let (exploration, megabytes) = (spec.real("c", 0.001..=1000.0)?, hash(spec, 1)?);
    memory::check(megabytes.unwrap_or(0))?;
    Ok(Box::new(Net::new(
        game,
        model(game, spec)?,
        limits,
        exploration.map(|c| c as f32),
        megabytes.unwrap_or(USUAL_TREE),
    )))
}

fn model<G: Playable>(game: &G, spec: &mut Spec) -> Result<Arc<Model>, InputError> {
    Model::open(game, spec.text("model").as_deref().map(Path::new)).map(Arc::new)
}

fn best<G: Playable>(
    game: &G,
    spec: &mut Spec,
    callback: GivenCallback,
    cores: usize,
) -> Result<Box<dyn Player<G>>, InputError> {
    let level =
        spec.number("level", 1..=STRONGEST_LEVEL as u64)?.map_or(STRONGEST_LEVEL, |level| level as usize);
    let limits = Limits { nodes: least_of_sims_and_nodes(spec)?, ..limits(spec)? };
    // A second thread makes a search unrepeatable, which a clock does anyway.
    let only_the_clock = level == STRONGEST_LEVEL && limits.depth.is_none() && limits.nodes.is_none();
    // An evaluation that is asked for takes the network's place.
    let has_network = level + 1 >= STRONGEST_LEVEL && spec.clone().text("eval").is_none();
    let network = has_network.then(|| Model::shipped(game)).transpose()?.flatten().map(Arc::new);
    let (threads, hash) = (threads(spec)?.unwrap_or(if only_the_clock { cores } else { 1 }), hash(spec, 1)?);
    let name = evaluation_name(spec)?;
    let by_patterns = name.as_deref().map_or(patterns::are_shipped(game), |name| name == "patterns");
    let patterns =
        (by_patterns && game.patterns().is_some()).then(|| patterns::open(game, spec)).transpose()?;
    let evaluation = match &patterns {
        Some(patterns) => patterns.clone(),
        None => evaluation_named(game, name.as_deref(), spec, callback)?,
    };
    Ok(Box::new(Best::new(game, Knowledge { evaluation, patterns, network }, level, limits, threads, hash)?))
}

fn limits(spec: &mut Spec) -> Result<Limits, InputError> {
    Ok(Limits {
        depth: spec.number("depth", 1..=MAX_DEPTH.into())?.map(|depth| depth as u32),
        time: spec.duration("time")?,
        nodes: spec.number("nodes", 1..=MOST_NODES)?,
    })
}

fn least_of_sims_and_nodes(spec: &mut Spec) -> Result<Option<u64>, InputError> {
    Ok(spec.number("sims", 1..=MOST_NODES)?.into_iter().chain(spec.number("nodes", 1..=MOST_NODES)?).min())
}

fn threads(spec: &mut Spec) -> Result<Option<usize>, InputError> {
    Ok(spec.number("threads", 1..=MAX_THREADS as u64)?.map(|threads| threads as usize))
}

fn hash_files(paths: &[PathBuf]) -> Result<Sha256, InputError> {
    let mut hash = Sha256::new();
    for path in paths {
        let copied = std::fs::File::open(path).and_then(|mut file| std::io::copy(&mut file, &mut hash));
        let unreadable =
            |error| InputError::new(format!("cannot read {}: {error}", quoted(&path.to_string_lossy())));
        hash.update(copied.map_err(unreadable)?.to_le_bytes());
    }
    Ok(hash)
}

fn hash(spec: &mut Spec, least: u64) -> Result<Option<usize>, InputError> {
    Ok(spec.number("hash", least..=u32::MAX.into())?.map(|megabytes| megabytes as usize))
}

fn evaluation<G: Playable>(
    game: &G,
    spec: &mut Spec,
    callback: GivenCallback,
) -> Result<SharedEvaluation<G>, InputError> {
    evaluation_named(game, evaluation_name(spec)?.as_deref(), spec, callback)
}

/// The weights are options of the player, or are inside the quotes of `eval="lines:two=5"`.
fn evaluation_name(spec: &mut Spec) -> Result<Option<String>, InputError> {
    let Some(text) = spec.text("eval") else { return Ok(None) };
    let (name, weights) = text.split_once(':').unwrap_or((&text, ""));
    spec.add_options(weights).map(|()| Some(name.trim().to_lowercase()))
}

fn evaluation_named<G: Playable>(
    game: &G,
    name: Option<&str>,
    spec: &mut Spec,
    callback: GivenCallback,
) -> Result<SharedEvaluation<G>, InputError> {
    match name {
        Some("net") => Ok(model(game, spec)?),
        Some(CALLBACK) => callbacks::evaluation(callback),
        _ => game.evaluation(name, spec),
    }
}
