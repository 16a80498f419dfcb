//! The protocols by name.

use std::io::Write;
use std::time::Duration;

use plyforge_core::{InputError, Result, bail, input_error};
use plyforge_files::text::Lines;
use plyforge_search::AnyPosition;

use crate::client::Client;
use crate::{Host, classroom, gnubg, gtp, hub, nboard, own, uci};

/// A protocol in which programs play.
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
    /// GNU Backgammon's interface for external players.
    Gnubg,
}

const NAMES: [(Protocol, &str); 8] = [
    (Protocol::Plyforge, "plyforge"),
    (Protocol::Shape, "shape"),
    (Protocol::Toronto, "toronto"),
    (Protocol::Gtp, "gtp"),
    (Protocol::Nboard, "nboard"),
    (Protocol::Hub, "hub"),
    (Protocol::Uci, "uci"),
    (Protocol::Gnubg, "gnubg"),
];

impl Protocol {
    /// Every protocol, ours first.
    pub fn all() -> impl Iterator<Item = Protocol> {
        NAMES.into_iter().map(|known| known.0)
    }

    /// The protocol with this name.
    pub fn named(name: &str) -> Result<Protocol> {
        let found = NAMES.iter().find(|known| known.1.eq_ignore_ascii_case(name.trim()));
        Ok(found.ok_or_else(|| InputError::unknown("protocol", name, NAMES.map(|known| known.1)))?.0)
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Refuses a game that the protocol cannot describe.
    pub fn check_game(self, spec: &str) -> Result<()> {
        let game = match self {
            Protocol::Plyforge => return Ok(()),
            Protocol::Hub => "draughts",
            Protocol::Uci => "chess",
            Protocol::Gnubg => "backgammon",
            _ => "Othello",
        };
        if spec.split(':').next().is_some_and(|name| name.eq_ignore_ascii_case(game)) {
            return Ok(());
        }
        let name = self.name();
        Err(input_error!("the {name} protocol is for {game}; protocol=plyforge suits every game"))
    }

    /// Refuses a position that the protocol cannot set up.
    pub fn check_position(self, position: &AnyPosition) -> Result<()> {
        self.check_game(&position.game_spec())?;
        if self == Protocol::Gtp && !gtp::is_usual_start(&position.first()) {
            bail!("the gtp protocol cannot set up a board; give the position as moves");
        }
        Ok(())
    }

    /// Whether its engines have settings of their own, which a spec gives as `options`.
    pub fn has_settings(self) -> bool {
        matches!(self, Protocol::Hub | Protocol::Uci)
    }

    /// Whether it is one of the two of the Othello courses.
    pub fn is_classroom(self) -> bool {
        matches!(self, Protocol::Shape | Protocol::Toronto)
    }

    /// The time for a move of a bot that is given none.
    pub(crate) fn usual_time(self) -> Duration {
        Duration::from_secs(if self == Protocol::Shape { 5 } else { 10 })
    }

    /// What its programs are started with, after their own arguments.
    pub(crate) fn arguments(self) -> &'static [&'static str] {
        if self == Protocol::Gnubg { &gnubg::ARGUMENTS } else { &[] }
    }

    pub(crate) fn client(self, switches: [bool; 3]) -> Box<dyn Client> {
        match self {
            Protocol::Plyforge => Box::new(own::client::OwnClient::default()),
            Protocol::Shape => Box::new(classroom::client::ClassroomClient { toronto: None }),
            Protocol::Toronto => Box::new(classroom::client::ClassroomClient { toronto: Some(switches) }),
            Protocol::Gtp => Box::new(gtp::client::GtpClient::default()),
            Protocol::Nboard => Box::new(nboard::client::NboardClient::default()),
            Protocol::Hub => Box::new(hub::client::HubClient::default()),
            Protocol::Uci => Box::new(uci::client::UciClient::default()),
            Protocol::Gnubg => Box::new(gnubg::GnubgClient::default()),
        }
    }

    /// Plays for another program, until that says to stop or its input ends. The input is opened
    /// late, since in the classroom protocol we have to speak first.
    pub fn serve(
        self,
        host: &mut dyn Host,
        open: impl FnOnce() -> Result<Lines>,
        output: &mut dyn Write,
    ) -> std::io::Result<Result<()>> {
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
                Protocol::Plyforge => own::server::serve(host, open()?, say),
                Protocol::Shape | Protocol::Toronto => classroom::server::serve(host, open()?, say),
                Protocol::Gtp => gtp::server::serve(host, open()?, say),
                Protocol::Nboard => nboard::server::serve(host, open()?, say),
                Protocol::Hub => hub::server::serve(host, open()?, say),
                Protocol::Uci => uci::server::serve(host, open()?, say),
                Protocol::Gnubg => bail!("the gnubg protocol is only for running GNU Backgammon as a bot"),
            }
        });
        failure.map(|()| served)
    }
}
