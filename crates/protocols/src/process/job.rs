//! A job object, by which Windows limits a bot and ends it with all that it started. It does so when our handle to the
//! job closes, as that does even if we are killed.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, GetCurrentProcess, GetProcessAffinityMask,
};

pub(super) type Lifeline = OwnedHandle;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// A `Child` has no handle to its thread, which `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: the new handle is ours alone.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null())) };
    job.try_into().map_err(|_| io::Error::last_os_error())
}

/// Gives a job these limits, and has its processes ended when it is closed.
fn set_limits(job: &OwnedHandle, mut limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION) -> io::Result<()> {
    limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the handle is open, and the limits are of the class and the size that are given.
    check(unsafe { SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) })
}

fn bot_limits(megabytes: u64, cores: &[usize]) -> JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        ProcessMemoryLimit: usize::try_from(megabytes.saturating_mul(1 << 20)).unwrap_or(usize::MAX),
        ..Default::default()
    };
    let basic = &mut limits.BasicLimitInformation;
    // Without the first, a bot that crashed would wait for somebody to close a dialog.
    basic.LimitFlags = JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION | JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    if !cores.is_empty() {
        basic.LimitFlags |= JOB_OBJECT_LIMIT_AFFINITY;
        basic.Affinity = cores.iter().fold(0, |mask, core| mask | 1 << core);
    }
    limits
}

/// Starts a process that ends with ours, even if we are killed before it has a job of its own.
///
/// A process is born into its parent's job, so we put ourselves in one. At all other times that job lets new processes
/// go, since a browser or a Python program's own children must outlive us. One that another thread starts at the very
/// time of a bot's start stays in the job, unless it asks to break away.
fn spawn_in_own_job(command: &mut Command) -> io::Result<Child> {
    static OWN_JOB: Mutex<Option<OwnedHandle>> = Mutex::new(None);
    let with_flags = |flags| {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK | flags;
        limits
    };
    let (keeping, releasing) = (with_flags(0), with_flags(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK));

    let mut own_job = OWN_JOB.lock().unwrap_or_else(PoisonError::into_inner);
    let job = match &mut *own_job {
        Some(job) => job,
        none => {
            let job = new_job()?;
            set_limits(&job, releasing)?;
            // SAFETY: both handles are open. Closing the job would now end us, so it is kept for good.
            check(unsafe { AssignProcessToJobObject(job.as_raw_handle(), GetCurrentProcess()) })?;
            none.insert(job)
        }
    };
    set_limits(job, keeping)?;
    let child = command.spawn();
    set_limits(job, releasing).and(child)
}

/// Starts the command in a job of its own.
pub(super) fn spawn(mut command: Command, megabytes: u64, cores: &[usize]) -> io::Result<(Child, Lifeline)> {
    let job = new_job()?;
    set_limits(&job, bot_limits(megabytes, cores))?;
    // It does not run until it is in the job. With a hidden console of its own, it does not get our Ctrl-C.
    let mut child = spawn_in_own_job(command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW))?;
    // SAFETY: both handles are open.
    let started = unsafe {
        check(AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle())).and_then(|()| {
            match NtResumeProcess(child.as_raw_handle()) {
                0.. => Ok(()),
                status => Err(io::Error::other(format!("Windows did not let it run ({status:#x})"))),
            }
        })
    };
    match started {
        Ok(()) => Ok((child, job)),
        Err(error) => child.kill().and(Err(error)),
    }
}

/// The cores that this process may run on.
pub fn usable_cores() -> Vec<usize> {
    let (mut own, mut all) = (0, 0);
    // SAFETY: both pointers are to live locals. If the call fails, there are no cores to choose from.
    unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut own, &mut all) };
    (0..usize::BITS as usize).filter(|core| own >> core & 1 == 1).collect()
}

/// How a bot ended. A crash is known by its code in hexadecimal.
pub(super) fn ending(code: i32) -> String {
    if code < 0 {
        format!("it crashed with status {code:#010X}")
    } else {
        format!("it exited with status {code}")
    }
}
