//! Files of positions: one a line, or a board drawn over several.

use std::iter::Peekable;
use std::path::Path;

use plyforge_core::InputError;
use plyforge_core::text::Lines;
use serde::{Deserialize, Serialize};

use crate::{AnyGame, AnyPosition};

/// One position of a file, or what is wrong with it.
#[derive(Debug)]
pub struct Entry {
    /// The line that it begins on, from 1.
    pub line: usize,
    /// The position.
    pub position: Result<AnyPosition, InputError>,
}

/// A position with its past, as text that another process can read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedPosition {
    /// The state that it began in.
    pub first: String,
    /// The moves since.
    pub moves: Vec<String>,
}

impl PackedPosition {
    /// Packs a position.
    pub fn of(position: &AnyPosition) -> PackedPosition {
        PackedPosition { first: position.first().text(), moves: position.move_names() }
    }

    /// The position again.
    pub fn unpack(&self, game: &AnyGame) -> Result<AnyPosition, InputError> {
        let mut position = game.position(&self.first)?;
        self.moves.iter().try_for_each(|name| position.play_on(name).map(drop))?;
        Ok(position)
    }
}

/// The positions of a file, each handed over as soon as it has arrived. Blank lines, and those that
/// begin with `#` or `%`, are skipped. An `Err` means that the file itself cannot be read further.
pub struct PositionFile {
    game: AnyGame,
    lines: Peekable<Lines>,
    line: usize,
}

impl PositionFile {
    /// Opens a file, or standard input if the path is `-`.
    pub fn open(game: &AnyGame, path: &Path) -> Result<PositionFile, InputError> {
        Ok(PositionFile::new(game, Lines::open(path)?))
    }

    /// The positions of these lines.
    pub fn new(game: &AnyGame, lines: Lines) -> PositionFile {
        PositionFile { game: game.clone(), lines: lines.peekable(), line: 0 }
    }

    /// Reads a position that was typed on its own. Its end is dropped only after a semicolon, since
    /// a last word could as well be a move as an answer.
    pub fn read_one(game: &AnyGame, text: &str) -> Result<AnyPosition, InputError> {
        game.position(if text.contains(';') { game.rules.strip_answer(text) } else { text })
    }

    fn read_entry(&mut self, mut text: String) -> Entry {
        let (rules, line) = (&self.game.rules, self.line);
        let continues = |next: &Result<String, InputError>| {
            next.as_ref().is_ok_and(|next| !next.trim().is_empty() && rules.continues_board(next))
        };
        while rules.is_unfinished_board(&text)
            && let Some(Ok(next)) = self.lines.next_if(continues)
        {
            self.line += 1;
            text = text + "\n" + &next;
        }
        let position = match rules.strip_answer(text.trim()) {
            "" => Err(InputError::new("there is no position on this line")),
            text => self.game.position(text),
        };
        Entry { line, position }
    }
}

impl Iterator for PositionFile {
    type Item = Result<Entry, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.line += 1;
            match self.lines.next()? {
                Ok(text) if text.trim().is_empty() || text.trim_start().starts_with(['#', '%']) => {}
                text => return Some(text.map(|text| self.read_entry(text))),
            }
        }
    }
}
