//! SIGTERM and SIGHUP, by which a service manager, a batch system or a closing terminal asks us to end.
#![allow(unsafe_code)]

use std::io;
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGTERM, c_int};
use signal_hook::iterator::Signals;

use crate::Connect;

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
