//! Reading what a bot writes, in bounded memory.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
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

/// The end of the error output, and whether it has ended.
#[derive(Clone, Default)]
pub(super) struct Tail(Arc<(Mutex<Kept>, Condvar)>);

#[derive(Default)]
struct Kept {
    bytes: VecDeque<u8>,
    ended: bool,
}

impl Tail {
    /// Reads to the end, so that a talkative bot is never held up.
    pub(super) fn read(&self, source: impl Read, log: Option<Log>) {
        let (mut source, mut logged, (kept, ended)) = (BufReader::new(source), 0, &*self.0);
        while let Some(line) = read_line(&mut source) {
            if let Some(log) = log.as_ref().filter(|_| logged < MOST_LOGGED) {
                logged += line.len() + 40;
                log.write(
                    '!',
                    &if logged < MOST_LOGGED { text(&line) } else { "(the rest is not logged)".to_owned() },
                );
            }
            let bytes = &mut kept.lock().unwrap_or_else(PoisonError::into_inner).bytes;
            bytes.extend(&line[line.len().saturating_sub(TAIL)..]);
            bytes.drain(..bytes.len().saturating_sub(TAIL));
        }
        kept.lock().unwrap_or_else(PoisonError::into_inner).ended = true;
        ended.notify_all();
    }

    /// The text, once the bot has been ended.
    pub(super) fn text(&self) -> String {
        let (kept, ended) = &*self.0;
        let kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = ended.wait_timeout_while(kept, Duration::from_secs(1), |kept| !kept.ended);
        text(waited.unwrap_or_else(PoisonError::into_inner).0.bytes.make_contiguous())
    }
}
