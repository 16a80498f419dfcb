//! The games that specs can name.

use std::sync::{LazyLock, PoisonError, RwLock};

use plyforge_core::simd::Level;
use plyforge_core::{About, InputError, Result, Spec, bail, ensure, quoted};
use plyforge_plugin::{AnyPlugin, Open};

static GAMES: LazyLock<RwLock<Vec<(About, Open)>>> = LazyLock::new(|| {
    RwLock::new(vec![
        (plyforge_tictactoe::ABOUT, plyforge_tictactoe::open),
        (plyforge_connect4::ABOUT, plyforge_connect4::open),
        (plyforge_othello::ABOUT, plyforge_othello::open),
        (plyforge_draughts::ABOUT, plyforge_draughts::open),
        (plyforge_kimble::ABOUT, plyforge_kimble::open),
        (plyforge_backgammon::ABOUT, plyforge_backgammon::open),
        (plyforge_chess::ABOUT, plyforge_chess::open),
        (plyforge_tree::ABOUT, plyforge_tree::open),
    ])
});

fn entries() -> Vec<(About, Open)> {
    GAMES.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Every game's description.
pub fn games() -> Vec<About> {
    entries().into_iter().map(|(about, _)| about).collect()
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
pub(crate) fn open(text: &str) -> Result<AnyPlugin> {
    // A vector path that does not exist is refused in every game, and not only in those that have vector code.
    Level::chosen()?;
    let (mut spec, games) = (Spec::parse(text)?, entries());
    if let Some((_, meaning)) =
        games.iter().flat_map(|game| game.0.aliases).find(|alias| alias.0 == spec.name())
    {
        spec = Spec::parse(meaning)?;
        spec.add_options(text.split_once(':').unwrap_or_default().1)?;
    }
    let Some((_, open)) = games.iter().find(|game| game.0.name == spec.name()) else {
        return Err(InputError::unknown("game", spec.name(), games.iter().flat_map(|game| names(&game.0))));
    };
    let plugin = open(&mut spec)?;
    spec.finish().map(|()| plugin)
}
