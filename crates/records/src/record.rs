//! One game: its tags, and its tree of moves.

use plyforge_core::{MAX_SEATS, Result};

use crate::Line;
use crate::tag::find_tag;

/// The games of a passage. One that cannot be read spoils only itself.
pub type Games = Vec<Result<Record>>;

/// The tags that give each seat's name, and its player's spec.
const PLAYER_TAGS: [[&str; 2]; MAX_SEATS] =
    [["Name1", "Player1"], ["Name2", "Player2"], ["Name3", "Player3"], ["Name4", "Player4"]];

/// The tags with a meaning in our own records. Another program's get `Original` in front.
pub(crate) const OUR_TAGS: [&str; 5] = ["Game", "Position", "Payoffs", "Name1", "Name2"];

/// One game. It knows no rules.
///
/// ```
/// # use plyforge_records::Record;
/// let record = Record::parse("[Game \"othello\"]\n\nf5 d6 {the perpendicular} c3\n")?;
/// assert_eq!(record.tag("game"), Some("othello"));
/// assert_eq!(record.moves.text(), "f5 d6 c3");
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Names and values, in order.
    pub tags: Vec<(String, String)>,
    /// The main line, with all its annotations.
    pub moves: Line,
    /// The line of its file that it begins on, or 0 if the file has no lines.
    pub line: usize,
    /// Where each move stood, if another format has its own way to count them.
    pub places: Vec<String>,
    /// What was wrong with its text, but could be read past.
    pub warnings: Vec<String>,
}

impl Record {
    /// The tag that says how many of the first moves were given to the players, and not chosen by them.
    pub const OPENING_PLIES: &str = "OpeningPlies";

    /// The tag that names the program which wrote a file.
    pub const GENERATOR: &str = "Generator";

    /// The tag for the number of the first move, in a game whose positions do not have it.
    pub const FIRST_MOVE: &str = "FirstMove";

    /// Whether it has neither tags nor moves.
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.moves.is_empty()
    }

    /// The numbers of its `Payoffs` tag.
    pub fn payoffs(&self) -> Option<Vec<f64>> {
        let number = |word: &str| word.parse().ok().filter(|payoff: &f64| payoff.is_finite());
        self.tag("Payoffs")?.split_whitespace().map(number).collect()
    }

    /// The `Payoffs` tag that holds these numbers.
    pub fn payoffs_tag(payoffs: &[f64]) -> (String, String) {
        // Most games end in one of these, and writing a float is slow.
        let text = match *payoffs {
            [1.0, -1.0] => "1 -1".to_owned(),
            [-1.0, 1.0] => "-1 1".to_owned(),
            _ => payoffs.iter().map(f64::to_string).collect::<Vec<_>>().join(" "),
        };
        ("Payoffs".to_owned(), text)
    }

    /// How many of its first moves were given to the players as an opening, and so were nobody's choice.
    pub fn opening_plies(&self) -> usize {
        self.tag(Record::OPENING_PLIES).and_then(|plies| plies.trim().parse().ok()).unwrap_or(0)
    }

    /// The `OpeningPlies` tag that says so, if there are any.
    pub fn opening_tag(plies: usize) -> Option<(String, String)> {
        (plies > 0).then(|| (Record::OPENING_PLIES.to_owned(), plies.to_string()))
    }

    /// The tag of a game that has no result, even if its last position could be claimed as a draw.
    pub fn no_result_tag() -> (String, String) {
        ("Result".to_owned(), "*".to_owned())
    }

    /// The tag of a game whose result was adjudicated, in the words of the PGN standard.
    pub fn adjudication_tag() -> (String, String) {
        ("Termination".to_owned(), "adjudication".to_owned())
    }

    /// Whether it has that tag.
    pub fn is_adjudicated(&self) -> bool {
        let (name, value) = Record::adjudication_tag();
        self.tag(&name).is_some_and(|given| given.eq_ignore_ascii_case(&value))
    }

    /// The value of the first tag with this name, in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// How many numbered moves its author counts before the first one.
    pub fn earlier_moves(&self) -> usize {
        let first = self.tag(Record::FIRST_MOVE).and_then(|number| number.parse::<u16>().ok());
        usize::from(first.unwrap_or(1).saturating_sub(1))
    }

    /// What the player in a seat is called, or else its spec. Seats count from 0.
    pub fn player(&self, seat: usize) -> Option<&str> {
        PLAYER_TAGS.get(seat)?.iter().find_map(|name| self.tag(name))
    }

    /// The players that it names, in seat order.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        (0..MAX_SEATS).filter_map(|seat| self.player(seat))
    }

    /// What a format leaves out that holds no annotations, and only the tags that `holds` accepts.
    pub fn beyond_moves_and(&self, holds: impl Fn(&str) -> bool) -> Vec<String> {
        let is_known = |value: &str| !value.trim_matches(['?', '.', '*']).is_empty();
        let tags = self.tags.iter().filter(|(name, value)| !holds(name) && is_known(value));
        let tags = tags.map(|(name, _)| format!("the tag {name}"));
        self.moves.kinds_of_annotation().into_iter().map(str::to_owned).chain(tags).collect()
    }
}
