//! The terminal: answers on standard output, progress and warnings on standard error, and Ctrl-C.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressStyle};
use plyforge_api::json::whole_numbers;
use plyforge_api::{Context, Notice};
use plyforge_cluster::Connect;
use plyforge_core::printable;
use plyforge_files::text::TextEncoding;
use plyforge_search::Watch;
use serde::Serialize;
use serde_json::json;

use crate::show::numbers::count;

/// Work shorter than this shows no progress.
const QUIET: Duration = Duration::from_millis(500);
/// Where standard error is a file, it gets a line of progress this often.
const LOG_PERIOD: Duration = Duration::from_secs(5);

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    Failed,
    BadInput,
}

/// What the threads that show progress and take Ctrl-C know.
#[derive(Default)]
struct Activity {
    /// Whether Ctrl-C should stop the watch, and not the program.
    interruptible: bool,
    /// When the long work began, while there is some.
    since: Option<Instant>,
    nodes_before: u64,
    label: String,
    spinner: Option<ProgressBar>,
}

#[derive(Clone)]
pub struct Console {
    pub json: bool,
    pub seed: Option<u64>,
    /// Every search runs under this, and Ctrl-C stops it.
    pub watch: Watch,
    pub encoding: Option<TextEncoding>,
    pub connect: Option<Arc<Connect>>,
    activity: Arc<Mutex<Activity>>,
}

impl Console {
    pub fn new(
        json: bool,
        seed: Option<u64>,
        encoding: Option<TextEncoding>,
        connect: Option<Connect>,
    ) -> Self {
        let connect = connect.map(Arc::new);
        Console { json, seed, encoding, connect, watch: Watch::default(), activity: Arc::default() }
    }

    fn activity(&self) -> MutexGuard<'_, Activity> {
        self.activity.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The context of a job on this machine, whose notices go to standard error.
    pub fn context(&self) -> Context {
        let console = self.clone();
        let mut context = Context::new(&self.watch, move |notice| match notice {
            Notice::Warning(text) => console.warn(&text),
            Notice::Info(text) => console.tell(&printable(&text)),
        });
        context.encoding = self.encoding;
        context
    }

    /// Takes Ctrl-C and shows progress, for as long as the process lasts. SIGTERM and SIGHUP act as Ctrl-C.
    pub fn take_over_terminal(&self) {
        // Without these threads the commands still give their answers.
        let console = self.clone();
        let interrupt = move || {
            if console.watch.is_stopped() || !console.activity().interruptible {
                std::process::exit(Status::Failed as i32);
            }
            console.watch.stop();
        };
        #[cfg(unix)]
        let _ = crate::termination::set_handler(interrupt.clone());
        let _ = ctrlc::set_handler(interrupt);
        let console = self.clone();
        let _ = std::thread::Builder::new().spawn(move || show_progress(&console));
    }

    /// Does work during which Ctrl-C stops the watch. A second Ctrl-C ends the program.
    pub fn interruptible<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = std::mem::replace(&mut self.activity().interruptible, true);
        let result = work();
        self.activity().interruptible = before;
        result
    }

    /// Does interruptible work, and shows its progress if it takes long.
    pub fn working<T>(&self, label: &str, work: impl FnOnce() -> T) -> T {
        self.label(label);
        let mut activity = self.activity();
        (activity.since, activity.nodes_before) = (Some(Instant::now()), self.watch.nodes());
        drop(activity);
        let result = self.interruptible(work);
        let mut activity = self.activity();
        activity.since = None;
        activity.spinner.take().inspect(|spinner| spinner.finish_and_clear());
        result
    }

    /// Sets the label of the progress line.
    pub fn label(&self, label: &str) {
        self.watch.set_note(String::new());
        label.clone_into(&mut self.activity().label);
    }

    /// `Failed`, with a word of explanation, if Ctrl-C cut the work short.
    pub fn finish(&self) -> Status {
        if self.watch.is_stopped() {
            self.tell("interrupted");
            return Status::Failed;
        }
        Status::Done
    }

    /// Writes text to standard output. Colours are dropped unless that is a terminal.
    pub fn write(&self, text: &str) -> anyhow::Result<()> {
        let write = || {
            let mut out = anstream::stdout().lock();
            out.write_all(text.as_bytes()).and_then(|()| out.flush())
        };
        self.suspending_spinner(write).context("cannot write the output")
    }

    /// Writes a line to standard output.
    pub fn print(&self, line: &str) -> anyhow::Result<()> {
        self.write(&format!("{line}\n"))
    }

    /// Writes the answer as JSON or as text, whichever was asked for.
    pub fn answer(&self, answer: impl Serialize, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        self.print(&if self.json { whole_numbers(json!(answer)).to_string() } else { text() })
    }

    /// Writes a line to standard error, if it can.
    pub fn tell(&self, line: &str) {
        let _ = self.suspending_spinner(|| writeln!(anstream::stderr(), "{line}"));
    }

    /// Writes a warning to standard error.
    pub fn warn(&self, text: &str) {
        self.tell(&format!("warning: {}", printable(text)));
    }

    fn suspending_spinner<T>(&self, write: impl FnOnce() -> T) -> T {
        // The lock is let go first: a write may block, and Ctrl-C needs the lock.
        let spinner = self.activity().spinner.clone();
        match spinner {
            Some(spinner) => spinner.suspend(write),
            None => write(),
        }
    }
}

fn show_progress(console: &Console) {
    let (is_terminal, mut logged) = (std::io::stderr().is_terminal(), Instant::now());
    loop {
        std::thread::sleep(Duration::from_millis(100));
        let mut activity = console.activity();
        let Some(elapsed) = activity.since.map(|since| since.elapsed()).filter(|&time| time > QUIET) else {
            continue;
        };
        let nodes = console.watch.nodes() - activity.nodes_before;
        let nodes = if nodes > 0 { format!("{} nodes", count(nodes)) } else { String::new() };
        let parts = [activity.label.clone(), console.watch.note(), nodes, format!("{} s", elapsed.as_secs())];
        let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
        if is_terminal {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}");
            let new =
                || ProgressBar::new_spinner().with_style(style.unwrap_or(ProgressStyle::default_spinner()));
            let spinner = activity.spinner.get_or_insert_with(new).clone();
            drop(activity);
            spinner.set_message(message);
            spinner.tick();
        } else if elapsed.min(logged.elapsed()) >= LOG_PERIOD {
            drop(activity);
            let _ = writeln!(std::io::stderr(), "{message}");
            logged = Instant::now();
        }
    }
}
