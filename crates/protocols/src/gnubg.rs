//! GNU Backgammon as a bot. It is set up on its standard input, and told to listen on a free port of the loopback
//! interface. There it answers each `board:` line with a play or a cube action.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

use plyforge_backgammon::fibs::{TableRules, board_line};
use plyforge_backgammon::{Backgammon, State};
use plyforge_search::AnyPosition;

use crate::client::{Answer, Client, GameSetup, MoveLimits};
use crate::process::Process;
use crate::{Cause, Fault};

/// No window, no sound, no start-up file of the user's, and messages in English.
pub(crate) const ARGUMENTS: [&str; 4] = ["--tty", "--quiet", "--no-rc", "--lang=C"];

/// Its "world class" setting.
const USUAL_PLIES: u32 = 2;
/// In a match to 7, the side on roll leads 5-0, owns the cube at 2 and is the favourite in a last roll. Its cube is
/// dead, so it doubles only if it has taken the scores the other way round, as version 1.07 does.
const PROBE: &str = "board:you:opponent:7:5:0:0:0:0:0:0:0:1:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:-2:0:1:0:0:0:0:2:1:0:0:1:-1:0:25:14:13:0:0:0:0:0:0";

#[derive(Default)]
pub(crate) struct GnubgClient {
    rules: Option<TableRules>,
    swaps_scores: bool,
}

fn state(position: &AnyPosition) -> Result<&State, Fault> {
    let typed = position.typed::<Backgammon>();
    typed.map(|position| position.state()).map_err(|error| Fault::new(Cause::Rubbish, error.to_string()))
}

fn unreachable(error: io::Error) -> Fault {
    Fault::new(Cause::Crash, format!("it cannot be reached on the loopback interface: {error}"))
}

fn free_address() -> io::Result<SocketAddr> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()
}

impl Client for GnubgClient {
    fn handshake(&mut self, process: &mut Process, setup: &GameSetup) -> Result<(), Fault> {
        let rules = *self.rules.insert(TableRules::of(state(setup.position)?));
        let switch = |is_on: bool| if is_on { "on" } else { "off" };
        process.receive_one(|line| line.starts_with("GNU Backgammon"))?;
        process.send(&format!("set threads {}", setup.threads));
        process.send(&format!("set jacoby {}", switch(rules.jacoby)));
        process.send(&format!("set beavers {}", u8::from(rules.beavers)));
        process.send("set evaluation sameasanalysis off");
        for decision in ["chequerplay", "cubedecision"] {
            let setting = format!("set evaluation {decision} evaluation");
            process.send(&format!("{setting} plies {}", setup.depth.unwrap_or(USUAL_PLIES)));
            process.send(&format!("{setting} cubeful {}", switch(rules.cube || decision != "chequerplay")));
        }
        let address = free_address().map_err(unreachable)?;
        process.send(&format!("external {address}"));
        // Only then is the port known to be its own.
        process.receive_one(|line| line.contains(&format!("Waiting for a connection from {address}")))?;
        TcpStream::connect(address).and_then(|stream| process.talk_over(stream)).map_err(unreachable)?;
        process.send(PROBE);
        self.swaps_scores = match process.receive()?.as_str() {
            "double" => true,
            "roll" => false,
            line => return Err(Fault::rubbish(line, "a cube action")),
        };
        Ok(())
    }

    fn ask(&mut self, process: &mut Process, position: &AnyPosition, _: MoveLimits) -> Answer {
        let state = state(position)?;
        if self.rules != Some(TableRules::of(state)) {
            return Err(Fault::new(Cause::Rubbish, "it was set up for other rules than this position has"));
        }
        process.send(&board_line(state, self.swaps_scores));
        let answer = process.receive()?;
        // It may want to beaver where the rules have no beavers.
        Ok(if answer == "beaver" && position.legal_name(&answer).is_err() {
            "take".to_owned()
        } else {
            answer
        })
    }

    /// It would wait for another connection.
    fn end_game(&mut self, _: &mut Process, _: &AnyPosition) -> bool {
        false
    }
}
