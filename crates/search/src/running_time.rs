//! The time for which this process has been running.
//!
//! Ctrl-Z, a paused container and a frozen virtual machine stop the program and not the system's clock.
//! While a [`PauseDetector`] lives, a thread looks at that clock often, so a long gap between two looks
//! is such a pause. [`now`] leaves the pauses out, and no player is charged for them.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use plyforge_core::Instant;

/// A detector looks this often.
const PERIOD: Duration = Duration::from_millis(10);
/// A longer gap between two looks is a pause. A busy machine may delay a thread for a shorter one.
const LONGEST_GAP: Duration = Duration::from_millis(100);

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
static DETECTORS: AtomicUsize = AtomicUsize::new(0);
/// In milliseconds, each modulo 2^32: the pauses so far in the high half, and the last look in the low one.
/// They change together, so that no thread sees the end of a pause without its length.
static PAUSES: AtomicU64 = AtomicU64::new(0);

/// The present, less the pauses. Only the difference of two such instants has a meaning.
#[inline]
pub fn now() -> Instant {
    look(DETECTORS.load(Acquire) > 0)
}

fn look(gap_is_pause: bool) -> Instant {
    loop {
        let (epoch, before) = (*EPOCH, PAUSES.load(Acquire));
        let instant = Instant::now();
        let (mut paused, looked) = ((before >> 32) as u32, before as u32);
        let present = (instant - epoch).as_millis() as u32;
        let gap = Duration::from_millis(present.wrapping_sub(looked).into());
        if gap >= PERIOD {
            if gap_is_pause && gap > LONGEST_GAP {
                paused = paused.wrapping_add((gap - PERIOD).as_millis() as u32);
            }
            let after = u64::from(paused) << 32 | u64::from(present);
            if PAUSES.compare_exchange(before, after, Release, Acquire).is_err() {
                continue;
            }
        }
        return instant - Duration::from_millis(paused.into());
    }
}

/// Times one short piece of work, less any pause in it. It costs less than asking [`now`] twice.
pub struct Stopwatch {
    started: Instant,
    paused_before: u32,
}

impl Stopwatch {
    /// Starts it.
    #[inline]
    pub fn start() -> Stopwatch {
        Stopwatch { started: Instant::now(), paused_before: paused_so_far() }
    }

    /// The running time since it was started.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        let elapsed = self.started.elapsed();
        if elapsed < LONGEST_GAP / 2 {
            return elapsed;
        }
        // This notes a pause that the detector has not yet woken up to.
        now();
        elapsed.saturating_sub(Duration::from_millis(paused_so_far().wrapping_sub(self.paused_before).into()))
    }
}

#[inline]
fn paused_so_far() -> u32 {
    (PAUSES.load(Acquire) >> 32) as u32
}

/// Keeps pauses out of [`now`] for as long as it lives.
pub struct PauseDetector(Option<(Sender<()>, JoinHandle<()>)>);

impl PauseDetector {
    /// Starts its thread. If the system refuses that, pauses count as they do without a detector.
    pub fn start() -> PauseDetector {
        let (sender, dropped) = channel();
        let thread = std::thread::Builder::new().spawn(move || {
            while dropped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
                now();
            }
        });
        let Ok(thread) = thread else { return PauseDetector(None) };
        // The time since the last look, when nothing was watching, is no pause.
        now();
        DETECTORS.fetch_add(1, Release);
        PauseDetector(Some((sender, thread)))
    }
}

impl Drop for PauseDetector {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            DETECTORS.fetch_sub(1, Release);
            drop(sender);
            let _ = thread.join();
        }
    }
}
