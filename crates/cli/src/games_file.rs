//! What the commands that read files of games share: their arguments, and how they report on the games.

use plyforge_analysis::Replayed;
use plyforge_analysis::words::SeenWarnings;
use plyforge_api::collection::{Fault, GamePlace, GameSelection};
use plyforge_api::records::Conversion;
use plyforge_core::{InputError, printable};
use plyforge_records::Record;
use plyforge_registry::AnyGame;
use serde_json::json;

use crate::console::{Console, Status};

#[derive(clap::Args)]
pub struct GamesFiles {
    /// The game, such as othello
    pub game: String,
    #[command(flatten)]
    pub selection: GameSelection,
}

/// Tells of warnings and faults, and writes the games if a format was asked for.
pub struct Reporter<'a> {
    console: &'a Console,
    conversion: Option<Conversion>,
    warnings: SeenWarnings,
    status: Status,
}

impl<'a> Reporter<'a> {
    pub fn new(
        game: &AnyGame,
        format: Option<&str>,
        console: &'a Console,
    ) -> Result<Reporter<'a>, InputError> {
        let conversion = format.map(|format| Conversion::new(game, format)).transpose()?;
        Ok(Reporter { console, conversion, warnings: SeenWarnings::default(), status: Status::Done })
    }

    /// Gives a game's warnings, but for those that another game has had.
    pub fn warn(&mut self, place: &GamePlace, replayed: &Replayed) {
        for warning in self.warnings.new_in(replayed) {
            self.console.warn(&format!("{place}, {warning}"));
        }
    }

    /// Tells of a fault on standard error.
    pub fn tell(&mut self, fault: &Fault) {
        self.status = Status::BadInput;
        self.console.tell(&printable(&format!("error: {fault}")));
    }

    /// The same, except that in JSON a damaged game has a line in place of its answer.
    pub fn fault(&mut self, fault: &Fault) -> anyhow::Result<()> {
        let (Fault::Game(place, _), true) = (fault, self.console.json) else {
            self.tell(fault);
            return Ok(());
        };
        self.status = Status::BadInput;
        let line = json!({ "file": place.file, "number": place.number, "error": fault.to_string() });
        self.console.print(&line.to_string())
    }

    /// Writes a game in the format that was asked for.
    pub fn write(&mut self, place: &GamePlace, record: &Record) -> anyhow::Result<()> {
        match self.conversion.as_mut().map(|conversion| conversion.write(record)).transpose() {
            Ok(text) => self.console.write(&text.unwrap_or_default()),
            Err(error) => self.fault(&Fault::Game(place.clone(), error)),
        }
    }

    /// Says what the format left out, and gives the exit status.
    pub fn finish(self) -> Status {
        if let Some(warning) = self.conversion.and_then(|conversion| conversion.warning()) {
            self.console.warn(&warning);
        }
        self.status.max(self.console.finish())
    }
}
