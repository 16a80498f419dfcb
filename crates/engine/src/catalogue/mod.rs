//! The games that plyforge knows by name.

mod players;
pub mod workload;

use std::path::Path;

use plyforge_core::simd::Level;
use plyforge_core::{About, InputError, Spec, text};
use plyforge_records::{Archive, Format, Games, RECORDS, Record};
use plyforge_search::GameVisitor;

pub use self::players::player;
use crate::AnyGame;

/// Lists the games' crates. Each has an `ABOUT` and an `open`.
macro_rules! games {
    ($($game:ident),+ $(,)?) => {
        /// Every game's description.
        pub const GAMES: &[About] = &[$($game::ABOUT),+];

        fn open<V: GameVisitor>(spec: &mut Spec, simd: Level, visitor: V) -> Result<V::Output, InputError> {
            $(if spec.name() == $game::ABOUT.name {
                return $game::open(spec, simd, visitor);
            })+
            let names = GAMES.iter().map(|about| about.name).chain(aliases().map(|(alias, _)| alias));
            Err(InputError::unknown("game", spec.name(), names))
        }
    };
}

games! {
    plyforge_tictactoe,
    plyforge_connect4,
    plyforge_othello,
    plyforge_draughts,
    plyforge_kimble,
    plyforge_backgammon,
    plyforge_chess,
    plyforge_tree,
}

/// Other programs' formats, each with its game.
const FORMATS: &[(&str, Format)] = &[
    (plyforge_othello::ABOUT.name, plyforge_othello::GGF),
    (plyforge_othello::ABOUT.name, plyforge_othello::TRANSCRIPT),
    (plyforge_othello::ABOUT.name, plyforge_othello::PGN),
    (plyforge_draughts::ABOUT.name, plyforge_draughts::PDN),
    (plyforge_backgammon::ABOUT.name, plyforge_backgammon::MAT),
    (plyforge_chess::ABOUT.name, plyforge_chess::PGN),
];

const ARCHIVES: &[(&str, Archive)] = &[(plyforge_othello::ABOUT.name, plyforge_othello::WTHOR)];

/// The formats of a game's records, with our own last.
pub fn formats(game: &AnyGame) -> impl Iterator<Item = Format> + use<> {
    let spec = game.start().game_spec();
    FORMATS
        .iter()
        .filter(move |(name, _)| spec.split(':').next() == Some(name))
        .map(|it| it.1)
        .chain([RECORDS])
}

/// The game's format of this name.
pub fn format_named(game: &AnyGame, name: &str) -> Result<Format, InputError> {
    let found = formats(game).find(|format| format.name.eq_ignore_ascii_case(name));
    found.ok_or_else(|| InputError::unknown("format", name, formats(game).map(|format| format.name)))
}

/// The format that a game is usually kept in, with comments: the last of other programs', or else our own.
pub fn usual_format(game: &AnyGame) -> Format {
    formats(game).filter(|format| format.name != RECORDS.name).last().unwrap_or(RECORDS)
}

/// The format of the game's that a file's ending names. One that only another game has is an error.
pub fn format_of(path: &Path, game: &AnyGame) -> Result<Option<Format>, InputError> {
    let is_named =
        |format: &Format| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format.name));
    let owners = Vec::from_iter(FORMATS.iter().filter(|it| is_named(&it.1)));
    match (formats(game).find(is_named), owners.first()) {
        (None, Some((_, format))) => {
            Err(misfit(format.name, &Vec::from_iter(owners.iter().map(|it| it.0)).join(" or ")))
        }
        (found, _) => Ok(found),
    }
}

fn misfit(ending: &str, owner: &str) -> InputError {
    InputError::new(format!("a .{ending} file holds games of {owner}"))
}

/// The games of a file, in whichever of the game's formats it is.
pub(crate) fn read_games(game: &AnyGame, path: &Path) -> Result<Games, InputError> {
    match ARCHIVES
        .iter()
        .find(|it| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(it.1.ending)))
    {
        Some((owner, archive)) if game.start().game_spec().split(':').next() == Some(owner) => {
            (archive.read)(path)
        }
        Some((owner, archive)) => Err(misfit(archive.ending, owner)),
        None => text::read(path).map(|text| read_text(game, &text)),
    }
}

/// The games of a text, in whichever of the game's formats it is.
pub(crate) fn read_text(game: &AnyGame, text: &str) -> Games {
    read_foreign(game, text).unwrap_or_else(|| Record::parse_all(text))
}

/// The games of a text, if it is in one of other programs' formats for the game.
pub(crate) fn read_foreign(game: &AnyGame, text: &str) -> Option<Games> {
    // A spec that spells out the default options still rules out others.
    let plain = game.start().game_spec();
    let spec = if plain.contains(':') { &plain } else { game.spec() };
    formats(game).filter(|format| format.name != RECORDS.name).find_map(|format| (format.read)(spec, text))
}

fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    GAMES.iter().flat_map(|about| about.aliases).copied()
}

/// Gives the visitor the game that `spec` names, on the vector path that is chosen for this run.
pub fn visit<V: GameVisitor>(spec: &str, visitor: V) -> Result<V::Output, InputError> {
    visit_on(spec, Level::chosen()?, visitor)
}

/// As [`visit`], on a given vector path.
pub fn visit_on<V: GameVisitor>(spec: &str, simd: Level, visitor: V) -> Result<V::Output, InputError> {
    let mut parsed = Spec::parse(spec)?;
    if let Some((_, meaning)) = aliases().find(|&(alias, _)| alias == parsed.name()) {
        parsed = Spec::parse(meaning)?;
        parsed.add_options(spec.split_once(':').unwrap_or_default().1)?;
    }
    open(&mut parsed, simd, visitor)
}
