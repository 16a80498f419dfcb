//! Reading what a bot writes, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{Receiver, SyncSender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::Builder;
use std::time::Duration;

use super::Log;

/// No answer is longer.
const LONGEST_LINE: u64 = 1 << 18;
/// This much of the end of the error output is kept.
const TAIL: usize = 2000;
/// This much of one process's error output is logged.
const MOST_LOGGED: usize = 1 << 20;

pub(super) enum Output {
    Line(String),
    /// A line that does not end.
    Endless,
}

/// The next line, or as much of it as a line may hold.
fn read_line(source: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    source.take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&count| count > 0).map(|_| line)
}

fn text(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim_start_matches('\u{feff}').trim_end().to_owned()
}

/// Hands the lines over until they end or nobody listens. A bot that writes too fast has to wait.
pub(super) fn read_answers(source: impl Read, listener: &SyncSender<Output>) {
    let mut source = BufReader::new(source);
    while let Some(line) = read_line(&mut source) {
        let output =
            if line.len() as u64 == LONGEST_LINE { Output::Endless } else { Output::Line(text(&line)) };
        if listener.send(output).is_err() {
            return;
        }
    }
}

/// The end of the error output.
pub(super) struct ErrorTail {
    kept: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the output has ended.
    ended: Receiver<()>,
}

impl ErrorTail {
    /// Starts a thread that reads to the end, so that a bot that writes much is never held up.
    pub(super) fn read(source: impl Read + Send + 'static, log: Option<Log>) -> io::Result<ErrorTail> {
        let (reading, ended) = channel();
        let tail = ErrorTail { kept: Arc::default(), ended };
        let kept = tail.kept.clone();
        let mut source = BufReader::new(source);
        let mut logged = 0;
        Builder::new().spawn(move || {
            while let Some(line) = read_line(&mut source) {
                if logged < MOST_LOGGED {
                    logged += line.len() + 40;
                    let shown = if logged < MOST_LOGGED { &line[..] } else { b"(the rest is not logged)" };
                    log.iter().for_each(|log| log.write('!', &text(shown)));
                }
                let mut bytes = kept.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend(&line[line.len().saturating_sub(TAIL)..]);
                let excess = bytes.len().saturating_sub(TAIL);
                bytes.drain(..excess);
            }
            drop(reading);
        })?;
        Ok(tail)
    }

    /// The text, once the bot has been ended.
    pub(super) fn text(&self) -> String {
        let _ = self.ended.recv_timeout(Duration::from_secs(1));
        text(self.kept.lock().unwrap_or_else(PoisonError::into_inner).make_contiguous())
    }
}
