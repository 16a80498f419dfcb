//! The part of a file that a format reads at one time.

use std::any::Any;
use std::cell::RefCell;

/// What a format remembers of one passage for the next, such as the header of a match that goes on.
pub type Memory = RefCell<Option<Box<dyn Any + Send>>>;

/// Some whole games of a file.
#[derive(Clone, Copy, Debug)]
pub struct Passage<'a> {
    /// Their text.
    pub text: &'a str,
    /// The line of the file that it begins on.
    pub line: usize,
    /// Whether the file ends with it.
    pub is_last: bool,
    /// How the file begins, which decides the format of all of it.
    pub beginning: &'a str,
    /// Whether a game of this name exists. A `Game` tag that names none is another program's.
    pub is_game: fn(&str) -> bool,
    /// The same for all passages of a file, if it has several.
    pub memory: Option<&'a Memory>,
}

impl<'a> From<&'a str> for Passage<'a> {
    fn from(text: &'a str) -> Passage<'a> {
        Passage { text, line: 1, is_last: true, beginning: text, is_game: |_| true, memory: None }
    }
}

impl<'a> Passage<'a> {
    /// Its lines, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (&'a str, usize)> + Clone + use<'a> {
        self.text.lines().zip(self.line..)
    }
}
