//! An outside program as a player. Each game has a process of its own, so that nothing, not even a
//! late answer, is carried from one game into the next.

mod command;
pub(crate) mod discovery;
mod files;

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use plyforge_core::{InputError, Result, Rng, Seat, Spec, Turn, input_error, parse_duration, quoted};
use plyforge_files::quoted_path;
use plyforge_search::{
    Analysis, AnyPosition, ErasedPlayer, GameClock, MAX_DEPTH, Request, Watch, seat_to_choose,
};

use self::command::CommandLine;
use crate::client::{Client, GameSetup, MoveLimits};
use crate::process::Process;
use crate::{Cause, Fault, Log, Protocol};

const START_UP: Duration = Duration::from_secs(10);
const MARGIN: Duration = Duration::from_millis(250);
const MEGABYTES: u64 = 2048;
/// The options that only a Toronto bot has.
const SWITCHES: [&str; 3] = ["minimax", "caching", "ordering"];
/// A bot whose protocol has it exit after a game gets this long to do so.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// A classroom bot has to run for this long, which tells it from a script that prints a line and ends.
const LEAST_LIFETIME: Duration = Duration::from_millis(300);

/// How to run a bot.
#[derive(Clone, Debug)]
pub struct BotSpec {
    /// What it speaks.
    pub protocol: Protocol,
    /// The cores that it is given.
    pub threads: usize,
    command: CommandLine,
    time: Option<Duration>,
    margin: Duration,
    depth: Option<u32>,
    megabytes: u64,
    /// Toronto's `minimax`, `caching` and `ordering`.
    switches: [bool; 3],
    /// A Hub or UCI engine's own settings.
    options: Vec<(String, String)>,
}

impl BotSpec {
    /// Takes a bot's options, and refuses a command that cannot start.
    pub fn read(spec: &mut Spec) -> Result<BotSpec> {
        let folder = spec.text("dir").map(PathBuf::from);
        let text = spec.text("cmd").unwrap_or_default();
        let bot = BotSpec::without_command(spec)?;
        Ok(BotSpec { command: CommandLine::read(&text, folder, bot.protocol.is_classroom())?, ..bot })
    }

    /// Refuses options that many bots are to share, if they are wrong or are each bot's own. If the bots' protocol is
    /// not known, an option may be one that only some protocols have.
    pub fn check_options(protocol: Option<Protocol>, options: &str) -> Result<()> {
        let check =
            |options: &str| BotSpec::without_command(&mut Spec::parse(&format!("bot:{options}"))?).map(drop);
        match protocol {
            Some(protocol) => check(&format!("protocol={},{options}", protocol.name())),
            None => Protocol::all().try_for_each(|it| check(&BotSpec::shared_options(it, options, None)?)),
        }
    }

    /// What the spec of one of many bots begins with: its protocol, and those of the options that this protocol has.
    /// It has this depth, unless the options give one.
    pub fn shared_options(protocol: Protocol, options: &str, depth: Option<u32>) -> Result<String> {
        let mut spec = Spec::parse(&format!("bot:protocol={},{options}", protocol.name()))?;
        if protocol != Protocol::Toronto {
            SWITCHES.into_iter().for_each(|key| drop(spec.text(key)));
        }
        if !protocol.has_settings() {
            spec.text("options");
        }
        if let Some(depth) = spec.text("depth").or(depth.map(|depth| depth.to_string())) {
            spec.set("depth", depth);
        }
        Ok(format!("{},", spec.to_string().trim_start_matches("bot:")))
    }

    fn without_command(spec: &mut Spec) -> Result<BotSpec> {
        let protocol =
            spec.text("protocol").map_or(Ok(Protocol::default()), |name| Protocol::named(&name))?;
        let mut switches = [false; 3];
        for (switch, key) in switches.iter_mut().zip(SWITCHES) {
            *switch = protocol == Protocol::Toronto && spec.flag(key)? == Some(true);
        }
        let margin = spec.take("margin", "a time with its unit, such as 250ms", parse_duration)?;
        let bot = BotSpec {
            protocol,
            switches,
            command: CommandLine::default(),
            margin: margin.unwrap_or(MARGIN),
            time: spec.duration("time")?,
            depth: spec.number("depth", 1..=MAX_DEPTH.into())?.map(|depth| depth as u32),
            threads: spec.number("threads", 1..=1024)?.unwrap_or(1) as usize,
            megabytes: spec.number("memory", 16..=1 << 24)?.unwrap_or(MEGABYTES),
            options: if protocol.has_settings() {
                spec.take("options", "written name=value;name=value", read_options)?.unwrap_or_default()
            } else {
                Vec::new()
            },
        };
        spec.finish().map(|()| bot)
    }

