//! Our own records: tags, and then the moves.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use plyforge_core::{InputError, Result, input_error, quoted};

use crate::Passage;
use crate::title::{is_blank_or_comment, past_titles};

/// Lines of moves are broken before they pass this width.
const WIDTH: usize = 79;

/// The games of a passage. One that cannot be read spoils only itself.
pub type Games = Vec<Result<Record>>;

/// One game as text. It knows no rules.
///
/// ```
/// # use plyforge_records::Record;
/// let record = Record::parse("[Game \"othello\"]\n\nf5 d6 {the perpendicular} c3\n")?;
/// assert_eq!(record.tag("game"), Some("othello"));
/// assert_eq!(record.moves, "f5 d6 c3");
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// Names and values, in order.
    pub tags: Vec<(String, String)>,
    /// The moves as one list, without comments.
    pub moves: String,
    /// What to write after some of the moves, by their index. Reading skips comments.
    pub comments: BTreeMap<usize, String>,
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

    /// Reads one game.
    pub fn parse(text: &str) -> Result<Record> {
        let (lines, warnings) = past_titles(text.into());
        let mut builder = RecordBuilder::default();
        builder.record.warnings = warnings;
        for (line, number) in lines {
            if builder.is_ended_by(line) {
                let message = format!("line {number}: a second game begins here; give a file with one");
                return builder.finish().and(Err(InputError::new(message)));
            }
            builder.read(line, number);
        }
        builder.finish()
    }

    /// Reads each game of a passage. Where its file has no tags, each line is a game.
    pub fn parse_all(passage: Passage) -> Games {
        let mut all_lines = passage.beginning.lines().chain(passage.text.lines());
        if !all_lines.any(|line| is_tag(line.trim_start())) {
            return Record::parse_each_line(passage, |moves| (moves.to_owned(), Record::default()));
        }
        let (lines, warnings) = past_titles(passage);
        let mut builder = RecordBuilder::default();
        let mut games = Games::new();
        for (line, number) in lines {
            if builder.is_ended_by(line) {
                games.push(std::mem::take(&mut builder).finish());
            }
            builder.read(line, number);
        }
        games.push(builder.finish());
        with_warnings(games, warnings)
    }

    /// Reads a game from each line that has one. `split` gives a line's moves, and a record of the rest.
    pub fn parse_each_line(passage: Passage, split: impl Fn(&str) -> (String, Record)) -> Games {
        let (lines, warnings) = past_titles(passage);
        let games = lines.filter(|(line, _)| !is_blank_or_comment(line)).map(|(line, number)| {
            let (moves, record) = split(line);
            let mut builder = RecordBuilder { record, ..RecordBuilder::default() };
            builder.read(&moves, number);
            builder.finish()
        });
        let is_game = |game: &Result<Record>| game.as_ref().ok() != Some(&Record::default());
        with_warnings(games.filter(is_game).collect(), warnings)
    }

    /// The numbers of its `Payoffs` tag.
    pub fn payoffs(&self) -> Option<Vec<f64>> {
        let number = |word: &str| word.parse().ok().filter(|payoff: &f64| payoff.is_finite());
        self.tag("Payoffs")?.split_whitespace().map(number).collect()
    }

    /// The `Payoffs` tag that holds these numbers.
    pub fn payoffs_tag(payoffs: &[f64]) -> (String, String) {
        ("Payoffs".to_owned(), payoffs.iter().map(f64::to_string).collect::<Vec<_>>().join(" "))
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

    /// The value of the first tag with this name, in any case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }

    /// The comment on a move, in braces that it cannot close.
    pub fn comment(&self, index: usize) -> Option<String> {
        let is_unfit = |letter: char| letter.is_control() || matches!(letter, '{' | '}');
        self.comments.get(&index).map(|text| format!("{{{}}}", text.replace(is_unfit, " ")))
    }

    /// What the player in a seat is called, or else its spec. Seats count from 0.
    pub fn player(&self, seat: usize) -> Option<&str> {
        ["Name", "Player"].into_iter().find_map(|tag| self.tag(&format!("{tag}{}", seat + 1)))
    }
}

/// Gives the first game the warnings about what stood before it.
fn with_warnings(mut games: Games, warnings: Vec<String>) -> Games {
    if let Some(first) = games.iter_mut().flatten().next() {
        first.warnings.splice(..0, warnings);
    }
    games
}

