//! Our own records: tags, and then the moves.

use std::collections::BTreeMap;
use std::fmt;

use plyforge_core::{InputError, quoted};

/// Lines of moves are broken before they pass this width.
const WIDTH: usize = 79;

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
    /// Reads one game.
    pub fn parse(text: &str) -> Result<Record, InputError> {
        Record::parse_lines(text.lines().zip(1..))
    }

    /// Reads each game of a file. Where the file has no tags, each line is a game.
    pub fn parse_all(text: &str) -> Vec<Result<Record, InputError>> {
        let is_text =
            |(line, _): &(&str, usize)| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '%']);
        let (lines, is_tag): (Vec<_>, _) = (text.lines().zip(1..).filter(is_text).collect(), |line: &str| {
            line.trim_start().starts_with('[') && line.contains('"')
        });
        let has_tags = lines.iter().any(|line| is_tag(line.0));
        // Tags begin a game if they come after moves or after a gap.
        let games = lines.chunk_by(|a, b| has_tags && (!is_tag(b.0) || is_tag(a.0) && a.1 + 1 == b.1));
        games.map(|game| Record::parse_lines(game.iter().copied())).collect()
    }

    /// The numbers of its `Payoffs` tag.
    pub fn payoffs(&self) -> Option<Vec<f64>> {
        self.tag("Payoffs")?
            .split_whitespace()
            .map(|word| word.parse().ok().filter(|payoff: &f64| payoff.is_finite()))
            .collect()
    }

    /// The `Payoffs` tag that holds these numbers.
    pub fn payoffs_tag(payoffs: &[f64]) -> (String, String) {
        ("Payoffs".to_owned(), payoffs.iter().map(f64::to_string).collect::<Vec<_>>().join(" "))
    }

    fn parse_lines<'a>(lines: impl Iterator<Item = (&'a str, usize)>) -> Result<Record, InputError> {
        let (mut tags, mut words, mut open_comment) = (Vec::new(), String::new(), None);
        for (line, number) in lines.map(|(line, number)| (line.trim(), number)) {
            let here = |error: InputError| error.at(format!("line {number}"));
            if open_comment.is_none() && line.starts_with('[') {
                if !words.trim().is_empty() {
                    return Err(here(InputError::new("a second game begins here; give a file with one")));
                }
                tags.push(read_tag(line).map_err(here)?);
            } else if open_comment.is_some() || !line.starts_with(['#', '%']) {
                for letter in line.chars().chain([' ']) {
                    match (letter, open_comment) {
                        ('{', None) => open_comment = Some(number),
                        ('}', Some(_)) => (open_comment, words) = (None, words + " "),
                        (_, None) => words.push(letter),
                        (_, Some(_)) => {}
                    }
                }
            }
        }
        match open_comment {
            Some(number) => Err(InputError::new(format!("line {number}: a comment is not closed with }}"))),
            None => Ok(Record {
                tags,
                moves: words.split_whitespace().collect::<Vec<_>>().join(" "),
                ..Record::default()
            }),
        }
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

pub(crate) fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

fn read_tag(line: &str) -> Result<(String, String), InputError> {
    let refusal =
        || InputError::new(format!("expected a tag such as [Game \"name\"], found {}", quoted(line)));
    let inside = line[1..].strip_suffix(']').and_then(|inside| inside.trim_end().strip_suffix('"'));
    let (name, escaped) = inside.and_then(|inside| inside.split_once('"')).ok_or_else(refusal)?;
    Ok((name.trim().to_owned(), unescape(escaped)))
}

/// A tag's value without its backslashes.
pub(crate) fn unescape(escaped: &str) -> String {
    let (mut value, mut letters) = (String::new(), escaped.chars().peekable());
    while let Some(letter) = letters.next() {
        let unescaped = letters.next_if(|&next| letter == '\\' && matches!(next, '\\' | '"'));
        value.push(unescaped.unwrap_or(letter));
    }
    value
}

/// A tag's line.
pub(crate) fn write_tag(name: &str, value: &str) -> String {
    format!(
        "[{name} \"{}\"]\n",
        value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
    )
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
}
