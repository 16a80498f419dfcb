//! Reading the interface's lines ahead, since later ones cut a search short.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel, sync_channel};
use std::time::{Duration, Instant};

use plyforge_core::InputError;
use plyforge_core::text::Lines;
use plyforge_search::Watch;

use super::split;
use crate::thinking::{BACKLOG, LAST_WORDS};

const POLL_PERIOD: Duration = Duration::from_millis(10);

/// What has come after a line.
#[derive(Clone, Default)]
pub(super) struct Sequel {
    /// A `ping` stops this.
    pub ping: Watch,
    /// `quit` or the end of the input stops this.
    end: Watch,
}

/// The lines before `quit`.
pub(super) fn read_ahead(input: Lines) -> Receiver<(Result<String, InputError>, Sequel)> {
    let (sender, lines) = sync_channel(BACKLOG);
    std::thread::spawn(move || {
        let mut sequel = Sequel::default();
        for line in input {
            match split(line.as_deref().unwrap_or_default()).0 {
                "quit" => break,
                "ping" => std::mem::take(&mut sequel.ping).stop(),
                _ => {}
            }
            if sender.send((line, sequel.clone())).is_err() {
                break;
            }
        }
        sequel.end.stop();
    });
    lines
}

impl Sequel {
    /// Runs a search. A `ping` stops it once it has had `grace`, and the end once it has had its last words.
    pub fn heed<T>(&self, grace: Duration, search: impl FnOnce(Watch) -> T) -> T {
        let (watch, started) = (&Watch::default(), Instant::now());
        std::thread::scope(|scope| {
            let (_searching, ended) = channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(POLL_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    let is_due = |sign: &Watch, time| sign.is_stopped() && started.elapsed() >= time;
                    if is_due(&self.ping, grace) || is_due(&self.end, LAST_WORDS) {
                        watch.stop();
                    }
                }
            });
            search(watch.clone())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &'static str) -> Vec<(String, Sequel)> {
        let lines = read_ahead(Lines::new(text.as_bytes(), "test").unwrap());
        lines.iter().map(|(line, sequel)| (line.unwrap(), sequel)).collect()
    }

    #[test]
    fn a_ping_concerns_the_lines_before_it_and_the_end_all_of_them() {
        let lines = read("go\r\n ping 1\r\ngo\r\npings\r\nquit\r\nping 2\r\n");
        let pinged: Vec<bool> = lines.iter().map(|(_, sequel)| sequel.ping.is_stopped()).collect();
        assert_eq!(pinged, [true, false, false, false]);
        assert!(lines.iter().all(|(_, sequel)| sequel.end.is_stopped()));
    }

    /// Whether a search that waits to be stopped is stopped. Only a failing test waits for long.
    fn is_stopped(sequel: &Sequel, grace: Duration, polls: u32) -> bool {
        sequel.heed(grace, |watch| {
            (0..polls).any(|_| {
                std::thread::sleep(POLL_PERIOD);
                watch.is_stopped()
            })
        })
    }

    #[test]
    fn a_ping_stops_a_search_once_that_has_had_its_grace() {
        // The input has not ended, so nothing but the ping can stop the search.
        let sequel = Sequel::default();
        assert!(!is_stopped(&sequel, Duration::ZERO, 5));
        sequel.ping.stop();
        assert!(!is_stopped(&sequel, Duration::MAX, 5));
        assert!(is_stopped(&sequel, Duration::ZERO, 3000));
    }
}
