//! Reading a file's positions before their turn, without ever waiting for one that standard input has yet to bring.

use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use plyforge_analysis::Entry;
use plyforge_api::solve::Upcoming;
use plyforge_core::InputError;

/// Enough to keep many threads busy while one position takes long.
const AHEAD: usize = 1024;

pub struct ReadAhead {
    arrivals: Receiver<Result<Entry, InputError>>,
    reader: Option<JoinHandle<Option<()>>>,
    /// The next entries, as far as they are under the same rules.
    pub upcoming: Upcoming,
    /// The entry after those, if it has other rules.
    held: Option<Entry>,
    /// Whether the rest can be waited for, which is not so with a pipe.
    is_regular_file: bool,
}

impl ReadAhead {
    pub fn new(
        mut file: impl Iterator<Item = Result<Entry, InputError>> + Send + 'static,
        is_regular_file: bool,
    ) -> std::io::Result<ReadAhead> {
        let (sender, arrivals) = sync_channel(AHEAD);
        // It is joined only at the end of the file, since it may wait for standard input for ever.
        let reader =
            std::thread::Builder::new().spawn(move || file.try_for_each(|entry| sender.send(entry).ok()))?;
        Ok(ReadAhead {
            arrivals,
            reader: Some(reader),
            upcoming: Upcoming::new(),
            held: None,
            is_regular_file,
        })
    }
}

impl Iterator for ReadAhead {
    type Item = Result<Entry, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.upcoming.pop_front().or_else(|| self.held.take().map(Ok));
        let Some(next) = next.or_else(|| self.arrivals.recv().ok()) else {
            let failed = self.reader.take()?.join().is_err();
            return failed.then(|| Err(InputError::new("the rest of the file could not be read")));
        };
        let arrival =
            || if self.is_regular_file { self.arrivals.recv().ok() } else { self.arrivals.try_recv().ok() };
        while self.held.is_none()
            && self.upcoming.len() < AHEAD
            && let Some(entry) = arrival()
        {
            match entry {
                Ok(entry) if entry.new_rules.is_some() => self.held = Some(entry),
                entry => self.upcoming.push_back(entry),
            }
        }
        Some(next)
    }
}
