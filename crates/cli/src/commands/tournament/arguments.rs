//! A tournament's arguments, from the command line and from a TOML file.

use std::path::{Path, PathBuf};

use plyforge_api::parse;
use plyforge_api::tournament::{Bots, TournamentOptions};
use plyforge_arena::ratings::Sprt;
use plyforge_arena::{DrawRule, MOST_GAMES, WinRule};
use plyforge_core::{InputError, ensure, quoted};
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_protocols::Protocol;
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

use crate::ray::Ray;

type Result<T, E = InputError> = std::result::Result<T, E>;

#[derive(clap::Args)]
#[command(mut_arg("ray", |ray| ray.conflicts_with("threads")))]
pub struct TournamentArguments {
    /// The game, or a file that describes the whole tournament
    #[arg(value_name = "GAME|FILE.toml")]
    pub(super) game: String,
    /// The players
    #[arg(value_name = "PLAYER")]
    pub(super) players: Vec<String>,
    #[command(flatten)]
    pub(super) bots: Bots,
    /// Play only the tables that have the first player
    #[arg(long)]
    pub(super) gauntlet: bool,
    #[command(flatten)]
    pub(super) options: TournamentOptions,
    #[command(flatten)]
    pub(super) ray: Ray,
}

/// The keys are the command's options.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Description {
    game: String,
    #[serde(default)]
    players: Vec<String>,
    bots: Option<Patterns>,
    protocol: Option<String>,
    #[serde(alias = "bot_options")]
    bot_options: Option<String>,
    #[serde(default)]
    gauntlet: bool,
    games: Option<u64>,
    seed: Option<u64>,
    openings: Option<PathBuf>,
    #[serde(alias = "random_plies")]
    random_plies: Option<u8>,
    time: Option<String>,
    clock: Option<String>,
    #[serde(alias = "adjudicate_win")]
    adjudicate_win: Option<String>,
    #[serde(alias = "adjudicate_draw")]
    adjudicate_draw: Option<String>,
    threads: Option<std::num::NonZeroU16>,
    sprt: Option<String>,
    db: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a pattern, or a list of them")]
enum Patterns {
    One(String),
    Many(Vec<String>),
}

/// Fills in what the command line leaves out, and moves to the file's folder, which its paths are from.
/// Gives the file's own path from there.
pub fn apply(arguments: &mut TournamentArguments, encoding: Option<TextEncoding>) -> Result<PathBuf> {
    let (path, name) = (PathBuf::from(&arguments.game), quoted(&arguments.game));
    let source = Lines::open(&path, encoding)?.whole()?;
    let file: Description = read_in_any_case(&source).map_err(|error| {
        let line = error.span().map_or(1, |span| source[..span.start].matches('\n').count() + 1);
        let plain =
            [("expected u64", "expected a whole number"), ("expected a string", "expected text in quotes")];
        let message =
            plain.iter().fold(error.message().to_owned(), |message, it| message.replace(it.0, it.1));
        InputError::new(message).at(format!("{name}, line {line}"))
    })?;
    if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
        keep_paths(arguments);
        std::env::set_current_dir(folder).map_err(|error| InputError::new(error.to_string()).at(&name))?;
    }
    fill_in(arguments, file).map_err(|error| error.at(name))?;
    Ok(path.file_name().unwrap_or_default().into())
}

/// Reads keys in any case. If a key is there twice, the second spelling is kept as it is, and so is refused.
fn read_in_any_case(source: &str) -> Result<Description, toml::de::Error> {
    let (original, mut table) = (DeTable::parse(source)?, DeTable::new());
    for (key, value) in original.get_ref() {
        let lower = Spanned::new(key.span(), key.get_ref().to_lowercase().into());
        let is_taken = table.contains_key(&lower) || original.get_ref().contains_key(&lower);
        table.insert(if is_taken { key.clone() } else { lower }, value.clone());
    }
    Description::deserialize(Deserializer::from(Spanned::new(original.span(), table)))
}

/// Makes the command line's paths absolute, so that they survive the change of folder.
fn keep_paths(TournamentArguments { options, bots, .. }: &mut TournamentArguments) {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for path in
        [&mut options.db, &mut options.conditions.openings, &mut options.conditions.log].into_iter().flatten()
    {
        if path != Path::new("-") && path != Path::new("none") {
            *path = absolute(path);
        }
    }
    for pattern in &mut bots.patterns {
        *pattern = absolute(Path::new(pattern)).to_string_lossy().into_owned();
    }
}

/// Parses a value of the file. An error names its key.
fn read<T>(key: &str, text: Option<String>, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    text.map(|text| parse(&text).map_err(|error| error.at(key))).transpose()
}

fn fill_in(arguments: &mut TournamentArguments, file: Description) -> Result<()> {
    let is_in_range = |games| (1..=MOST_GAMES).contains(&games);
    ensure!(file.games.is_none_or(is_in_range), "games must be from 1 to {MOST_GAMES}");
    let TournamentArguments { game, players, bots, gauntlet, options, .. } = arguments;
    (*game, *gauntlet) = (file.game, *gauntlet || file.gauntlet);
    players.splice(0..0, file.players);
    bots.patterns.extend(match file.bots {
        Some(Patterns::One(pattern)) => vec![pattern],
        Some(Patterns::Many(patterns)) => patterns,
        None => Vec::new(),
    });
    bots.protocol = bots.protocol.or(read("protocol", file.protocol, Protocol::named)?);
    bots.bot_options = bots.bot_options.take().or(file.bot_options);
    options.seed = options.seed.or(file.seed);
    options.games = options.games.or(file.games);
    options.sprt = options.sprt.or(read("sprt", file.sprt, Sprt::parse)?);
    options.db = options.db.take().or(file.db);
    let conditions = &mut options.conditions;
    conditions.openings = conditions.openings.take().or(file.openings);
    conditions.random_plies = conditions.random_plies.or(file.random_plies.map(u32::from));
    conditions.time = conditions.time.or(read("time", file.time, parse::time)?);
    conditions.clock = conditions.clock.or(read("clock", file.clock, parse::clock)?);
    conditions.threads = conditions.threads.or(file.threads.map(|threads| threads.get().into()));
    let win = read("adjudicate-win", file.adjudicate_win, WinRule::parse)?;
    let draw = read("adjudicate-draw", file.adjudicate_draw, DrawRule::parse)?;
    conditions.adjudicate_win = conditions.adjudicate_win.or(win);
    conditions.adjudicate_draw = conditions.adjudicate_draw.or(draw);
    Ok(())
}
