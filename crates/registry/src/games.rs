//! The games that specs can name.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use plyforge_core::simd::Level;
use plyforge_core::{About, InputError, Result, Spec, bail, ensure, quoted};
use plyforge_plugin::{AnyPlugin, Open};

/// Our own games. A browser has a small program for each, which registers it.
const BUILT_IN: &[(About, Open)] = cfg_select! {
    target_family = "wasm" => &[],
    _ => &[
        (plyforge_tictactoe::ABOUT, plyforge_tictactoe::open),
        (plyforge_connect4::ABOUT, plyforge_connect4::open),
        (plyforge_othello::ABOUT, plyforge_othello::open),
        (plyforge_draughts::ABOUT, plyforge_draughts::open),
        (plyforge_kimble::ABOUT, plyforge_kimble::open),
        (plyforge_backgammon::ABOUT, plyforge_backgammon::open),
        (plyforge_chess::ABOUT, plyforge_chess::open),
        (plyforge_tree::ABOUT, plyforge_tree::open),
    ],
};

static GAMES: LazyLock<RwLock<Vec<(About, Open)>>> = LazyLock::new(|| RwLock::new(BUILT_IN.to_vec()));

/// A game whose rules an interpreter runs.
#[derive(Clone)]
struct Provided {
    about: About,
    plugin: Arc<AnyPlugin>,
    /// The paths by which the user has named its file.
    files: Vec<String>,
}

/// No spec ever runs a file, because specs also come from requests and from other people's records. It can only name
/// one of these games, which the user has had opened.
static PROVIDED: RwLock<Vec<Provided>> = RwLock::new(Vec::new());

fn provided() -> Vec<Provided> {
    PROVIDED.read().unwrap_or_else(PoisonError::into_inner).clone()
}

fn entries() -> Vec<(About, Open)> {
    GAMES.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Every game's description.
pub fn games() -> Vec<About> {
    entries().into_iter().map(|(about, _)| about).chain(provided().into_iter().map(|it| it.about)).collect()
}

/// Whether a GAME is the file that holds a game's rules.
pub fn is_rules_file(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".py")
}

/// The files of rules that have been run.
pub fn rules_files() -> Vec<String> {
    provided().into_iter().flat_map(|game| game.files).collect()
}

/// The name for a user's game, which gets `my-` in front if a game that is compiled in has it.
pub fn free_name(name: &str) -> String {
    let is_taken = entries().iter().flat_map(|game| names(&game.0)).any(|taken| taken == name);
    if is_taken { format!("my-{name}") } else { name.to_owned() }
}

/// Has the plugin's spec, and any `file`, name it, in place of an earlier version of the same game. The first version
/// comes with its description.
pub(crate) fn provide(plugin: &Arc<AnyPlugin>, about: Option<About>, file: Option<&str>) {
    let mut games = PROVIDED.write().unwrap_or_else(PoisonError::into_inner);
    match games.iter_mut().find(|game| game.plugin.spec == plugin.spec) {
        Some(game) => {
            (game.plugin, game.about) = (plugin.clone(), about.unwrap_or(game.about));
            game.files.extend(file.map(str::to_owned).filter(|file| !game.files.contains(file)));
        }
        None => {
            games.extend(about.map(|about| Provided { about, plugin: plugin.clone(), files: Vec::new() }))
        }
    }
}

fn names(about: &About) -> impl Iterator<Item = &'static str> + use<> {
    [about.name].into_iter().chain(about.aliases.iter().map(|alias| alias.0))
}

/// Adds a game to those that specs can name, for as long as the program runs. Its name has to be new and in lower
/// case, and has to be what the game's `Notation::spec` gives when there are no options.
pub fn register(about: About, open: Open) -> Result<()> {
    let (mut spec, name) = (Spec::parse(about.name)?, quoted(about.name));
    ensure!(spec.name() == about.name, "a game's name is in lower case and has no colon, unlike {name}");
    let written = open(&mut spec)?.spec;
    ensure!(written == about.name, "Notation::spec has to give {name}, not {}", quoted(&written));
    let mut games = GAMES.write().unwrap_or_else(PoisonError::into_inner);
    if let Some(taken) =
        games.iter().flat_map(|game| names(&game.0)).find(|&it| names(&about).any(|own| own == it))
    {
        bail!("there is a game called {} already", quoted(taken));
    }
    games.push((about, open));
    Ok(())
}

/// The plugin for the rules that a spec names.
pub(crate) fn open(text: &str) -> Result<Arc<AnyPlugin>> {
    // A vector path that does not exist is refused in every game, and not only in those that have vector code.
    Level::chosen()?;
    let provided = provided();
    if let Some(game) = provided.iter().find(|game| game.files.iter().any(|file| file == text)) {
        return Ok(game.plugin.clone());
    }
    let (mut spec, games) = (Spec::parse(text)?, entries());
    if let Some(game) = provided.iter().find(|game| game.about.name == spec.name()) {
        return spec.finish().map(|()| game.plugin.clone());
    }
    ensure!(!is_rules_file(text), "{} is run only if it is the command's GAME or its --rules", quoted(text));
    if let Some((_, meaning)) =
        games.iter().flat_map(|game| game.0.aliases).find(|alias| alias.0 == spec.name())
    {
        spec = Spec::parse(meaning)?;
        spec.add_options(text.split_once(':').unwrap_or_default().1)?;
    }
    let Some((_, open)) = games.iter().find(|game| game.0.name == spec.name()) else {
        return Err(InputError::unknown("game", spec.name(), self::games().iter().flat_map(names)));
    };
    let plugin = open(&mut spec)?;
    spec.finish().map(|()| Arc::new(plugin))
}
