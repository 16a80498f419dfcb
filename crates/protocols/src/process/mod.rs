//! A bot's process. Whatever it does, a read ends by its deadline, a write never blocks, and
//! nothing that it started is left running afterwards.

#[cfg(windows)]
mod job;
mod log;
mod output;
#[cfg(unix)]
mod supervisor;

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread::{Builder, sleep};
use std::time::{Duration, Instant};

use plyforge_search::Watch;

#[cfg(windows)]
use self::job as system;
pub use self::log::Log;
use self::output::{ErrorTail, Output};
#[cfg(unix)]
use self::supervisor as system;
pub use self::system::usable_cores;
use crate::{Cause, Fault};

/// The most that a bot may write, and be sent, for one answer.
const LARGEST_EXCHANGE: usize = 256 << 20;
/// The most lines of no consequence that may come before an answer.
const MOST_SKIPPED: usize = 100_000;
/// Ctrl-C is noticed this soon.
const POLL_PERIOD: Duration = Duration::from_millis(50);

/// What a bot may spend on one answer, and what it has spent so far.
#[derive(Default)]
struct Exchange {
    /// The answer is due in `time`, and accepted for `margin` longer.
    time: Duration,
    margin: Duration,
    watch: Watch,
    spent: Duration,
    /// When `spent` was last brought up to date.
    checked: Option<Instant>,
    bytes: usize,
    skipped: usize,
}

pub(crate) struct Process {
    child: Child,
    /// When this closes, as it does even if we are killed, the bot is ended.
    lifeline: Option<system::Lifeline>,
    input: Option<Sender<String>>,
    /// Its standard input, which stays open while it talks over a socket.
    idle_input: Option<Sender<String>>,
    output: Receiver<Output>,
    tail: Option<ErrorTail>,
    log: Option<Log>,
    exchange: Exchange,
}

/// Starts the threads that write to a bot and read from it.
fn converse(
    mut sink: impl Write + Send + 'static,
    source: impl Read + Send + 'static,
) -> io::Result<(Option<Sender<String>>, Receiver<Output>)> {
    let (input, to_write) = channel::<String>();
    let (read, output) = sync_channel(64);
    Builder::new().spawn(move || to_write.iter().try_for_each(|line| sink.write_all(line.as_bytes())))?;
    Builder::new().spawn(move || output::read_answers(source, &read))?;
    Ok((Some(input), output))
}

impl Process {
    /// Starts a bot that may use so much memory and these cores, or any core if none is given.
    pub(crate) fn start(
        mut command: Command,
        megabytes: u64,
        cores: &[usize],
        log: Option<Log>,
    ) -> io::Result<Process> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, lifeline) = system::spawn(command, megabytes, cores)?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (output, exchange) = (sync_channel(0).1, Exchange::default());
        // From here on, an error drops the process and so ends the bot.
        let mut process = Process {
            child,
            lifeline: Some(lifeline),
            input: None,
            idle_input: None,
            output,
            tail: None,
            log,
            exchange,
        };

        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        (process.input, process.output) = converse(stdin, stdout)?;
        process.tail = Some(ErrorTail::read(stderr, process.log.clone())?);
        Ok(process)
    }

    /// Sends and receives over a socket from now on. What the bot still prints is passed over.
    pub(crate) fn talk_over(&mut self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let (input, output) = converse(stream.try_clone()?, stream)?;
        self.idle_input = std::mem::replace(&mut self.input, input);
        let printed = std::mem::replace(&mut self.output, output);
        Builder::new().spawn(move || printed.iter().for_each(drop)).map(drop)
    }

    /// Starts the time for an answer. It is due in `time`, and accepted for `margin` longer.
    pub(crate) fn allow(&mut self, time: Duration, margin: Duration, watch: &Watch) {
        let checked = Some(Instant::now());
        self.exchange = Exchange { time, margin, watch: watch.clone(), checked, ..Exchange::default() };
    }

    /// The time since [`allow`](Self::allow). We check it often, so a long gap means that we were suspended
    /// or held up by our own output, and the bot is not charged for that.
    pub(crate) fn spent(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.exchange.checked.replace(now).unwrap_or(now);
        self.exchange.spent += gap.min(2 * POLL_PERIOD);
        self.exchange.spent
    }

    /// A bot that has stopped reading is found out when its answer is due.
    pub(crate) fn send(&mut self, line: &str) {
        self.log.iter().for_each(|log| log.write('>', line));
        self.exchange.bytes += line.len();
        self.input.iter().for_each(|input| drop(input.send(format!("{line}\n"))));
    }

    /// The next line that is not blank.
    pub(crate) fn receive(&mut self) -> Result<String, Fault> {
        self.receive_one(|line| !line.is_empty())
    }

    /// The next line that is `wanted`, without the spaces around it.
    pub(crate) fn receive_one(&mut self, mut wanted: impl FnMut(&str) -> bool) -> Result<String, Fault> {
        while self.exchange.bytes <= LARGEST_EXCHANGE && self.exchange.skipped <= MOST_SKIPPED {
            let left = (self.exchange.time + self.exchange.margin).saturating_sub(self.spent());
            if left.is_zero() || self.exchange.watch.is_stopped() {
                let time = Duration::from_millis(self.exchange.time.as_millis() as u64);
                return Err(Fault::new(Cause::Time, format!("it did not answer within {time:?}")));
            }
            match self.output.recv_timeout(left.min(POLL_PERIOD)) {
                Ok(Output::Line(line)) => {
                    self.log.iter().for_each(|log| log.write('<', &line));
                    self.exchange.bytes += line.len();
                    if wanted(line.trim()) {
                        return Ok(line.trim().to_owned());
                    }
                    self.exchange.skipped += 1;
                }
                Ok(Output::Endless) => break,
                // Something that the bot started may be keeping its output open.
                Err(RecvTimeoutError::Timeout) if self.exit_within(Duration::ZERO).is_some() => {
                    self.lifeline = None
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
            }
        }
        Err(Fault::new(Cause::Flood, "it flooded its output without answering"))
    }

    fn crash(&mut self) -> Fault {
        let code = self.exit_within(Duration::from_millis(500)).and_then(|status| status.code());
        Fault::new(Cause::Crash, code.map_or_else(|| "it closed its output".to_owned(), system::ending))
    }

    /// Fails if the bot ends within `time`.
    pub(crate) fn check_stays_alive(&mut self, time: Duration) -> Result<(), Fault> {
        self.exit_within(time).map_or(Ok(()), |_| Err(self.crash()))
    }

    fn exit_within(&mut self, time: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if started.elapsed() < time => sleep(Duration::from_millis(1)),
                result => return result.ok().flatten(),
            }
        }
    }

    /// Gives the bot a moment to exit by itself, once it has read all that it was sent.
    pub(crate) fn release(mut self, time: Duration) {
        self.input = None;
        self.exit_within(time);
    }

    /// Ends the bot, and adds the last of its error output to the fault.
    pub(crate) fn kill_with_fault(mut self, fault: Fault) -> Fault {
        self.end();
        let fault = Fault { errors: self.tail.iter().map(ErrorTail::text).collect(), ..fault };
        self.log.iter().for_each(|log| log.write('*', &fault.detail));
        fault
    }

    fn end(&mut self) {
        self.lifeline = None;
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
