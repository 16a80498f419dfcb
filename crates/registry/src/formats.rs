//! The formats of each game's records.

use std::path::Path;

use plyforge_core::{InputError, Result, input_error};
use plyforge_files::text::Lines;
use plyforge_records::{Format, GameTable, RECORDS, Stream, json, read_games};

use crate::{AnyGame, games};

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Refuses a file with an ending that the game does not have, if other games do.
fn refuse_others(path: &Path) -> Result<()> {
    let owns =
        |name: &&str| AnyGame::new(name).is_ok_and(|game| game.formats().any(|it| has_ending(path, it.name)));
    let owners = Vec::from_iter(games().iter().map(|about| about.name).filter(owns));
    if owners.is_empty() {
        return Ok(());
    }
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    Err(input_error!("a .{} file holds games of {}", ending.display(), owners.join(" or ")))
}

#[doc(hidden)]
impl AnyGame {
    /// The formats of its records, with our own last.
    pub fn formats(&self) -> impl Iterator<Item = Format> + use<> {
        self.plugin.formats.iter().copied().chain([RECORDS])
    }

    /// Its format of this name.
    pub fn format_named(&self, name: &str) -> Result<Format> {
        let found = self.formats().find(|format| format.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| InputError::unknown("format", name, self.formats().map(|format| format.name)))
    }

    /// The format that it is usually kept in, with comments.
    pub fn usual_format(&self) -> Format {
        self.plugin.formats.last().copied().unwrap_or(RECORDS)
    }

    /// Its format that a file's ending names. One that only another game has is an error.
    pub fn format_of(&self, path: &Path) -> Result<Option<Format>> {
        match self.formats().find(|format| has_ending(path, format.name)) {
            None => refuse_others(path).map(|()| None),
            found => Ok(found),
        }
    }

    /// The games of a text, in whichever of its formats that is: JSON, a table with a header, or the game's own.
    pub fn read_lines(&self, lines: Lines) -> Result<Stream> {
        let mut lines = lines.with_whole_beginning()?;
        let beginning = lines.beginning()?;
        if json::is_json(&beginning) {
            return json::read_games(lines, &beginning, self.plugin.records.json_reader());
        }
        if let Some(table) = GameTable::find(&beginning, &self.plugin.seat_names) {
            return Ok(table.games(lines));
        }
        // A spec that spells out the default options still rules out others.
        let mark = if self.has_options && !self.spec().contains(':') { ":" } else { "" };
        let is_game = |spec: &str| AnyGame::registered_name(spec).is_some();
        read_games(lines, &format!("{}{mark}", self.spec()), &Vec::from_iter(self.formats()), is_game)
    }

    /// The name of the registered game that a spec is for, whatever its options.
    pub fn registered_name(spec: &str) -> Option<&'static str> {
        let name = spec.split(':').next().unwrap_or_default().trim();
        let is_called = |known: &str| known.eq_ignore_ascii_case(name);
        let found = games()
            .into_iter()
            .find(|it| is_called(it.name) || it.aliases.iter().any(|alias| is_called(alias.0)));
        found.map(|about| about.name)
    }
}
