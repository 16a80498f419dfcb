//! Files of openings: positions a line, a table in JSON, or games in one of the game's formats.

use std::path::Path;

use plyforge_core::{InputError, Result, Turn, input_error, quoted};
use plyforge_files::quoted_path;
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde_json::Value;

use crate::{Entry, Expected, GameFile, PositionFile, Replayed};

/// An opening or what is wrong with it, and where in its file it is.
type Found = (String, Result<AnyPosition>);

/// The openings of a file, whose ending tells its kind. One that is bad or over is an error.
pub fn read_openings(
    game: &AnyGame,
    path: &Path,
    encoding: Option<TextEncoding>,
) -> Result<Vec<AnyPosition>> {
    let name = quoted_path(path);
    let is_json = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    let found = match game.format_of(path).map_err(|error| error.at(&name))? {
        Some(_) => from_games(GameFile::open(path, Expected::Game(game), encoding)?.replayed()),
        None if is_json => {
            from_json(game, &Lines::open(path, encoding)?.whole()?).map_err(|error| error.at(&name))?
        }
        None => {
            let found = |Entry { line, position, .. }| (format!("line {line}"), position);
            PositionFile::new(game, Lines::open(path, encoding)?)
                .map(|entry| entry.map(found))
                .collect::<Result<_, _>>()?
        }
    };
    let check = |(place, position): Found| {
        let playable = position.and_then(|position| match position.turn() {
            Turn::Over(_) => Err(InputError::new("the game is over")),
            _ if position.game_spec() != game.spec() => {
                Err(input_error!("it is a game of {}", position.game_spec()))
            }
            _ => Ok(position),
        });
        playable.map_err(|error| error.at(format!("{name}, {place}")))
    };
    let openings = found.into_iter().map(check).collect::<Result<Vec<_>, _>>()?;
    if openings.is_empty() { Err(input_error!("{name} has no openings")) } else { Ok(openings) }
}

fn from_games(games: impl Iterator<Item = Replayed>) -> Vec<Found> {
    let found = |(Replayed { position, error, .. }, number)| {
        (format!("game {number}"), error.map_or(Ok(position), Err))
    };
    games.zip(1u64..).map(found).collect()
}

/// A list of positions, or positions by name. A ballot has those under `all`, and under `standard`
/// the names of the ones that are played.
fn from_json(game: &AnyGame, text: &str) -> Result<Vec<Found>> {
    let file: Value = serde_json::from_str(text).map_err(|error| input_error!("bad JSON: {error}"))?;
    let all = file.get("all").filter(|all| !all.is_string()).unwrap_or(&file);
    let entries: Vec<(String, &Value)> = match (all, file.get("standard")) {
        (Value::Object(_), Some(Value::Array(names))) => names
            .iter()
            .map(|name| name.as_str().unwrap_or_default())
            .map(|name| (quoted(name), &all[name]))
            .collect(),
        (Value::Object(table), _) => table.iter().map(|(name, value)| (quoted(name), value)).collect(),
        (Value::Array(list), _) => (1..).map(|number| format!("entry {number}")).zip(list).collect(),
        _ => Vec::new(),
    };
    let read = |value: &Value| {
        game.position(value.as_str().ok_or(InputError::new("there is no position in quotes"))?)
    };
    Ok(entries.into_iter().map(|(place, value)| (place, read(value))).collect())
}
