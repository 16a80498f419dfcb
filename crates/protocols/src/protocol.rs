//! The protocols by name, and what a client of one has to do.

use std::io::Write;
use std::time::Duration;

use plyforge_core::text::Lines;
use plyforge_core::{InputError, Seat};
use plyforge_search::{AnyPosition, GameClock};

use crate::process::Process;
use crate::{Fault, Host, classroom, gtp, nboard, own};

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
}

const NAMES: [(Protocol, &str); 5] = [
    (Protocol::Plyforge, "plyforge"),
    (Protocol::Shape, "shape"),
    (Protocol::Toronto, "toronto"),
    (Protocol::Gtp, "gtp"),
    (Protocol::Nboard, "nboard"),
];

/// What a bot is told about one game.
pub(crate) struct Briefing<'a> {
    pub position: &'a AnyPosition,
    pub seat: Seat,
    pub seed: u64,
    pub depth: Option<u32>,
}

/// What a bot may spend on a move.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub time: Option<Duration>,
    pub clock: Option<GameClock>,
    /// The time after which it forfeits, less the margin.
    pub limit: Duration,
}

/// Our side of one game's conversation with a bot.
pub(crate) trait Client: Send {
    /// The handshake.
    fn greet(&mut self, process: &mut Process, briefing: &Briefing) -> Result<(), Fault>;

    /// The name of the bot's move, which may not be legal. It is never asked for a forced pass.
    fn ask(
        &mut self,
        process: &mut Process,
        position: &AnyPosition,
        allowance: Allowance,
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
        if self == Protocol::Plyforge || spec.split(':').next() == Some("othello") {
            return Ok(());
        }
        Err(InputError::new(format!(
            "the {} protocol is for Othello; protocol=plyforge suits every game",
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
            }
        });
        failure.map(|()| served)
    }
}
