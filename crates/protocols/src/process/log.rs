//! The record of every line sent and received.

use std::sync::Arc;
use std::time::Instant;

use plyforge_core::text::printable;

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

    pub(crate) fn write(&self, mark: char, line: &str) {
        (self.sink)(&format!(
            "{} {:7.3} {mark} {}",
            self.label,
            self.started.elapsed().as_secs_f64(),
            printable(line)
        ));
    }
}
