//! SIGTERM and SIGHUP, by which a service manager, a batch system or a closing terminal asks us to end.

use std::io;
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGTERM, c_int};
use signal_hook::iterator::Signals;

/// Signals this close together are one request. `timeout` and a closing terminal each send theirs twice.
const SAME_REQUEST: Duration = Duration::from_secs(1);

/// Calls `handler` on another thread for each request. A signal that is ignored, as under `nohup`, stays so.
pub fn set_handler(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().spawn(move || {
        let mut last: Option<Instant> = None;
        for _ in &mut signals {
            if last.is_none_or(|last| last.elapsed() > SAME_REQUEST) {
                last = Some(Instant::now());
                handler();
            }
        }
    })?;
    Ok(())
}

#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the current one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
