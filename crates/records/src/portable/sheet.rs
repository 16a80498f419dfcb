//! Writing one game as PGN or PDN.

use crate::movetext::{Syntax, WIDTH, words, wrap};
use crate::record::OUR_TAGS;
use crate::tag::write_tag;
use crate::{Line, Record};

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
    pub moves: Line,
    /// The sign that begins a comment which runs to the end of its line.
    pub line_comment: char,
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
        // A result that is neither a win nor a draw goes back into its tag.
        let other_result = record.tag("OriginalResult").filter(|_| result == "*");
        let mut tags =
            vec![known("Event", "?"), known("Site", "?"), known("Date", "????.??.??"), known("Round", "?")];
        tags.extend([player("White"), player("Black"), ("Result", other_result.unwrap_or(result))]);
        tags.extend(self.tags.iter().map(|(name, value)| (*name, value.as_str())));
        let mut text: String = tags.iter().map(|(name, value)| write_tag(name, value)).collect();
        let mut written = Vec::from_iter(tags.iter().map(|tag| tag.0).chain(OUR_TAGS));
        written
            .extend(["FEN", Record::FIRST_MOVE].into_iter().chain(other_result.and(Some("OriginalResult"))));
        // A player's spec stands in for a name that is missing.
        written.extend(
            [("Name1", "Player1"), ("Name2", "Player2")]
                .iter()
                .filter(|it| record.tag(it.0).is_none())
                .map(|it| it.1),
        );
        for (name, value) in &record.tags {
            if !written.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                let foreign = name
                    .strip_prefix("Original")
                    .filter(|name| OUR_TAGS.iter().any(|ours| ours.eq_ignore_ascii_case(name)));
                text += &write_tag(&identifier(foreign.unwrap_or(name)), value);
            }
        }

        let mut words = words(&self.moves, Syntax::Portable(self.line_comment), self.first_ply);
        words.push(if self.ends_with_result { result } else { "*" }.to_owned());
        format!("{text}\n{}\n\n", wrap(&words, WIDTH))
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
