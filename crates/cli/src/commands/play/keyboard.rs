//! What the person types. It is read on a thread of its own, so that Ctrl-C is noticed meanwhile.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use plyforge_core::InputError;
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_search::Watch;

pub struct Keyboard(Receiver<Result<String, InputError>>);

impl Keyboard {
    pub fn open() -> Keyboard {
        let (sender, receiver) = sync_channel(0);
        std::thread::spawn(move || match Lines::open(Path::new("-"), Some(TextEncoding::UTF_8)) {
            Ok(mut lines) => lines.try_for_each(|line| sender.send(line)),
            Err(error) => sender.send(Err(error)),
        });
        Keyboard(receiver)
    }

    /// The next line, or `None` at the end of the input or on Ctrl-C.
    pub fn line(&self, watch: &Watch) -> Result<Option<String>, InputError> {
        while !watch.is_stopped() {
            match self.0.recv_timeout(Duration::from_millis(50)) {
                Ok(line) => return line.map(Some),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(None)
    }
}