fn is_tag(line: &str) -> bool {
    line.starts_with('[') && line.contains('"')
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%'])
}

/// A record that is being read, from trimmed lines.
#[derive(Default)]
struct RecordBuilder {
    record: Record,
    error: Option<InputError>,
    /// Its tags' names, in lower case.
    names: HashSet<String>,
    follows_tag: bool,
    /// The line of the comment that is open.
    open_comment: Option<usize>,
}

impl RecordBuilder {
    /// A tag begins another game if it follows moves, or comes again after a gap. A comment that is
    /// left open ends at the next `Game`.
    fn is_ended_by(&self, line: &str) -> bool {
        let name = split_tag(line).map(|tag| tag.name.to_lowercase()).unwrap_or_default();
        let is_repeated = self.names.contains(&name) && (name == "game" || !self.follows_tag);
        match self.open_comment {
            Some(_) => name == "game",
            None => is_repeated || is_tag(line) && !self.record.moves.is_empty(),
        }
    }

    fn read(&mut self, mut line: &str, number: usize) {
        self.follows_tag = false;
        while self.open_comment.is_none() && line.starts_with('[') {
            let Some(tag) = split_tag(line) else {
                let fault = format!("expected a tag such as [Game \"name\"], found {}", quoted(line));
                self.error.get_or_insert(InputError::new(fault).at(format!("line {number}")));
                return;
            };
            self.names.insert(tag.name.to_lowercase());
            self.record.tags.push((tag.name.to_owned(), tag.value));
            (line, self.follows_tag) = (tag.rest.trim_start(), true);
        }
        if self.open_comment.is_none() && is_comment(line) {
            return;
        }
        let moves = &mut self.record.moves;
        for letter in line.chars().chain([' ']) {
            match (letter, self.open_comment) {
                ('}', Some(_)) => self.open_comment = None,
                (_, Some(_)) => {}
                _ if letter == '{' || letter.is_whitespace() => {
                    self.open_comment = (letter == '{').then_some(number);
                    moves.extend((!moves.is_empty() && !moves.ends_with(' ')).then_some(' '));
                }
                _ => moves.push(letter),
            }
        }
    }

    fn finish(self) -> Result<Record> {
        let RecordBuilder { mut record, error, open_comment, .. } = self;
        let unclosed = |number| input_error!("line {number}: a comment is not closed with }}");
        if let Some(error) = error.or(open_comment.map(unclosed)) {
            return Err(error);
        }
        if let (Some(text), None) = (record.tag("Payoffs"), record.payoffs()) {
            record.warnings.push(format!("the Payoffs {} are not numbers such as 1 -1", quoted(text)));
        }
        record.moves.truncate(record.moves.trim_end().len());
        Ok(record)
    }
}

pub(crate) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

/// A tag, and the text after it.
pub(crate) struct Tag<'a> {
    pub name: &'a str,
    pub value: String,
    /// Whether a quote in it is not escaped as it should be.
    pub is_sloppy: bool,
    pub rest: &'a str,
}

