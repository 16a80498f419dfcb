//! The record of every line sent and received.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use plyforge_core::printable;

/// Where conversations with bots are written. In a line, `>` marks what the bot was sent, `<` its
/// answer, `!` its error output and `*` our remarks.
#[derive(Clone)]
pub struct Log {
    sink: Arc<dyn Fn(&str) + Send + Sync>,
    label: String,
    started: Instant,
}

impl Log {
    /// A log that hands each line to `sink`.
    pub fn new(sink: impl Fn(&str) + Send + Sync + 'static) -> Log {
        Log { sink: Arc::new(sink), label: String::new(), started: Instant::now() }
    }

    /// The same log, with these words on each line and its time counted from now.
    #[must_use]
    pub fn labelled(&self, label: &str) -> Log {
        Log { sink: self.sink.clone(), label: printable(label), started: Instant::now() }
    }

    /// Whether a file begins with a line of a log: the label of a handshake or of a game, a time, and who spoke.
    pub fn is_one(path: &Path) -> bool {
        let mut line = String::new();
        let _ = File::open(path).and_then(|file| BufReader::new(file.take(1 << 20)).read_line(&mut line));
        let words = Vec::from_iter(line.split_whitespace());
        let is_time_and_mark =
            |it: &[&str]| it[0].parse::<f64>().is_ok() && [">", "<", "!", "*"].contains(&it[1]);
        let is_labelled = line.starts_with("[handshake] ") || line.starts_with("[round ");
        is_labelled && words.windows(2).any(is_time_and_mark)
    }

    pub(crate) fn write(&self, mark: char, line: &str) {
        let seconds = self.started.elapsed().as_secs_f64();
        (self.sink)(&format!("{} {seconds:7.3} {mark} {}", self.label, printable(line)));
    }
}
