//! The formats of each game's records.

use std::path::Path;

use plyforge_core::{InputError, Result, input_error};
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_records::{Format, RECORDS, Stream, read_games};

use crate::{AnyGame, games};

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Refuses a file with an ending that the game does not have, if other games do. `endings` lists a game's.
fn refuse_others(path: &Path, endings: fn(&AnyGame) -> Vec<&'static str>) -> Result<()> {
    let owns = |name: &&str| {
        AnyGame::new(name).is_ok_and(|game| endings(&game).iter().any(|it| has_ending(path, it)))
    };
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
            None => refuse_others(path, |game| game.formats().map(|it| it.name).collect()).map(|()| None),
            found => Ok(found),
        }
    }

    /// The games of a file, in whichever of its formats that is.
    pub fn read_file(&self, path: &Path, encoding: Option<TextEncoding>) -> Result<Stream> {
        if let Some(archive) = self.plugin.archives.iter().find(|archive| has_ending(path, archive.ending)) {
            return (archive.read)(path);
        }
        refuse_others(path, |game| game.plugin.archives.iter().map(|it| it.ending).collect())?;
        self.read_lines(Lines::open(path, encoding)?)
    }

    /// The games of a text, in whichever of its formats that is.
    pub fn read_lines(&self, lines: Lines) -> Result<Stream> {
        // A spec that spells out the default options still rules out others.
        let mark = if self.has_options && !self.spec().contains(':') { ":" } else { "" };
        read_games(lines, &format!("{}{mark}", self.spec()), &Vec::from_iter(self.formats()))
    }
}