    /// What reports call it if it has no `name`: its script or its program.
    pub fn label(&self) -> String {
        self.command.label()
    }

    /// Its script, if it is one.
    pub fn script(&self) -> Option<PathBuf> {
        self.command.script()
    }

    /// The files that make the bot what it is: its program or scripts, their modules and their weights.
    pub fn files(&self) -> Vec<PathBuf> {
        files::of(&self.command, files::Reach::All)
    }

    /// Those of them that a script names by one relative path.
    pub fn direct_files(&self) -> Vec<PathBuf> {
        files::of(&self.command, files::Reach::Direct)
    }
}

fn read_options(text: &str) -> Option<Vec<(String, String)>> {
    let read = |option: &str| {
        let (name, value) = option.split_once('=')?;
        (!option.contains(char::is_control)).then(|| (name.trim().to_owned(), value.trim().to_owned()))
    };
    text.split(';').filter(|option| !option.trim().is_empty()).map(read).collect()
}

/// A bot, and its process while it has a game.
pub struct Bot {
    spec: BotSpec,
    cores: Vec<usize>,
    log: Option<Log>,
    seed: u64,
    spent: Duration,
    running: Option<Running>,
}

struct Running {
    process: Process,
    client: Box<dyn Client>,
    seat: Seat,
}

impl Bot {
    /// The bot, not yet started.
    pub fn new(spec: BotSpec) -> Bot {
        Bot { spec, cores: Vec::new(), log: None, seed: 0, spent: Duration::ZERO, running: None }
    }

    /// Sets the seed, the cores and the log of the next game.
    pub fn prepare(&mut self, seed: u64, cores: Vec<usize>, log: Option<Log>) {
        (self.running, self.seed, self.cores, self.log) = (None, seed, cores, log);
    }

