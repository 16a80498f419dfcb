//! What an annotator writes beside a move: comments and marks.

use std::time::Duration;

use plyforge_core::{InputError, Result, input_error, quoted};
use serde::{Deserialize, Serialize};

/// A comment, with any commands such as `[%clk 0:03:00]` that it holds.
///
/// ```
/// # use plyforge_records::Comment;
/// assert_eq!(Comment::new("[%clk 0:03:00] my note").command("clk"), Some("0:03:00"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Comment {
    text: String,
    ends_with_line: bool,
}

impl Comment {
    /// A comment in braces. Braces cannot hold a `}`, so a text with one becomes a [line comment](Comment::line).
    pub fn new(text: &str) -> Comment {
        if text.contains('}') {
            return Comment::line(text);
        }
        let text = text.replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), " ");
        // A line that begins with a tag would be taken for the next game.
        let mut lines = text.trim().split('\n');
        let mut joined = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            let name = line.trim_start().strip_prefix('[');
            let is_like_tag = name.is_some_and(|name| name.matches(['"', '[', ']']).next() == Some("\""));
            if is_like_tag {
                joined.truncate(joined.trim_end().len());
                joined.extend([" ", line.trim_start()]);
            } else {
                joined.extend(["\n", line]);
            }
        }
        Comment { text: joined, ends_with_line: false }
    }

    /// A comment that runs to the end of its line.
    pub fn line(text: &str) -> Comment {
        Comment { text: text.replace(char::is_control, " ").trim().to_owned(), ends_with_line: true }
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a line comment.
    pub fn ends_with_line(&self) -> bool {
        self.ends_with_line
    }

    /// The value of its command with this name.
    pub fn command(&self, name: &str) -> Option<&str> {
        let mut commands = self.text.split("[%").skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
        commands
            .find_map(|command| Some(command.strip_prefix(name)?.strip_prefix(char::is_whitespace)?.trim()))
    }

    /// The time that its `clk` command says was left after the move.
    pub fn clock(&self) -> Option<Duration> {
        let mut parts = self.command("clk")?.split(':');
        let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))?;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

impl From<String> for Comment {
    fn from(text: String) -> Comment {
        Comment::new(&text)
    }
}

impl From<Comment> for String {
    fn from(comment: Comment) -> String {
        comment.text
    }
}

/// The signs that assess a position, or point out one of its features.
const SYMBOLS: &str = "#+-=/~±∓⩲⩱∞□⌓∆Δ→↑⇆⇄⊕⨁⊙⨀○⟳−–";
/// The assessments that are read when they are joined to a move, the longest first.
const JOINED: [&str; 14] = ["+/-", "-/+", "+/=", "=/+", "+-", "-+", "+=", "=+", "±", "∓", "⩲", "⩱", "∞", "□"];

/// A mark as its author wrote it: `!?`, PDN's `(!)` and `*`, a numeric annotation glyph such as `$14`, a symbol such
/// as `+=`, or `N` for a novelty.
///
/// ```
/// # use plyforge_records::Mark;
/// assert_eq!(Mark::split("Nf3!?"), ("Nf3", Vec::from_iter(Mark::parse("!?"))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Mark(String);

fn is_made_of(text: &str, letters: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letters.contains(letter))
}

impl Mark {
    /// The mark that a word is, if it is one. `-` and `--` stand for moves.
    pub fn parse(word: &str) -> Option<Mark> {
        let in_brackets = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let is_mark = is_made_of(word, "!?*")
            || in_brackets.is_some_and(|inside| is_made_of(inside, "!?"))
            || word.strip_prefix('$').is_some_and(|number| is_made_of(number, "0123456789"))
            || is_made_of(word, SYMBOLS) && word.chars().count() <= 4 && !is_made_of(word, "-−–")
            || ["N", "TN", "RR", "D"].contains(&word);
        is_mark.then(|| Mark(word.to_owned()))
    }

    /// A word without the marks that are joined to its end, and those marks.
    pub fn split(word: &str) -> (&str, Vec<Mark>) {
        if let Some(mark) = Mark::parse(word) {
            return ("", vec![mark]);
        }
        if word.ends_with(|letter: char| letter.is_ascii_alphanumeric()) {
            return (word, Vec::new());
        }
        let (rest, symbol) = JOINED
            .iter()
            .find_map(|symbol| Some((word.strip_suffix(symbol)?, *symbol)))
            .unwrap_or((word, ""));
        let name = rest.trim_end_matches(['!', '?', '*']);
        (name, [&rest[name.len()..], symbol].into_iter().filter_map(Mark::parse).collect())
    }

    /// As it is written.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether it says how good the move is.
    pub fn judges_move(&self) -> bool {
        self.0.contains(['!', '?']) || matches!(self.0.strip_prefix('$').map(str::parse), Some(Ok(1..=6)))
    }

    /// Whether it is written with no space after its move.
    pub(crate) fn is_suffix(&self) -> bool {
        self.0.starts_with(['!', '?', '*', '('])
    }
}

impl TryFrom<String> for Mark {
    type Error = InputError;

    fn try_from(text: String) -> Result<Mark> {
        Mark::parse(&text)
            .ok_or_else(|| input_error!("{} is not a mark such as !?, $14 or +=", quoted(&text)))
    }
}

impl From<Mark> for String {
    fn from(mark: Mark) -> String {
        mark.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_taken_off_a_move_but_its_check_and_its_promotion_are_not() {
        for (word, name, marks) in [
            ("Qh5+!?", "Qh5+", "!?"),
            ("Nf6!+-", "Nf6", "! +-"),
            ("e8=N", "e8=N", ""),
            ("32-28*", "32-28", "*"),
            ("1-", "1-", ""),
            ("--", "--", ""),
            ("N", "", "N"),
        ] {
            let (found, found_marks) = Mark::split(word);
            assert_eq!(
                (found, &*Vec::from_iter(found_marks.iter().map(Mark::text)).join(" ")),
                (name, marks)
            );
        }
    }

    #[test]
    fn a_clock_is_read_from_among_other_commands() {
        let clock = |text| Comment::new(text).clock();
        assert_eq!(clock("[%eval 0.2] [%clk 1:02:03.5]"), Some(Duration::from_secs_f64(3723.5)));
        assert_eq!([clock("[%clkx 1]"), clock("[%clk -1]"), clock("[%clk 1")], [None; 3]);
    }
}