/// The tag that the text begins with. Its value ends at the first quote that has a `]` after it.
pub(crate) fn split_tag(text: &str) -> Option<Tag<'_>> {
    let inside = text.strip_prefix('[')?.trim_start();
    let (name, after) = inside.split_at(inside.find(['"', '[', ']', '\n']).filter(|&at| at > 0)?);
    let after = after.trim_start().strip_prefix('"')?;
    let rest = |quote: usize| after[quote + 1..].trim_start().strip_prefix(']');
    let (mut is_escaped, mut first, mut last) = (false, None, None);
    for (at, letter) in after.char_indices().take_while(|&(_, letter)| letter != '\n') {
        // A value may end in a backslash that was not meant to escape anything.
        last = if letter == '"' { Some(at) } else { last };
        if letter == '"' && !is_escaped {
            first = first.or(last);
            if rest(at).is_some() {
                break;
            }
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    let end = last?;
    Some(Tag {
        rest: rest(end)?,
        name: name.trim(),
        value: unescape(&after[..end]),
        is_sloppy: first != last,
    })
}

/// A tag's value without its backslashes.
fn unescape(escaped: &str) -> String {
    let (mut value, mut letters) = (String::new(), escaped.chars().peekable());
    while let Some(letter) = letters.next() {
        let unescaped = letters.next_if(|&next| letter == '\\' && matches!(next, '\\' | '"'));
        value.push(unescaped.unwrap_or(letter));
    }
    value
}

/// A tag's line.
pub(crate) fn write_tag(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}

/// The words in lines, after an empty one.
pub(crate) fn wrap(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let (mut text, mut column) = (String::new(), WIDTH);
    for word in words {
        let word = word.as_ref();
        let starts_line = column + 1 + word.len() > WIDTH;
        column = if starts_line { word.len() } else { column + 1 + word.len() };
        text.extend([if starts_line { "\n" } else { " " }, word]);
    }
    text + "\n"
}

impl fmt::Display for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tags.iter().try_for_each(|(name, value)| formatter.write_str(&write_tag(name, value)))?;
        let moves = self.moves.split_inclusive(if self.moves.contains(',') { ',' } else { ' ' }).enumerate();
        let words =
            moves.flat_map(|(index, mv)| mv.split_whitespace().map(str::to_owned).chain(self.comment(index)));
        formatter.write_str(&wrap(words))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_read_back_as_it_was_written() {
        let tags = vec![("Player1".to_owned(), r#"best:name="A \ ]B""#.to_owned())];
        let record = Record { tags, moves: ["8/5 6/5"; 40].join(", "), ..Record::default() };
        assert!(record.to_string().lines().all(|line| line.len() <= WIDTH));
        assert_eq!(Record::parse(&record.to_string()), Ok(record));
    }

    #[test]
    fn a_comment_may_span_lines_and_hold_brackets() {
        assert_eq!(Record::parse("# note\n4{one\n[two]}5\n").unwrap().moves, "4 5");
    }

    #[test]
    fn a_broken_record_is_refused_with_its_line() {
        for (text, message) in [
            ("\n[Game othello]", "line 2: expected a tag"),
            ("[", "line 1: expected a tag"),
            ("4 {oops\n5", "line 1: a comment is not closed"),
            ("[Game \"a\"]\n4\n[Game \"b\"]", "line 3: a second game"),
        ] {
            assert!(Record::parse(text).unwrap_err().to_string().starts_with(message), "{text}");
        }
    }

    #[test]
    fn titles_gaps_and_comments_leave_a_record_as_it_is() {
        let plain = Record::parse("[Game \"a\"]\n[Position \"b\"]\n\n4 5 6\n");
        for text in [
            "Club games\n=====\n\n[Game \"a\"]\n[Position \"b\"]\n4 5 6",
            "{from the club}\n[Game \"a\"]\n\n# a note\n[Position \"b\"]  \n4 5 6",
            "[Game \"a\"] [ Position \"b\" ] {both}\n4 5 6",
            "[Game \"a\"]\n[Position \"b\"]\n4 {as in\n[Event \"c\"]\n# 1} 5 {d} 6",
        ] {
            assert_eq!(Record::parse(text), plain, "{text}");
            assert_eq!(Record::parse_all(text.into()), std::slice::from_ref(&plain), "{text}");
        }
    }

    #[test]
    fn a_game_without_moves_and_one_with_an_open_comment_end_at_the_next() {
        let games = Record::parse_all("[Game \"a\"]\n\n[Game \"b\"]\n4 {oops\n[Game \"c\"]\n5".into());
        assert_eq!(Vec::from_iter(games.iter().map(Result::is_ok)), [true, false, true]);
    }

    #[test]
    fn a_title_above_lines_of_moves_is_no_game_and_is_warned_of_if_it_has_a_digit() {
        let read = |text: &str| {
            Vec::from_iter(
                Record::parse_all(text.into()).into_iter().flatten().map(|it| (it.moves, it.warnings)),
            )
        };
        assert_eq!(read("moves,result\n{a note}\n44\n\n45"), read("44\n45"));
        assert_eq!(read("2024 Open\n44")[0].1, ["line 1: '2024 Open' is passed over as a title"]);
        for text in ["6 enter\n44", "x 4 5\n44", "44\nnonsense", "sheer\nnonsense"] {
            assert_eq!(read(text).len(), 2, "{text}");
        }
    }

    #[test]
    fn payoffs_that_are_not_numbers_are_warned_of() {
        assert!(Record::parse("[Payoffs \"1-0\"]").unwrap().warnings[0].contains("not numbers"));
    }
}
