//! The part of a file that a format reads at one time.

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
}

impl<'a> From<&'a str> for Passage<'a> {
    fn from(text: &'a str) -> Passage<'a> {
        Passage { text, line: 1, is_last: true, beginning: text }
    }
}

impl<'a> Passage<'a> {
    /// Its lines, with their numbers.
    pub fn lines(&self) -> impl Iterator<Item = (&'a str, usize)> + Clone + use<'a> {
        self.text.lines().zip(self.line..)
    }
}
