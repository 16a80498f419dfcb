//! The supervisor: a small process between us and each bot, which ends the bot and all that it started
//! when the bot exits or our end of a pipe closes. The system closes that even if we are killed.
//!
//! On Linux the supervisor adopts orphans, so it also finds those that left the bot's process group. On macOS it finds
//! those whose parents still run.
//! It is forked from a program with threads, and so may only make plain system calls.
#![allow(unsafe_code)]

use std::io::{self, PipeWriter};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use libc::{c_int, pid_t};

pub(super) type Lifeline = PipeWriter;

/// Starts the command under a supervisor. The child that is returned is the supervisor, whose exit status
/// is the bot's, or 128 plus the signal that ended it.
pub(super) fn spawn(mut command: Command, megabytes: u64, cores: &[usize]) -> io::Result<(Child, Lifeline)> {
    // There a new pipe can be inherited for a moment, by a bot that another thread starts.
    #[cfg(target_os = "macos")]
    let _one_at_a_time = {
        static SPAWNING: std::sync::Mutex<()> = std::sync::Mutex::new(());
        SPAWNING.lock()
    };
    let cores = cores.to_vec();
    let (watched, lifeline) = io::pipe()?;
    let descriptor = watched.as_raw_fd();
    let fork = move || {
        // SAFETY: these calls take no pointers. The child of this fork goes on to `exec`.
        match unsafe {
            // In a session of its own, it outlasts whatever is sent to our terminal or our group.
            libc::setsid();
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            libc::fork()
        } {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                apply_limits(megabytes, &cores);
                Ok(())
            }
            bot => supervise(bot, descriptor),
        }
    };
    // SAFETY: the closure neither allocates nor takes a lock.
    unsafe { command.pre_exec(fork) };
    Ok((command.spawn()?, lifeline))
}

/// Limits the bot and all that it starts. A limit that the system refuses is left out.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
fn apply_limits(megabytes: u64, cores: &[usize]) {
    let bytes = (megabytes << 20) as libc::rlim_t;
    // SAFETY: every pointer is to a live local of the type that its call expects, an all-zero
    // `cpu_set_t` is the empty set, and the cores came from a set of the same size.
    unsafe {
        libc::setpgid(0, 0);
        // Unlike a limit on address space, this lets a runtime reserve more than it uses.
        libc::setrlimit(libc::RLIMIT_DATA, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes });
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        #[cfg(target_os = "linux")]
        {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            if !cores.is_empty() {
                let mut set = std::mem::zeroed();
                cores.iter().for_each(|&core| libc::CPU_SET(core, &mut set));
                libc::sched_setaffinity(0, size_of::<libc::cpu_set_t>(), &set);
            }
        }
    }
}

/// Waits until the bot exits or the pipe closes, kills all that is left, and exits with the bot's status.
fn supervise(bot: pid_t, lifeline: c_int) -> ! {
    // SAFETY: every pointer is to a live local of the type that its call expects, and all zeros are
    // valid for those types. The descriptors that are closed are this process's own copies.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, std::ptr::null_mut());
        libc::setpgid(bot, bot);
        // Any other pipe that stayed open here would never be seen to close.
        libc::dup2(lifeline, 0);
        close_all_but_input();

        // The bot is not reaped yet, so that its number, and its group's, cannot be given to another.
        let mut closed = libc::pollfd { fd: 0, events: libc::POLLIN, revents: 0 };
        let mut exit: libc::siginfo_t = std::mem::zeroed();
        while exit.si_signo == 0 && libc::poll(&mut closed, 1, 5) == 0 {
            let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_PID, bot as libc::id_t, &mut exit, options);
        }
        #[cfg(target_os = "macos")]
        kill_family(bot, GENERATIONS);
        libc::kill(-bot, libc::SIGKILL);
        libc::kill(bot, libc::SIGKILL);
        let mut status = 0;
        libc::waitpid(bot, &mut status, 0);
        while kill_children() {
            libc::wait(std::ptr::null_mut());
        }
        let was_killed = libc::WIFSIGNALED(status);
        libc::_exit(if was_killed { 128 + libc::WTERMSIG(status) } else { libc::WEXITSTATUS(status) })
    }
}

/// # Safety
/// Nothing in the process may use a descriptor above 0 afterwards.
unsafe fn close_all_but_input() {
    // SAFETY: the caller gives the descriptors up.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::syscall(libc::SYS_close_range, 1, c_int::MAX, 0) == 0 {
            return;
        }
        for descriptor in 1..libc::sysconf(libc::_SC_OPEN_MAX).clamp(1024, 1 << 16) as c_int {
            libc::close(descriptor);
        }
    }
}

#[cfg(target_os = "macos")]
const GENERATIONS: u32 = 16;

/// Kills a process and so many generations of its descendants.
#[cfg(target_os = "macos")]
fn kill_family(parent: pid_t, generations: u32) {
    let mut children: [pid_t; 256] = [0; 256];
    // SAFETY: no more is written than the buffer holds, and the other calls take no pointers.
    unsafe {
        // While it is stopped it starts no more, and reaps none whose number could then be given to another.
        libc::kill(parent, libc::SIGSTOP);
        libc::proc_listchildpids(parent, children.as_mut_ptr().cast(), size_of_val(&children) as c_int);
        for child in children.into_iter().filter(|&child| child > 0 && generations > 0) {
            kill_family(child, generations - 1);
        }
        libc::kill(parent, libc::SIGKILL);
    }
}

/// Kills the orphans that the supervisor has adopted, and says whether there were any.
fn kill_children() -> bool {
    let mut list = [0u8; 4096];
    // SAFETY: the path ends in a zero, and no more is read than the buffer holds.
    let length = unsafe {
        let file = libc::open(c"/proc/thread-self/children".as_ptr(), libc::O_RDONLY);
        let length = libc::read(file, list.as_mut_ptr().cast(), list.len());
        libc::close(file);
        length.max(0) as usize
    };
    // Each number is followed by a space, unless the buffer cut it short.
    let words =
        list[..length].split_inclusive(|&byte| byte == b' ').filter_map(|word| word.strip_suffix(b" "));
    let children = words.filter_map(|word| str::from_utf8(word).ok()?.parse::<pid_t>().ok());
    // SAFETY: the call takes no pointers.
    children.filter(|&child| child > 0 && unsafe { libc::kill(child, libc::SIGKILL) } == 0).count() > 0
}

/// The cores that this process may run on.
#[cfg(target_os = "linux")]
pub fn usable_cores() -> Vec<usize> {
    // SAFETY: an all-zero `cpu_set_t` is the empty set, its size is given, and it is read within that.
    unsafe {
        let mut cores = std::mem::zeroed();
        libc::sched_getaffinity(0, size_of::<libc::cpu_set_t>(), &mut cores);
        (0..libc::CPU_SETSIZE as usize).filter(|&core| libc::CPU_ISSET(core, &cores)).collect()
    }
}

/// Other systems do not let us choose a bot's cores.
#[cfg(not(target_os = "linux"))]
pub fn usable_cores() -> Vec<usize> {
    Vec::new()
}

/// How a bot ended. The supervisor passes a signal on as a shell does.
pub(super) fn ending(code: i32) -> String {
    match code {
        129..=192 => format!("it was ended by signal {}", code - 128),
        _ => format!("it exited with status {code}"),
    }
}
