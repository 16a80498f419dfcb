//! The ways in which a player forfeits a game.

use std::fmt;

use plyforge_core::quoted;
use serde::{Deserialize, Serialize};

/// Why a game was forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cause {
    /// The program ended, or could not be started.
    Crash,
    /// It did not answer in time.
    Time,
    /// It wrote far more than an answer.
    Flood,
    /// It wrote something that its protocol does not allow.
    Rubbish,
    /// It chose a move that is not legal.
    Illegal,
    /// It gave up.
    Resigned,
}

const NAMES: [(Cause, &str); 6] = [
    (Cause::Crash, "crash"),
    (Cause::Time, "time"),
    (Cause::Flood, "flood"),
    (Cause::Rubbish, "rubbish"),
    (Cause::Illegal, "illegal"),
    (Cause::Resigned, "resigned"),
];

impl Cause {
    /// The cause in one word, as reports and results files have it.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The cause with this name.
    pub fn named(name: &str) -> Option<Cause> {
        NAMES.iter().find(|known| known.1 == name).map(|known| known.0)
    }
}

/// What a player did wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The kind of fault.
    pub cause: Cause,
    /// What happened, in words.
    pub detail: String,
    /// The end of the program's error output.
    pub errors: String,
}

impl Fault {
    /// A fault with no error output yet.
    pub fn new(cause: Cause, detail: impl Into<String>) -> Fault {
        Fault { cause, detail: detail.into(), errors: String::new() }
    }

    pub(crate) fn rubbish(line: &str, expected: &str) -> Fault {
        Fault::new(Cause::Rubbish, format!("it wrote {} where {expected} was expected", quoted(line)))
    }
}

/// Where a Python traceback says that the error was.
fn place_in_script(errors: &str) -> Option<String> {
    let (file, rest) = errors.rsplit_once("File \"")?.1.split_once("\", line ")?;
    let line: u32 = rest.split([',', '\n', '\r']).next()?.parse().ok()?;
    Some(format!(", at line {line} of {}", quoted(file.rsplit(['/', '\\']).next()?)))
}

/// One line: what happened, and the last thing that the program said.
impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.detail)?;
        let Some(last) = self.errors.lines().rfind(|line| !line.trim().is_empty()) else { return Ok(()) };
        let place = place_in_script(&self.errors).unwrap_or_default();
        write!(formatter, "; its error output ends {}{place}", quoted(last.trim()))
    }
}
