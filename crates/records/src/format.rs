//! Other programs' formats, as translations to and from our own records.

use std::io::Read;

use plyforge_core::Result;

use crate::tag::split_tag;
use crate::{Games, Neighbours, Passage, Record};

/// The games of a file, as they are read. If the file cannot be read further, the last says why.
pub type Stream = Box<dyn Iterator<Item = Result<Record>> + Send>;

/// A place between two lines of a file, which are trimmed.
pub struct LineBreak<'a> {
    /// The last line before it that is not blank.
    pub before: &'a str,
    /// The line after it.
    pub after: &'a str,
    /// The name of the file's first tag, if it has tags.
    pub first_tag: Option<&'a str>,
}

impl LineBreak<'_> {
    /// Whether a game's tags begin here. A comment may stand between two tags of one game.
    pub fn is_before_tags(&self) -> bool {
        let is_comment = self.before.ends_with('}') || self.before.starts_with([';', '%', '#']);
        let begins =
            |name: &str| !self.before.ends_with(']') && (Some(name) == self.first_tag || !is_comment);
        split_tag(self.after).is_some_and(|tag| begins(tag.name))
    }
}

/// Gives the text of each game of a file in turn, and with the first whatever the file begins with. The
/// records' moves have been [checked](crate::RecordRules::check).
pub type Writer = Box<dyn FnMut(&Record) -> Result<String>>;

/// A format for games.
#[derive(Clone, Copy)]
pub struct Format {
    /// Its name, which is also its files' ending.
    pub name: &'static str,
    /// Given the spec of the game that was asked for, reads a passage if its file is in this format.
    pub read: fn(&str, Passage) -> Option<Games>,
    /// Whether a file can be cut here, because a game begins. It may miss some such places.
    pub begins_game: fn(&LineBreak) -> bool,
    /// Begins a file.
    pub writer: fn() -> Writer,
    /// The parts of a record that its writer leaves out, such as `comments` or `the tag Event`.
    pub left_out: fn(&Record) -> Vec<String>,
}

/// A format that is not text, and is only read.
#[derive(Clone, Copy)]
pub struct Archive {
    /// Its files' ending.
    pub ending: &'static str,
    /// Whether a file that begins with these bytes is in it.
    pub recognises: fn(&[u8]) -> bool,
    /// Reads a file. Others beside it may belong to it.
    pub read: fn(Box<dyn Read + Send>, Neighbours) -> Result<Stream>,
}

/// Our own, which takes any text.
pub const RECORDS: Format = Format {
    name: "record",
    read: |_, passage| Some(Record::parse_all(passage)),
    begins_game: |line_break| line_break.first_tag.is_none() || line_break.is_before_tags(),
    writer: || Box::new(|record| Ok(format!("{record}\n"))),
    left_out: |_| Vec::new(),
};
