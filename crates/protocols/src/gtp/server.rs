//! Being a GTP engine.

use std::time::Instant;

use plyforge_core::{Result, Turn};
use plyforge_files::text::Lines;
use plyforge_search::AnyPosition;

use super::COLOURS;
use super::clocks::{Clocks, TimePeriod};
use crate::host::{Host, Say, VERSION, othello_squares, resize};
use crate::thinking::seconds;

const COMMANDS: [&str; 19] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "time_settings",
    "time_left",
    "final_score",
    "showboard",
    "set_game",
    "list_games",
];
const SYNTAX: &str = "syntax error";
const ILLEGAL: &str = "illegal move";

type Reply = Result<String, &'static str>;

struct Server<'a> {
    host: &'a mut dyn Host,
    position: AnyPosition,
    /// How many moves had been made before each `play` and `genmove`.
    undoable: Vec<usize>,
    clocks: Clocks,
    /// The discs that White is given in the final score. The best move is the same whatever they are.
    komi: f64,
}

pub(crate) fn serve(host: &mut dyn Host, input: Lines, say: Say) -> Result<()> {
    let mut server =
        Server { position: host.start(), host, undoable: Vec::new(), clocks: Clocks::default(), komi: 0.0 };
    for line in input {
        let line =
            line?.to_lowercase().replace(|letter: char| letter.is_ascii_control() && letter != '\t', "");
        let mut words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let id = match words.first() {
            Some(id) if id.parse::<u64>().is_ok() => words.remove(0),
            Some(_) => "",
            None => continue,
        };
        match server.execute(&words) {
            Ok(text) => say(&format!("={id} {text}\n")),
            Err(why) => say(&format!("?{id} {why}\n")),
        }
        if words == ["quit"] {
            break;
        }
    }
    Ok(())
}

fn seat(colour: &str) -> Result<usize, &'static str> {
    COLOURS.iter().position(|name| *name == colour || name[..1] == *colour).ok_or(SYNTAX)
}

fn time_period(time: &str, moves: &str) -> Result<TimePeriod, &'static str> {
    Ok(TimePeriod { time: seconds(time, 1.0).ok_or(SYNTAX)?, moves: moves.parse().map_err(|_| SYNTAX)? })
}

impl Server<'_> {
    fn execute(&mut self, words: &[&str]) -> Reply {
        match *words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => return Ok(self.host.name()),
            ["version"] => return Ok(VERSION.to_owned()),
            ["known_command", name] => return Ok(COMMANDS.contains(&name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            ["list_games"] => return Ok("Othello".to_owned()),
            ["showboard"] => return Ok(self.drawing()),
            ["final_score"] => return self.final_score(),
            ["genmove", colour] => {
                let seat = seat(colour)?;
                let started = Instant::now();
                let name = self.generate(seat)?;
                self.play(seat, &name)?;
                self.clocks.charge(seat, started.elapsed());
                return Ok(name);
            }
            ["reg_genmove", colour] => return self.generate(seat(colour)?),
            ["quit"] | ["set_game", "othello" | "reversi"] => {}
            ["komi", discs] => {
                self.komi = discs.parse().ok().filter(|komi: &f64| komi.is_finite()).ok_or(SYNTAX)?
            }
            ["set_game", _] => return Err("unsupported game"),
            ["boardsize", size] => {
                resize(self.host, size.parse().map_err(|_| SYNTAX)?).map_err(|_| "unacceptable size")?;
                self.clear();
            }
            ["clear_board"] => self.clear(),
            ["play", colour, name] => self.play(seat(colour)?, name)?,
            ["undo"] => {
                let length = self.undoable.pop().ok_or("cannot undo")?;
                while self.position.plies() > length && self.position.undo() {}
            }
            ["time_settings", main, period, moves] => {
                self.clocks = Clocks::new(time_period(main, "0")?.time, time_period(period, moves)?);
            }
            ["time_left", colour, time, moves] => {
                self.clocks.correct(seat(colour)?, time_period(time, moves)?)
            }
            [name, ..] if COMMANDS.contains(&name) => return Err(SYNTAX),
            _ => return Err("unknown command"),
        }
        Ok(String::new())
    }

    fn clear(&mut self) {
        self.host.new_game(None);
        self.clocks.restart();
        (self.position, self.undoable) = (self.host.start(), Vec::new());
    }

    /// The position with this seat to move, after a pass that was left out. `None` if it is over.
    fn turn_of(&self, seat: usize) -> Result<Option<AnyPosition>, &'static str> {
        let mut position = self.position.clone();
        if position.viewpoint().index() != seat && position.must_pass() {
            position.play("pass").map_err(|_| ILLEGAL)?;
        }
        match position.turn() {
            Turn::Seat(mover) if mover.index() != seat => Err(ILLEGAL),
            turn => Ok(matches!(turn, Turn::Seat(_)).then_some(position)),
        }
    }

    fn play(&mut self, seat: usize, name: &str) -> Result<(), &'static str> {
        let length = self.position.plies();
        match self.turn_of(seat)? {
            Some(mut position) => {
                self.position = position.play(name).map(|()| position).map_err(|_| ILLEGAL)?
            }
            None if name == "pass" => {}
            None => return Err(ILLEGAL),
        }
        self.undoable.push(length);
        Ok(())
    }

    fn generate(&mut self, seat: usize) -> Reply {
        let Some(position) = self.turn_of(seat)? else { return Ok("pass".to_owned()) };
        let analysis = self.host.choose(&position, &self.clocks.request(seat));
        Ok(analysis.map_err(|_| "cannot choose a move")?.best)
    }

    fn final_score(&self) -> Reply {
        let Turn::Over(_) = self.position.turn() else { return Err("cannot score") };
        let sign = if self.position.viewpoint().index() == 0 { 1.0 } else { -1.0 };
        let lead = sign * self.position.final_score() - self.komi;
        let winner = if lead > 0.0 { 'B' } else { 'W' };
        Ok(if lead == 0.0 { "0".to_owned() } else { format!("{winner}+{}", lead.abs() as f32) })
    }

    fn drawing(&self) -> String {
        let (squares, size) = othello_squares(&self.position);
        let rows: String =
            (0..size).map(|row| format!("\n{} {}", row + 1, &squares[row * size..][..size])).collect();
        format!("{} to move\n  {}{rows}", COLOURS[self.position.viewpoint().index()], &"abcdefgh"[..size])
    }
}
