//! The protocols by name, and what a client of one has to do.

use std::io::Write;
use std::time::Duration;

use plyforge_core::{InputError, Seat};
use plyforge_files::text::Lines;
use plyforge_search::{AnyPosition, GameClock};

use crate::process::Process;
use crate::{Cause, Fault, Host, classroom, gtp, hub, nboard, own, uci};

/// A language that programs play in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    /// Our own, for every game.
    #[default]
    Plyforge,
    /// The classroom protocol of Columbia's Othello courses.
    Shape,
    /// The University of Toronto's form of it.
    Toronto,
    /// The Go Text Protocol, as Othello programs use it.
    Gtp,
    /// That of the NBoard Othello interface.
    Nboard,
    /// Hub 2, for draughts.
    Hub,
    /// The Universal Chess Interface.
    Uci,
}

const NAMES: [(Protocol, &str); 7] = [
    (Protocol::Plyforge, "plyforge"),
    (Protocol::Shape, "shape"),
    (Protocol::Toronto, "toronto"),
    (Protocol::Gtp, "gtp"),
    (Protocol::Nboard, "nboard"),
    (Protocol::Hub, "hub"),
    (Protocol::Uci, "uci"),
];

/// What a bot is told about one game.
pub(crate) struct GameSetup<'a> {
    pub position: &'a AnyPosition,
    pub seat: Seat,
    pub seed: u64,
    pub depth: Option<u32>,
    pub threads: usize,
    /// An engine's own settings, each with its value.
    pub options: &'a [(String, String)],
}

impl GameSetup<'_> {
    /// The settings to send to an engine that has `declared` these, by its own spelling. Its `threads`
    /// is set if it has one.
    pub fn settings(&self, declared: &[String]) -> Result<Vec<(String, String)>, Fault> {
        let find = |name: &str| declared.iter().find(|known| known.eq_ignore_ascii_case(name)).cloned();
        let setting = |(name, value): &(String, String)| {
            let unknown = || InputError::unknown("option", name, declared.iter().map(String::as_str));
            Ok((find(name).ok_or_else(|| Fault::new(Cause::Rubbish, unknown().to_string()))?, value.clone()))
        };
        let threads = find("threads").map(|name| Ok((name, self.threads.to_string())));
        threads.into_iter().chain(self.options.iter().map(setting)).collect()
    }
}

/// What a bot may spend on a move.
#[derive(Clone, Copy)]
pub(crate) struct MoveLimits {
    pub time: Option<Duration>,
    pub clock: Option<GameClock>,
    /// The time after which it forfeits, less the margin.
    pub limit: Duration,
}

impl MoveLimits {
    /// The time to name for the move, for an engine that searches until some limit stops it: none if
    /// it has only a clock, which it shares out itself, or only a depth.
    pub fn move_time(self, has_depth: bool) -> Option<Duration> {
        match (self.time, self.clock) {
            (Some(time), Some(clock)) => Some(time.min(clock.budget())),
            (None, None) if !has_depth => Some(Duration::from_secs(1)),
            (time, _) => time,
        }
    }
}

/// Our side of one game's conversation with a bot.
pub(crate) trait Client: Send {
    /// The handshake.
    fn greet(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault>;

    /// The name of the bot's move, which may not be legal. It is never asked for a forced pass.
    fn ask(
        &mut self,
        process: &mut Process,
        position: &AnyPosition,
        move_limits: MoveLimits,
    ) -> Result<String, Fault>;

    /// Says that the game is over, and returns whether the bot is expected to exit by itself.
    fn dismiss(&mut self, process: &mut Process, position: &AnyPosition) -> bool;
}

impl Protocol {
    /// The protocol with this name.
    pub fn named(name: &str) -> Result<Protocol, InputError> {
        let found = NAMES.iter().find(|known| known.1.eq_ignore_ascii_case(name.trim()));
        found
            .map(|known| known.0)
            .ok_or_else(|| InputError::unknown("protocol", name, NAMES.map(|known| known.1)))
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Refuses a game that the protocol cannot describe.
    pub fn check_game(self, spec: &str) -> Result<(), InputError> {
        let game = match self {
            Protocol::Plyforge => return Ok(()),
            Protocol::Hub => "draughts",
            Protocol::Uci => "chess",
            _ => "Othello",
        };
        if spec.split(':').next().is_some_and(|name| name.eq_ignore_ascii_case(game)) {
            return Ok(());
        }
        Err(InputError::new(format!(
            "the {} protocol is for {game}; protocol=plyforge suits every game",
            self.name()
        )))
    }

    /// Refuses a position that the protocol cannot set up.
    pub fn check_position(self, position: &AnyPosition) -> Result<(), InputError> {
        self.check_game(&position.game_spec())?;
        if self == Protocol::Gtp && !gtp::is_usual_start(&position.first()) {
            return Err(InputError::new(
                "the gtp protocol cannot set up a board; give the position as moves",
            ));
        }
        Ok(())
    }

    pub(crate) fn is_classroom(self) -> bool {
        matches!(self, Protocol::Shape | Protocol::Toronto)
    }

    /// The time for a move of a bot that is given none.
    pub(crate) fn usual_time(self) -> Duration {
        Duration::from_secs(if self == Protocol::Shape { 5 } else { 10 })
    }

    pub(crate) fn client(self, switches: [bool; 3]) -> Box<dyn Client> {
        match self {
            Protocol::Plyforge => Box::new(own::OwnClient),
            Protocol::Shape => Box::new(classroom::ClassroomClient { toronto: None }),
            Protocol::Toronto => Box::new(classroom::ClassroomClient { toronto: Some(switches) }),
            Protocol::Gtp => Box::new(gtp::GtpClient::default()),
            Protocol::Nboard => Box::new(nboard::NboardClient::default()),
            Protocol::Hub => Box::new(hub::HubClient::default()),
            Protocol::Uci => Box::new(uci::UciClient::default()),
        }
    }

    /// Plays for another program, until that says to stop or its input ends. The input is opened
    /// late, since in the classroom protocol we have to speak first.
    pub fn serve(
        self,
        host: &mut dyn Host,
        open: impl FnOnce() -> Result<Lines, InputError>,
        output: &mut dyn Write,
    ) -> std::io::Result<Result<(), InputError>> {
        let mut failure = Ok(());
        let say = &mut |line: &str| {
            if failure.is_ok() {
                failure = writeln!(output, "{line}").and_then(|()| output.flush());
            }
        };
        let served = self.check_game(&host.start().game_spec()).and_then(|()| {
            if self.is_classroom() {
                say(&host.name());
            }
            match self {
                Protocol::Plyforge => own::serve(host, open()?, say),
                Protocol::Shape | Protocol::Toronto => classroom::serve(host, open()?, say),
                Protocol::Gtp => gtp::serve(host, open()?, say),
                Protocol::Nboard => nboard::serve(host, open()?, say),
                Protocol::Hub => hub::serve(host, open()?, say),
                Protocol::Uci => uci::serve(host, open()?, say),
            }
        });
        failure.map(|()| served)
    }
}
