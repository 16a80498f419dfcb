//! Which formats of records each game has.

use std::path::Path;

use plyforge_core::InputError;
use plyforge_files::text::Lines;
use plyforge_records::{Archive, Format, RECORDS, Stream, read_games};

use crate::AnyGame;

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
    let game = game.clone();
    FORMATS.iter().filter(move |(name, _)| is_of(&game, name)).map(|it| it.1).chain([RECORDS])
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

fn is_of(game: &AnyGame, name: &str) -> bool {
    game.spec().split(':').next() == Some(name)
}

/// The games of a file, in whichever of the game's formats it is.
pub(crate) fn read_file(game: &AnyGame, path: &Path) -> Result<Stream, InputError> {
    let is_named =
        |it: &&(&str, Archive)| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(it.1.ending));
    match ARCHIVES.iter().find(is_named) {
        Some((owner, archive)) if is_of(game, owner) => (archive.read)(path),
        Some((owner, archive)) => Err(misfit(archive.ending, owner)),
        None => read_lines(game, Lines::open(path)?),
    }
}

/// The games of a text, in whichever of the game's formats it is.
pub(crate) fn read_lines(game: &AnyGame, lines: Lines) -> Result<Stream, InputError> {
    // A spec that spells out the default options still rules out others.
    let mark = if game.has_options && !game.spec().contains(':') { ":" } else { "" };
    read_games(lines, &format!("{}{mark}", game.spec()), &Vec::from_iter(formats(game)))
}
