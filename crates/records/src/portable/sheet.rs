//! Writing one game as PGN or PDN.

use super::OUR_TAGS;
use crate::Record;
use crate::record::{wrap, write_tag};

/// What a game's own crate knows about writing one of its records.
pub struct Scoresheet<'a> {
    /// The tags that name the players, in seat order.
    pub players: [&'static str; 2],
    /// How the first seat's win, a draw and its loss are written.
    pub results: [&'a str; 3],
    /// The tags that give the rules and the first position.
    pub tags: Vec<(&'static str, String)>,
    /// The moves that both sides had made before the first.
    pub first_ply: usize,
    /// The moves, in the format's notation.
    pub moves: Vec<String>,
    /// Whether the result follows the moves, or `*` does.
    pub ends_with_result: bool,
}

impl Scoresheet<'_> {
    /// The seven usual tags, these, the record's others, and then the moves.
    pub fn write(self, record: &Record) -> String {
        let result = match record.payoffs().as_deref() {
            Some([first, second]) => self.results[usize::from(first <= second) + usize::from(first < second)],
            _ => "*",
        };
        let known = |name: &'static str, unknown| (name, record.tag(name).unwrap_or(unknown));
        let player = |colour: &'static str| {
            (colour, record.player(usize::from(self.players[1] == colour)).unwrap_or("?"))
        };
        let mut tags =
            vec![known("Event", "?"), known("Site", "?"), known("Date", "????.??.??"), known("Round", "?")];
        tags.extend([player("White"), player("Black"), ("Result", result)]);
        tags.extend(self.tags.iter().map(|(name, value)| (*name, value.as_str())));
        let mut text: String = tags.iter().map(|(name, value)| write_tag(name, value)).collect();
        let written = || tags.iter().map(|tag| tag.0).chain(OUR_TAGS).chain(["Player1", "Player2", "FEN"]);
        for (name, value) in &record.tags {
            if !written().any(|known| known.eq_ignore_ascii_case(name)) {
                text += &write_tag(&identifier(name), value);
            }
        }

        let numbered = (self.first_ply..).zip(&self.moves).map(|(ply, name)| match ply % 2 {
            0 => format!("{}. {name}", ply / 2 + 1),
            _ if ply == self.first_ply => format!("{}... {name}", ply / 2 + 1),
            _ => name.clone(),
        });
        let numbered =
            numbered.enumerate().flat_map(|(index, mv)| [mv].into_iter().chain(record.comment(index)));
        text + &wrap(numbered.chain([if self.ends_with_result { result } else { "*" }.to_owned()])) + "\n"
    }
}

/// A tag's name as both formats want it: a capital, and then letters, digits and underscores.
fn identifier(name: &str) -> String {
    let mut name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    if !name.starts_with(char::is_alphabetic) {
        name.insert(0, 'X');
    }
    name[..1].make_ascii_uppercase();
    name
}
