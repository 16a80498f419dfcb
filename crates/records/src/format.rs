//! Other programs' formats, as translations to and from our own records.

use std::path::Path;

use plyforge_core::InputError;

use crate::Record;

/// The games of a file. One that cannot be read spoils only itself.
pub type Games = Vec<Result<Record, InputError>>;

/// Gives the text of each game of a file in turn, and with the first whatever the file begins with.
pub type Writer = Box<dyn FnMut(&Record) -> Result<String, InputError>>;

/// A format for games.
#[derive(Clone, Copy)]
pub struct Format {
    /// Its name, which is also its files' ending.
    pub name: &'static str,
    /// Given the spec of the game that was asked for, reads a text if it is in this format.
    pub read: fn(&str, &str) -> Option<Games>,
    /// Begins a file.
    pub writer: fn() -> Writer,
}

/// A format that is not text, and is only read.
#[derive(Clone, Copy)]
pub struct Archive {
    /// Its files' ending.
    pub ending: &'static str,
    /// Reads a file, and any others that belong to it.
    pub read: fn(&Path) -> Result<Games, InputError>,
}

/// Our own, which takes any text.
pub const RECORDS: Format = Format {
    name: "record",
    read: |_, text| Some(Record::parse_all(text)),
    writer: || Box::new(|record| Ok(format!("{record}\n"))),
};
