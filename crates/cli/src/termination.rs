//! SIGTERM and SIGHUP, by which a service manager, a batch system or a closing terminal asks us to end.
#![allow(unsafe_code)]

use std::io;
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGTERM, c_int};
use plyforge_cluster::Connect;
use signal_hook::iterator::Signals;

/// Signals this close together are one request. `timeout` and a closing terminal each send theirs twice.
const SAME_REQUEST: Duration = Duration::from_secs(1);
/// Nobody may be there to ask a second time, so a request is repeated after this long. That ends a command
/// which is waiting for input.
const GRACE_PERIOD: Duration = Duration::from_secs(10);

/// Calls `handler` on another thread, for the first request and for the second. A signal that is ignored, as under `nohup`, stays so.
pub fn set_handler(handler: impl Fn() + Send + 'static) -> io::Result<()> {
    let mut signals = Signals::new([SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)))?;
    std::thread::Builder::new().spawn(move || {
        signals.forever().next();
        let asked = Instant::now();
        handler();
        std::thread::sleep(SAME_REQUEST);
        signals.pending().for_each(drop);
        while asked.elapsed() < GRACE_PERIOD && signals.pending().next().is_none() {
            std::thread::sleep(Duration::from_millis(50));
        }
        handler();
    })?;
    Ok(())
}

/// Ray takes SIGTERM for itself when it joins a cluster. This takes it back.
pub fn keeping_handler(connect: Connect) -> Connect {
    Box::new(move |address| {
        let ours = action(SIGTERM);
        let cluster = connect(address);
        // SAFETY: the action is one that this process had, and its handler is never unloaded.
        unsafe { libc::sigaction(SIGTERM, &ours, std::ptr::null_mut()) };
        cluster
    })
}

fn is_ignored(signal: c_int) -> bool {
    action(signal).sa_sigaction == libc::SIG_IGN
}

fn action(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the current one.
    unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action
    }
}
