//! What WebAssembly has to ask its page for, since it has no system of its own: the time, randomness and files.
//! `web/site/program.js` answers.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ops::{Add, Sub};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

#[link(wasm_import_module = "plyforge")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// From 0 up to 1.
    pub(crate) safe fn random() -> f64;
    /// Negative if there is no such file.
    fn file_size(name: *const u8, length: usize) -> isize;
    /// Copies the file whose size was asked for last.
    fn read_file(into: *mut u8);
}

/// A file of the site, or a part of the request. If the page has yet to download the file, this never returns: the
/// page abandons the request, and makes it again when it has the file.
pub fn file(name: &str) -> Option<Vec<u8>> {
    // SAFETY: the page reads only the name, and writes as many bytes as it has said that the file has.
    unsafe {
        let mut bytes = vec![0; file_size(name.as_ptr(), name.len()).try_into().ok()?];
        read_file(bytes.as_mut_ptr());
        Some(bytes)
    }
}

/// See [`shipped`](crate::shipped).
pub fn shipped(name: &'static str) -> &'static [u8] {
    static READ: Mutex<BTreeMap<&str, &[u8]>> = Mutex::new(BTreeMap::new());
    let read = || &*file(name).unwrap_or_else(|| panic!("the site lacks {name}")).leak();
    READ.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(read)
}

/// As much of `std::time::Instant` as the searches use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    /// The present.
    pub fn now() -> Instant {
        Instant(Duration::from_nanos((milliseconds() * 1e6) as u64))
    }

    /// The time since.
    pub fn elapsed(self) -> Duration {
        Instant::now() - self
    }
}

impl Add<Duration> for Instant {
    type Output = Instant;

    fn add(self, time: Duration) -> Instant {
        Instant(self.0 + time)
    }
}

impl Sub<Duration> for Instant {
    type Output = Instant;

    fn sub(self, time: Duration) -> Instant {
        Instant(self.0.saturating_sub(time))
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Instant) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}
