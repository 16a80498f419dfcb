//! Errors, and users' text made fit for their messages.

use std::fmt::Display;

/// Bad input, explained in one line that says what is wrong and where.
///
/// ```
/// # use plyforge_core::InputError;
/// let error = InputError::unknown("game", "otello", ["connect4", "othello"]).at("line 3");
/// assert_eq!(error.to_string(), "line 3: unknown game 'otello'; did you mean 'othello'?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
}

impl InputError {
    /// An error with this message, in which any control characters are escaped.
    pub fn new(message: impl Into<String>) -> InputError {
        let message = message.into();
        let is_plain = !message.contains(char::is_control);
        InputError { message: if is_plain { message } else { printable(&message) } }
    }

    /// A name that is none of the `known` ones. The message suggests the nearest, or lists them.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> InputError {
        let known: Vec<&str> = known.into_iter().collect();
        let advice = match nearest(name, &known) {
            Some(near) => format!("did you mean '{near}'?"),
            None if known.is_empty() => "there are none".to_owned(),
            None => format!("choose from {}", known.join(", ")),
        };
        InputError::new(format!("unknown {kind} {}; {advice}", quoted(name)))
    }

    /// The same error, with the place where it was found in front.
    #[must_use]
    pub fn at(self, place: impl Display) -> InputError {
        InputError::new(format!("{place}: {}", self.message))
    }
}

/// A result whose error, unless another is named, is bad input.
pub type Result<T, E = InputError> = std::result::Result<T, E>;

/// An [`InputError`] whose message is written as for `format!`.
#[macro_export]
macro_rules! input_error {
    ($($message:tt)+) => { $crate::InputError::new(format!($($message)+)) };
}

/// Returns from the function with an [`input_error!`].
#[macro_export]
macro_rules! bail {
    ($($message:tt)+) => { return Err($crate::input_error!($($message)+).into()) };
}

/// Returns from the function with an [`input_error!`], unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => { if !$condition { $crate::bail!($($message)+) } };
}

/// Why work could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// Something else went wrong, as when the disk is full.
    #[error("{0}")]
    Failed(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Failed(error.to_string())
    }
}

fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.chars().take(40).collect::<String>().to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = &candidate.to_lowercase();
        strsim::jaro_winkler(&name, candidate)
            .max(strsim::normalized_damerau_levenshtein(&name, candidate) + 0.2)
    };
    let (likeness, best) =
        known.iter().map(|&candidate| (likeness(candidate), candidate)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.8).then_some(best)
}

/// The first of some attempts that succeeds, or else the first's failure. None is made after a success.
pub fn first_success<T, E>(mut attempts: impl Iterator<Item = Result<T, E>>) -> Option<Result<T, E>> {
    Some(attempts.next()?.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error))))
}

/// A user's text made fit for a one-line message: in quotes, shortened, control characters escaped.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 100;
    let shown: String = text.chars().take(LONGEST).collect();
    let more = if shown.len() < text.len() { "..." } else { "" };
    format!("'{}{more}'", printable(&shown))
}

/// The text with its control characters escaped, so that a terminal shows them and obeys none.
pub fn printable(text: &str) -> String {
    let show =
        |letter: char| if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() };
    text.chars().map(show).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_like_no_other_gets_the_list() {
        let error = InputError::unknown("player", "zzz", ["best", "mcts"]);
        assert_eq!(error.to_string(), "unknown player 'zzz'; choose from best, mcts");
    }

    #[test]
    fn quoted_text_cannot_break_the_line_or_drive_the_terminal() {
        assert_eq!(quoted("a\nb\x1b[2J"), r"'a\nb\u{1b}[2J'");
        assert!(quoted(&"x".repeat(5000)).len() < 110);
    }
}
