//! A game in the terminal, move by move.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;
use plyforge_analysis::SavedGame;
use plyforge_api::drawing;
use plyforge_api::position::{Subject, WithMoves};
use plyforge_core::{InputError, Rng, Seat, Turn, bail, ensure, input_error, printable};
use plyforge_registry::AnyGame;
use plyforge_search::{Analysis, AnyPlayer, AnyPosition, Request, Verdict};
use serde_json::json;

use super::keyboard::Keyboard;
use super::saving::SaveFiles;
use crate::console::{Console, Status};
use crate::show::analysis;

const HELP: &str = "Type a move, or: hint, undo, moves, save [FILE], help, quit.";

pub struct TerminalGame<'a> {
    pub console: &'a Console,
    pub game: AnyGame,
    pub saved: SavedGame,
    /// By seat; `None` is a person.
    pub programs: Vec<Option<AnyPlayer>>,
    pub adviser: AnyPlayer,
    pub files: SaveFiles,
    /// The dice, unless their rolls are typed in.
    pub rng: Option<Rng>,
    /// Opened when a person is first asked, so that programs alone leave standard input be.
    pub keyboard: Option<Keyboard>,
}

/// What comes of a turn.
enum Step {
    Changed,
    Leave,
}

impl TerminalGame<'_> {
    pub fn play(mut self) -> Result<Status> {
        let seats = self.game.seat_names().into_iter();
        let seats: Vec<String> =
            seats.zip(&self.saved.players).map(|(seat, spec)| format!("{seat}: {spec}")).collect();
        self.say(&printable(&seats.join(", ")))?;
        let has_people = self.programs.iter().any(Option::is_none) || self.rng.is_none();
        if has_people {
            self.say(HELP)?;
        }
        self.autosave()?;
        loop {
            if self.is_worth_showing() {
                self.say(&format!("\n{}", drawing::position(&self.game, &self.saved.position)))?;
            }
            let step = match self.saved.position.turn() {
                Turn::Over(_) if has_people => self.ask("Type undo, save [FILE] or quit")?,
                Turn::Over(_) => Step::Leave,
                Turn::Chance => match self.rng.as_mut().and_then(|rng| self.saved.position.roll(rng)) {
                    Some(roll) => self.make(&roll, "")?,
                    None if self.rolls_for_the_start() => self
                        .ask(&format!("The first roll, {}'s die first", self.game.seat_name(Seat::FIRST)))?,
                    None => {
                        self.ask(&format!("{}'s roll", self.game.seat_name(self.saved.position.viewpoint())))?
                    }
                },
                Turn::Seat(seat) => self.take_turn(seat)?,
            };
            if let Step::Leave = step {
                return self.leave();
            }
            // A full disk should not end the game: the moves are still here, and can be saved elsewhere.
            if let Err(error) = self.autosave() {
                self.console.warn(&format!("{error:#}"));
            }
        }
    }

    /// With dice, most turns leave nothing to look at. The end of a game within a match does.
    fn is_worth_showing(&self) -> bool {
        let position = &self.saved.position;
        match position.turn() {
            _ if !position.has_chance() => true,
            Turn::Chance => position.facts().is_some_and(|facts| !facts["result"].is_null()),
            Turn::Seat(seat) if position.implied_move().is_some() => self.programs[seat.index()].is_none(),
            _ => !position.must_pass(),
        }
    }

    /// Whether the roll to come decides who moves, as at the start of a game in a match.
    fn rolls_for_the_start(&self) -> bool {
        let position = &self.saved.position;
        position.facts().is_some()
            && position.successors().windows(2).any(|it| it[0].viewpoint() != it[1].viewpoint())
    }

    /// Writes the file of `--save`, if there is one.
    fn autosave(&mut self) -> Result<()> {
        let Some(path) = self.files.automatic.clone() else { return Ok(()) };
        self.files.write(&path, &self.saved.write(&self.game))
    }

    fn take_turn(&mut self, seat: Seat) -> Result<Step> {
        let (position, side) = (&self.saved.position, self.game.seat_name(seat));
        if position.must_pass() {
            return self.make(&position.legal_moves()[0], " (forced)");
        }
        let Some(program) = &mut self.programs[seat.index()] else { return self.ask(&side) };
        let chosen = think(self.console, program, position, &Request::watched(&self.console.watch));
        if self.console.watch.is_stopped() {
            return Ok(Step::Leave);
        }
        let Analysis { best, verdict, .. } = chosen.inspect_err(|_| drop(self.leave()))?;
        self.make(&best, &score_remark(&side, verdict))
    }

    /// Plays a move and announces it.
    fn make(&mut self, name: &str, remark: &str) -> Result<Step> {
        let is_first_roll = self.saved.position.turn() == Turn::Chance && self.rolls_for_the_start();
        let position = &mut self.saved.position;
        let seat = if let Turn::Seat(seat) = position.turn() { Some(seat.index()) } else { None };
        let (before, implied) = (position.viewpoint(), position.implied_move());
        position.play(name)?;
        let mover = self.game.seat_name(if is_first_roll { position.viewpoint() } else { before });
        let name = position.move_names().pop().unwrap_or_default();
        let verb = if seat.is_some() { "plays" } else { "rolls" };
        let answer = json!({ "seat": seat, "move": name, "position": position.text() });
        // The roll that follows says as much.
        if self.console.json || implied.as_ref() != Some(&name) {
            self.console.answer(answer, || format!("{mover} {verb} {name}{remark}."))?;
        }
        Ok(Step::Changed)
    }

    /// Takes commands until one changes the position or ends the game.
    fn ask(&mut self, prompt: &str) -> Result<Step> {
        let position = &self.saved.position;
        let moves = position.legal_moves();
        if position.has_chance() && position.turn() != Turn::Chance && (1..=6).contains(&moves.len()) {
            self.say(&format!("Moves: {}", moves.join(", ")))?;
        }
        loop {
            if !self.console.json {
                self.console.write(&format!("{prompt}> "))?;
            }
            let line = self.keyboard.get_or_insert_with(Keyboard::open).line(&self.console.watch)?;
            if line.is_none() || !std::io::stdin().is_terminal() {
                self.say(&printable(line.as_deref().unwrap_or_default()))?;
            }
            match line.map_or(Ok(Some(Step::Leave)), |line| self.run_command(line.trim())) {
                Ok(Some(step)) => return Ok(step),
                Ok(None) => {}
                Err(error) => self.say(&error.downcast::<InputError>()?.to_string())?,
            }
        }
    }

    fn run_command(&mut self, line: &str) -> Result<Option<Step>> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let implied = self.saved.position.implied_move();
        match word.to_lowercase().as_str() {
            "" if let Some(implied) = &implied => return self.make(implied, "").map(Some),
            "" => {}
            "quit" | "exit" | "q" => return Ok(Some(Step::Leave)),
            "undo" | "u" => return self.undo().map(Some),
            "help" | "?" => self.say(HELP)?,
            "moves" => self.say(&format!("Moves: {}", self.saved.position.legal_moves().join(", ")))?,
            "hint" | "h" => self.hint()?,
            "save" => self.save(rest.trim().trim_matches('"'))?,
            _ if let Some(implied) = implied.filter(|_| self.is_typed_roll(line)) => {
                self.make(&implied, "")?;
                return self.make(line, "").map(Some);
            }
            "double" if self.saved.position.turn() == Turn::Chance => return self.make(line, "").map(Some),
            _ if word.len() > 2
                && word.chars().all(char::is_alphabetic)
                && self.saved.position.clone().play(line).is_err() =>
            {
                return Err(InputError::new(HELP).into());
            }
            _ => return self.make(line, "").map(Some),
        }
        Ok(None)
    }

    /// Whether a line is a roll of real dice that comes without the choice not to double before it.
    fn is_typed_roll(&self, line: &str) -> bool {
        let mut position = self.saved.position.clone();
        self.rng.is_none()
            && position.play_text(line).is_ok()
            && position.plies() == self.saved.position.plies() + 2
    }

    /// Goes back to the last choice that a person had.
    fn undo(&mut self) -> Result<Step> {
        let mut position = self.saved.position.clone();
        while position.undo() {
            let was_typed = match position.turn() {
                Turn::Seat(seat) => self.programs[seat.index()].is_none() && !position.must_pass(),
                _ => self.rng.is_none(),
            };
            if was_typed {
                let answer = json!({ "undo": true, "position": position.text() });
                self.saved.position = position;
                self.console.answer(answer, || "Taken back.".into())?;
                return Ok(Step::Changed);
            }
        }
        bail!("there is no move of yours to take back")
    }

    fn hint(&mut self) -> Result<()> {
        let position = &self.saved.position;
        ensure!(position.turn() != Turn::Chance, "type the roll first");
        let mut request = Request::watched(&self.console.watch);
        request.explain = position.facts().is_some();
        let Analysis { best, verdict, details, .. } =
            think(self.console, &mut self.adviser, position, &request)?;
        let side = self.game.seat_name(position.viewpoint());
        self.say(&format!("Hint: {best}{}.", score_remark(&side, verdict)))?;
        details.map_or(Ok(()), |details| self.say(details.text()))
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let path = if name.is_empty() { self.files.usual() } else { PathBuf::from(name) };
        let written = self.files.write(&path, &self.saved.write(&self.game));
        written.map_err(|error| input_error!("{error:#}"))?;
        self.say(&format!("Saved in {}; --resume goes on from it.", printable(&path.to_string_lossy())))
    }

    /// The moves are printed, so that a game that was not saved is not lost.
    fn leave(&self) -> Result<Status> {
        let moves = self.saved.position.move_names();
        let list = if moves.is_empty() { "none".to_owned() } else { moves.join(", ") };
        let answer = WithMoves { subject: Subject::new(&self.saved.position, None), moves };
        self.console.answer(answer, || format!("Moves played: {list}"))?;
        Ok(self.console.finish())
    }

    /// Words for the person, which with `--json` go to standard error.
    fn say(&self, text: &str) -> Result<()> {
        if self.console.json {
            self.console.tell(text);
            return Ok(());
        }
        self.console.print(text)
    }
}

fn score_remark(side: &str, verdict: Option<Verdict>) -> String {
    verdict.map(|verdict| format!(": {}", analysis::score_for(side, verdict))).unwrap_or_default()
}

fn think(
    console: &Console,
    player: &mut AnyPlayer,
    position: &AnyPosition,
    request: &Request,
) -> Result<Analysis<String>> {
    Ok(console.working("thinking", || player.choose(position, request))?)
}
