//! The games of users' files, results files among them, and the choice among those games.

use std::fmt;
use std::path::{Path, PathBuf};

use plyforge_analysis::names::NameFilter;
use plyforge_analysis::{Expected, GameFile};
use plyforge_core::{InputError, Result, input_error, quoted};
use plyforge_files::quoted_path;
use plyforge_files::text::{TextEncoding, open_bytes};
use plyforge_records::{Neighbours, Record, Stream};
use plyforge_registry::AnyGame;
use serde::Serialize;

use crate::Context;

/// Progress is noted after so many games.
const STRIDE: u64 = 1024;

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct GameSelection {
    /// Files of games, or results files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Only this game of each file, counted from 1
    #[arg(long = "game", id = "number", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub numbers: Vec<u64>,
    /// Only this player's games, whatever the name's case, accents and order of words
    #[arg(long = "name", value_name = "PLAYER")]
    pub names: Vec<String>,
}

/// Where a game is kept.
#[derive(Clone, Debug, Serialize)]
pub struct GamePlace {
    /// Its file.
    pub file: String,
    /// Its place in that, from 1.
    pub number: u64,
    /// Whether several files are read, so that the number alone does not say which game it is.
    #[serde(skip)]
    pub needs_file: bool,
}

impl GamePlace {
    /// Its file, if there are several.
    pub fn needed_file(&self) -> Option<String> {
        self.needs_file.then(|| self.file.clone())
    }

    /// A text about the game, with its file in front if there are several.
    pub fn heading(&self, text: &str) -> String {
        if self.needs_file { format!("{}: {text}", quoted(&self.file)) } else { text.to_owned() }
    }
}

impl fmt::Display for GamePlace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = if self.needs_file { format!("{}, ", quoted(&self.file)) } else { String::new() };
        write!(formatter, "{file}game {}", self.number)
    }
}

/// A game as it was read, or why it could not be.
#[allow(missing_docs)]
pub struct StoredGame {
    pub place: GamePlace,
    pub record: Result<Record>,
}

/// What is wrong with a part of the input. The rest is still read.
#[derive(Clone, Debug)]
pub enum Fault {
    /// A file cannot be read, or nothing is as it was asked for.
    Input(InputError),
    /// A game is damaged.
    Game(GamePlace, InputError),
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::Input(error) => error.fmt(formatter),
            Fault::Game(place, error) => write!(formatter, "{place}, {error}"),
        }
    }
}

/// Opens a file of games in any format, or a results file.
pub fn open(path: &Path, expected: Expected, encoding: Option<TextEncoding>) -> Result<GameFile> {
    let (bytes, name) = open_bytes(path)?;
    #[cfg(not(target_family = "wasm"))]
    let (head, bytes) = plyforge_files::text::head_of(bytes, &name)?;
    #[cfg(not(target_family = "wasm"))]
    if plyforge_files::kind::is_database(&head) && path.is_file() {
        return crate::results_file::open(path, &name, expected);
    }
    GameFile::read(bytes, &name, Neighbours::Of(path), expected, encoding)
}

/// The chosen games of some files, in order. If none is chosen, or a name never occurs, the last item says so.
pub struct Collection<'a> {
    game: &'a AnyGame,
    selection: &'a GameSelection,
    context: &'a Context,
    files: std::slice::Iter<'a, PathBuf>,
    /// The file that is open, and the number of its last game so far.
    open: Option<(&'a Path, Stream, u64)>,
    names: NameFilter,
    read: u64,
    chosen: u64,
    /// The error of the last game that was passed over, if it had one: the file may break off there.
    cause: Option<String>,
    has_ended: bool,
}

impl<'a> Collection<'a> {
    /// It opens each file when its turn comes, and ends early if the context's watch is stopped.
    pub fn new(game: &'a AnyGame, selection: &'a GameSelection, context: &'a Context) -> Collection<'a> {
        let (files, names) = (selection.files.iter(), NameFilter::new(&selection.names));
        Collection {
            game,
            selection,
            context,
            files,
            open: None,
            names,
            read: 0,
            chosen: 0,
            cause: None,
            has_ended: false,
        }
    }

    fn open_file(&self, path: &Path) -> Result<Stream> {
        let advise = |error| match self.game.start().play_text(&path.to_string_lossy()) {
            Ok(()) if !path.exists() => {
                input_error!("{error}; put the moves in a file, or pipe them in and write -")
            }
            _ => error,
        };
        Ok(open(path, Expected::Game(self.game), self.context.encoding).map_err(advise)?.records)
    }

    fn is_chosen(&mut self, number: u64, record: &Result<Record>) -> bool {
        let numbers = &self.selection.numbers;
        // A game that cannot be read may be anybody's.
        let has_players = record.as_ref().map_or(true, |record| self.names.accepts(record.players()));
        has_players && (numbers.is_empty() || numbers.contains(&number))
    }

    /// Why nothing was chosen, unless something was or that has been said.
    fn miss(&self) -> Result<()> {
        if self.read == 0 {
            return Ok(());
        }
        self.names.check_found()?;
        let cause = self.cause.as_deref().unwrap_or_default();
        match &self.selection.files[..] {
            _ if self.chosen > 0 => Ok(()),
            [only] => Err(input_error!("{} holds no such game{cause}", quoted_path(only))),
            _ => Err(InputError::new("the files hold no such game")),
        }
    }
}

impl Iterator for Collection<'_> {
    type Item = Result<StoredGame, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_ended && !self.context.watch.is_stopped() {
            let Some((path, records, number)) = &mut self.open else {
                let Some(path) = self.files.next() else {
                    self.has_ended = true;
                    return self.miss().err().map(Fault::Input).map(Err);
                };
                match self.open_file(path) {
                    Ok(records) => self.open = Some((path, records, 0)),
                    Err(error) => return Some(Err(Fault::Input(error))),
                }
                continue;
            };
            let is_past_all = self.selection.numbers.iter().max().is_some_and(|last| *number >= *last);
            let record = if is_past_all && self.selection.names.is_empty() { None } else { records.next() };
            *number += 1;
            let (path, number) = (*path, *number);
            let Some(record) = record else {
                self.open = None;
                if number == 1 {
                    return Some(Err(Fault::Input(input_error!("{} holds no game", quoted_path(path)))));
                }
                continue;
            };
            self.read += 1;
            if self.read.is_multiple_of(STRIDE) {
                self.context.watch.set_note(format!("{} games read", self.read));
            }
            if self.is_chosen(number, &record) {
                self.chosen += 1;
                let (file, needs_file) =
                    (path.to_string_lossy().into_owned(), self.selection.files.len() > 1);
                return Some(Ok(StoredGame { place: GamePlace { file, number, needs_file }, record }));
            }
            self.cause = record.err().map(|error| format!("; its last is game {number}: {error}"));
        }
        None
    }
}
