//! A job object, by which Windows limits a bot and ends it with all that it started. It does so when our handle to the
//! job closes, as that does even if we are killed.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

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

fn new_job(megabytes: u64, cores: &[usize]) -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        ProcessMemoryLimit: usize::try_from(megabytes.saturating_mul(1 << 20)).unwrap_or(usize::MAX),
        ..Default::default()
    };
    let basic = &mut limits.BasicLimitInformation;
    // Without the second, a bot that crashed would wait for somebody to close a dialog.
    basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_PROCESS_MEMORY;
    if !cores.is_empty() {
        basic.LimitFlags |= JOB_OBJECT_LIMIT_AFFINITY;
        basic.Affinity = cores.iter().fold(0, |mask, core| mask | 1 << core);
    }
    // SAFETY: the new handle is ours alone, and the limits are of the class and the size that are given.
    unsafe {
        let job = HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null()));
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        check(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
        Ok(job)
    }
}

/// Starts the command in a job of its own.
pub(super) fn spawn(mut command: Command, megabytes: u64, cores: &[usize]) -> io::Result<(Child, Lifeline)> {
    let job = new_job(megabytes, cores)?;
    // It does not run until it is in the job. With a hidden console of its own, it does not get our Ctrl-C.
    let mut child = command.creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW).spawn()?;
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
