//! The positions of a file, which may be a file of games such as a PGN or a PDN of problems.

use plyforge_core::{InputError, Result};
use plyforge_files::text::Lines;
use plyforge_registry::AnyGame;

use crate::identify::has_records;
use crate::words::{SeenWarnings, split_line};
use crate::{Entry, Expected, GameFile, PositionFile, Replayed};

/// The games that are looked at for one whose rules are known.
const SAMPLE: usize = 50;

/// The positions of a file. An `Err` means that it cannot be read further.
pub type Entries = Box<dyn Iterator<Item = Result<Entry>> + Send>;

/// The positions of a text, and the first one's rules, which a file of games may give options. A game that is set up stands
/// for its first position, as a problem does, and any other for its last.
pub fn read_positions(
    game: &AnyGame,
    mut lines: Lines,
    warn: impl Fn(&str) + Send + 'static,
) -> Result<(AnyGame, Entries)> {
    if !has_records(&lines.beginning()?) {
        return Ok((game.clone(), Box::new(PositionFile::new(game, lines).warning(warn))));
    }
    let mut games = GameFile::of_lines(lines, Expected::Game(game))?.replayed();
    let first = Vec::from_iter(games.by_ref().take(SAMPLE));
    let rules =
        first.iter().find(|it| it.error.is_none() || it.is_set_up()).map_or(game, |it| &it.game).clone();
    let (mut current, mut warned) = (rules.clone(), SeenWarnings::default());
    let entry = move |replayed: Replayed| {
        warned.new_in(&replayed).into_iter().for_each(&warn);
        let entry = entry(&current, replayed);
        if let Some(rules) = &entry.new_rules {
            warn(&format!("line {}: the rules change to {}", entry.line, rules.spec()));
            current = rules.clone();
        }
        Ok(entry)
    };
    Ok((rules, Box::new(first.into_iter().chain(games).map(entry))))
}

fn entry(rules: &AnyGame, replayed: Replayed) -> Entry {
    let (line, is_set_up) = (replayed.record.line, replayed.is_set_up());
    let position = match replayed.error {
        Some(error) if !is_set_up => return at_own_line(error, line),
        _ if is_set_up => replayed.position.first(),
        _ => replayed.position,
    };
    Entry { line, position: Ok(position), new_rules: (replayed.game != *rules).then_some(replayed.game) }
}

/// The entry for an error, at the line that the error begins with if it has one.
fn at_own_line(error: InputError, line: usize) -> Entry {
    let (named, error) = split_line(error);
    Entry::new(named.unwrap_or(line), Err(error))
}
