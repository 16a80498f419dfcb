//! SGF's trees of nodes with properties, and the names that backgammon gives to points and tags.

use plyforge_core::{Result, Seat, bail, input_error, quoted};

use crate::board::{BAR, OFF};

/// The properties that are tags, each with the tag's name. The names are those of a `.mat` header.
pub(super) const TAGS: [(&str, &str); 9] = [
    ("PW", "Name1"),
    ("PB", "Name2"),
    ("WR", "Player1Elo"),
    ("BR", "Player2Elo"),
    ("EV", "Event"),
    ("RO", "Round"),
    ("PC", "Site"),
    ("DT", "EventDate"),
    ("AN", "Annotator"),
];
/// The properties of the seats' moves.
pub(super) const COLOURS: [&str; 2] = ["W", "B"];

pub(super) fn letter(seat: Seat, point: u8) -> char {
    char::from(match point {
        BAR => b'y',
        OFF => b'z',
        _ if seat == Seat::FIRST => b'a' + point - 1,
        _ => b'a' + 24 - point,
    })
}

pub(super) fn point(seat: Seat, name: char) -> Option<u8> {
    (OFF..=BAR).find(|&point| letter(seat, point) == name)
}

pub(super) fn escaped(value: &str) -> String {
    value.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ")
}

/// A node's properties, each with its values.
#[derive(Default)]
pub(super) struct Node {
    pub line: usize,
    properties: Vec<(String, Vec<String>)>,
}

impl Node {
    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.properties.iter().filter(move |it| it.0 == name).flat_map(|it| &it.1).map(|value| value.trim())
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }
}

/// The main line of a game, which is its first variation wherever it has several.
#[derive(Default)]
pub(super) struct MainLine {
    pub nodes: Vec<Node>,
    pub has_variations: bool,
}

/// The games of a text that begins on this line. Anything between them is passed over.
pub(super) struct Scanner<'a> {
    pub rest: &'a str,
    pub line: usize,
}

impl Scanner<'_> {
    fn next_letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        self.line += usize::from(letter == '\n');
        Some(letter)
    }

    fn value(&mut self) -> Result<String> {
        let (mut value, line) = (String::new(), self.line);
        let unclosed = || input_error!("line {line}: a [ is not closed");
        loop {
            match self.next_letter().ok_or_else(unclosed)? {
                ']' => return Ok(value),
                '\\' => value.extend(self.next_letter().filter(|&letter| letter != '\n')),
                letter => value.push(letter),
            }
        }
    }

    /// Reads on from a game's opening bracket.
    fn game(&mut self) -> Result<MainLine> {
        let (mut game, mut name, mut depth, mut is_main, line) =
            (MainLine::default(), String::new(), 1, true, self.line);
        while depth > 0 {
            match self.next_letter() {
                None => bail!("line {line}: the game is not closed by a )"),
                Some('(') => (depth, game.has_variations) = (depth + 1, game.has_variations || !is_main),
                Some(')') => (depth, is_main) = (depth - 1, false),
                Some(';') if is_main => game.nodes.push(Node { line: self.line, ..Node::default() }),
                Some('[') => {
                    let (name, value) = (std::mem::take(&mut name), self.value()?);
                    let Some(node) = game.nodes.last_mut().filter(|_| is_main) else { continue };
                    match node.properties.last_mut() {
                        Some(last) if name.is_empty() => last.1.push(value),
                        _ => node.properties.push((name, vec![value])),
                    }
                }
                Some(letter @ 'A'..='Z') => name.push(letter),
                Some(letter) if letter == ';' || letter.is_whitespace() || letter.is_ascii_lowercase() => {}
                Some(letter) => {
                    bail!("line {}: {} is no part of SGF", self.line, quoted(&letter.to_string()))
                }
            }
        }
        Ok(game)
    }
}

impl Iterator for Scanner<'_> {
    type Item = Result<MainLine>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.next_letter()? != '(' || !self.rest.trim_start().starts_with(';') {}
        Some(self.game())
    }
}