    /// Starts the process and shakes hands. A program that has gone missing is the bot's fault; any
    /// other failure to start one is the system's, and an error.
    pub fn begin(&mut self, position: &AnyPosition, seat: Seat, watch: &Watch) -> Result<Result<(), Fault>> {
        self.spec.protocol.check_position(position)?;
        self.launch(position, seat, watch).or_else(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
                Ok(Err(Fault::new(Cause::Crash, self.cannot_start(&error).to_string())))
            }
            _ => Err(self.cannot_start(&error)),
        })
    }

    fn cannot_start(&self, error: &io::Error) -> InputError {
        let folder = quoted_path(&self.spec.command.folder);
        input_error!("cannot start {} in {folder}: {error}", quoted(&self.spec.label()))
    }

    fn launch(&mut self, position: &AnyPosition, seat: Seat, watch: &Watch) -> io::Result<Result<(), Fault>> {
        let spec = &self.spec;
        self.running = None;
        let mut command = spec.command.build();
        command.args(spec.protocol.arguments());
        let mut process = Process::start(command, spec.megabytes, &self.cores, self.log.clone())?;
        let mut client = spec.protocol.client(spec.switches);
        process.allow(START_UP, Duration::ZERO, watch);
        let BotSpec { depth, threads, ref options, .. } = *spec;
        let setup = GameSetup { position, seat, seed: self.seed, depth, threads, options };
        if let Err(fault) = client.handshake(&mut process, &setup) {
            let detail = format!("at start-up, {}", fault.detail);
            return Ok(Err(process.kill_with_fault(Fault { detail, ..fault })));
        }
        self.running = Some(Running { process, client, seat });
        Ok(Ok(()))
    }

    /// Tries the handshake, and ends the process again.
    pub fn probe(&mut self, position: &AnyPosition, watch: &Watch) -> Result<Result<(), Fault>> {
        let started = self.launch(position, Seat::FIRST, watch).map_err(|error| self.cannot_start(&error))?;
        Ok(match self.running.take() {
            Some(Running { mut process, .. }) if self.spec.protocol.is_classroom() => {
                process.check_stays_alive(LEAST_LIFETIME).map_err(|fault| process.kill_with_fault(fault))
            }
            _ => started,
        })
    }

    /// Refuses a bot that fails its handshake, or is given a setting outside the range that it declares.
    pub fn check_settings(&mut self, position: &AnyPosition, watch: &Watch) -> Result<()> {
        let started = self.begin(position, Seat::FIRST, watch)?;
        started.map_err(|fault| input_error!("it fails the handshake: {fault}"))?;
        let running = self.running.take();
        for range in running.iter().flat_map(|running| running.client.ranges()) {
            self.spec.options.iter().try_for_each(|(name, value)| range.check(name, value))?;
        }
        Ok(())
    }

    /// The bot's move, which is legal. After a fault its process is gone.
    pub fn ask(&mut self, position: &AnyPosition, request: &Request) -> Result<String, Fault> {
        self.spent = Duration::ZERO;
        if position.must_pass() {
            return Ok(position.legal_moves().remove(0));
        }
        let Some(mut running) = self.running.take() else {
            return Err(Fault::new(Cause::Crash, "it is not running"));
        };
        let (time, clock) = (self.spec.time.into_iter().chain(request.time).min(), request.clock);
        let limit = time.into_iter().chain(clock.map(|clock| clock.left)).min();
        let limit = limit.unwrap_or(self.spec.protocol.usual_time());
        running.process.allow(limit, self.spec.margin, &request.watch);
        let name = running.client.ask(&mut running.process, position, MoveLimits { time, clock, limit });
        self.spent = running.process.spent();
        let illegal = |error: InputError| Fault::new(Cause::Illegal, error.to_string());
        match name.and_then(|name| position.legal_name(&name).map_err(illegal)) {
            Ok(mv) => {
                self.running = Some(running);
                Ok(mv)
            }
            Err(fault) => Err(running.process.kill_with_fault(fault)),
        }
    }

    /// The time that its last answer took.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    /// The score that it gave with its last answer, for its own side. An announced win or loss is infinite.
    pub fn score(&self) -> Option<f64> {
        self.running.as_ref()?.client.score()
    }

    /// The time that it can spend on each move of a game.
    pub fn time_for_a_move(&self, request: &Request) -> Duration {
        let limits = [self.spec.time, request.time, request.clock.map(GameClock::budget)];
        limits.into_iter().flatten().min().unwrap_or(self.spec.protocol.usual_time())
    }

    /// Whether it has no depth, and its protocol then lets it search for ever.
    pub fn can_be_given_a_depth(&self) -> bool {
        self.spec.depth.is_none() && matches!(self.spec.protocol, Protocol::Plyforge | Protocol::Toronto)
    }

    /// Starts it, asks it for one move, and ends it again. That tells a bot from another script that waits for
    /// input, and from one that searches without limit.
    pub fn try_move(&mut self, position: &AnyPosition, request: &Request) -> Result<(), Fault> {
        let mut position = position.clone();
        let Turn::Seat(seat) = position.play_rolls(&mut Rng::new(0)) else { return Ok(()) };
        // Nobody should wait for a whole clock to run out.
        let mut trial = Request::watched(&request.watch);
        trial.time = request.time.into_iter().chain(request.clock.map(|clock| 2 * clock.budget())).min();
        let started = self.launch(&position, seat, &request.watch);
        started.map_err(|error| Fault::new(Cause::Crash, self.cannot_start(&error).to_string()))??;
        let answer = self.ask(&position, &trial);
        self.running = None;
        answer.map(drop)
    }

    /// Tells the bot how the game ended, and ends its process.
    pub fn end(&mut self, position: &AnyPosition) {
        if let Some(Running { mut process, mut client, .. }) = self.running.take() {
            let exits = client.end_game(&mut process, position);
            process.release(if exits { TIME_TO_EXIT } else { TIME_TO_EXIT / 25 });
        }
    }
}

/// Outside a match there is no game to forfeit, so a fault is an error.
impl ErasedPlayer for Bot {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>> {
        let (seat, label) = (seat_to_choose(position.turn())?, self.spec.label());
        let failed = |fault: Fault| input_error!("the bot {} failed: {fault}", quoted(&label));
        if self.running.as_ref().is_none_or(|running| running.seat != seat) {
            self.begin(position, seat, &request.watch)?.map_err(failed)?;
        }
        let started = Instant::now();
        let mut analysis = Analysis::of_name(self.ask(position, request).map_err(failed)?);
        analysis.seconds = started.elapsed().as_secs_f64();
        Ok(analysis)
    }

    fn new_game(&mut self, seed: u64) {
        (self.running, self.seed) = (None, seed);
    }
}
