//! Reading the interface's lines ahead, since later ones cut a search short.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel, sync_channel};
use std::time::{Duration, Instant};

use plyforge_core::Result;
use plyforge_files::text::Lines;
use plyforge_search::Watch;

use super::split;
use crate::thinking::{BACKLOG, GRACE_AFTER_INPUT};

const POLL_PERIOD: Duration = Duration::from_millis(10);

/// What has come after a line.
#[derive(Clone, Default)]
pub(super) struct FollowingInput {
    /// A `ping` stops this.
    pub ping: Watch,
    /// `quit` or the end of the input stops this.
    end: Watch,
}

/// The lines before `quit`.
pub(super) fn read_ahead(input: Lines) -> Receiver<(Result<String>, FollowingInput)> {
    let (sender, lines) = sync_channel(BACKLOG);
    std::thread::spawn(move || {
        let mut following = FollowingInput::default();
        for line in input {
            match split(line.as_deref().unwrap_or_default()).0 {
                "quit" => break,
                "ping" => std::mem::take(&mut following.ping).stop(),
                _ => {}
            }
            if sender.send((line, following.clone())).is_err() {
                break;
            }
        }
        following.end.stop();
    });
    lines
}

impl FollowingInput {
    /// Runs a search. A `ping` stops it after `grace`, and the end of the input after [`GRACE_AFTER_INPUT`].
    pub fn run_search<T>(&self, grace: Duration, search: impl FnOnce(Watch) -> T) -> T {
        let (watch, started) = (&Watch::default(), Instant::now());
        std::thread::scope(|scope| {
            let (_searching, ended) = channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(POLL_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    let is_due = |sign: &Watch, time| sign.is_stopped() && started.elapsed() >= time;
                    if is_due(&self.ping, grace) || is_due(&self.end, GRACE_AFTER_INPUT) {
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

    fn read(text: &'static str) -> Vec<(String, FollowingInput)> {
        let lines = read_ahead(Lines::new(text.as_bytes(), "test", None).unwrap());
        lines.iter().map(|(line, following)| (line.unwrap(), following)).collect()
    }

    #[test]
    fn a_ping_concerns_the_lines_before_it_and_the_end_all_of_them() {
        let lines = read("go\r\n ping 1\r\ngo\r\npings\r\nquit\r\nping 2\r\n");
        let pinged: Vec<bool> = lines.iter().map(|(_, following)| following.ping.is_stopped()).collect();
        assert_eq!(pinged, [true, false, false, false]);
        assert!(lines.iter().all(|(_, following)| following.end.is_stopped()));
    }

    /// Whether a search that waits to be stopped is stopped. Only a failing test waits for long.
    fn is_stopped(following: &FollowingInput, grace: Duration, polls: u32) -> bool {
        following.run_search(grace, |watch| {
            (0..polls).any(|_| {
                std::thread::sleep(POLL_PERIOD);
                watch.is_stopped()
            })
        })
    }

    #[test]
    fn a_ping_stops_a_search_once_that_has_had_its_grace() {
        // The input has not ended, so nothing but the ping can stop the search.
        let following = FollowingInput::default();
        assert!(!is_stopped(&following, Duration::ZERO, 5));
        following.ping.stop();
        assert!(!is_stopped(&following, Duration::MAX, 5));
        assert!(is_stopped(&following, Duration::ZERO, 3000));
    }
}
