//! The games themselves, for other programs.

use std::path::Path;

use itertools::chain;
use plyforge_analysis::SavedGame;
use plyforge_core::{Payoffs, Result, Seat};
use plyforge_protocols::Fault;
use plyforge_records::{RECORDS, Record, Writer};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde_json::{Value, json};

use super::tables::{Cell, count, csv_line, text};
use crate::openings::OpeningLengths;
use crate::played::Played;
use crate::store::Member;

/// One game of a results file.
pub struct GameRecord<'a> {
    pub(super) played: &'a Played,
    /// Its last position, with its moves.
    pub position: &'a AnyPosition,
    pub(super) game: &'a AnyGame,
    pub(super) roster: &'a [Member],
    pub(super) openings: &'a OpeningLengths,
}

impl GameRecord<'_> {
    /// Its place in the file, from 1.
    pub fn number(&self) -> u64 {
        self.played.number.unwrap_or(0)
    }

    /// The names in seat order.
    pub fn players(&self) -> Vec<String> {
        self.played.seats().map(|(_, player)| self.roster[player].name.clone()).collect()
    }

    /// Who forfeited it, and why.
    pub fn forfeit(&self) -> Option<&(Seat, Fault)> {
        self.played.forfeit.as_deref()
    }

    /// Its result, if that was adjudicated.
    pub fn adjudication(&self) -> Option<Payoffs> {
        self.played.is_adjudicated.then_some(self.played.payoffs)
    }

    /// How many of its moves were its opening, which no player chose.
    fn opening_plies(&self) -> usize {
        self.openings.of(self.played, self.position.plies())
    }

    /// Everything about it.
    pub fn to_json(&self) -> Value {
        let forfeit = self.forfeit().map(|(seat, Fault { cause, detail, errors })| {
            json!({ "seat": seat.index(), "cause": cause.name(), "detail": detail, "errors": errors })
        });
        let thinking = self.played.seats().map(|(seat, _)| self.played.thinking[seat.index()] as f64 / 1e6);
        json!({
            "number": self.number(),
            "players": self.players(),
            "payoffs": self.played.payoffs.as_slice(),
            "think_seconds": thinking.collect::<Value>(),
            "start": self.position.first().text(),
            "moves": self.position.move_names(),
            "opening_plies": self.opening_plies(),
            "position": self.position.text(),
            "forfeit": forfeit,
            "adjudicated": self.played.is_adjudicated,
        })
    }

    fn to_row(&self) -> Vec<Cell> {
        let payoffs = self.played.payoffs.as_slice().iter().map(|payoff| Cell::Number(payoff.to_string()));
        let forfeit =
            self.forfeit().map(|(seat, fault)| [self.game.seat_name(*seat), fault.cause.name().to_owned()]);
        let moves = [self.position.first().text(), self.position.move_names().join(", ")];
        let names = self.players().into_iter().map(text);
        let turns = count(self.played.line.choices.len() as u64);
        let texts = chain!(forfeit.unwrap_or_default(), moves).map(text);
        let adjudicated = text(if self.played.is_adjudicated { "yes" } else { "no" });
        let rest = [count(self.opening_plies() as u64), adjudicated];
        chain!([count(self.number())], names, payoffs, [turns], texts, rest).collect()
    }

    /// Its record. The names are not given as players, which `play --resume` would take for specs.
    pub fn to_record(&self) -> Record {
        let payoffs = Record::payoffs_tag(self.played.payoffs.as_slice());
        let mut record = SavedGame::new(self.position.clone()).record_with(self.game, vec![payoffs]);
        record.tags.push(("Number".to_owned(), self.number().to_string()));
        record.tags.extend((1..).map(|seat| format!("Name{seat}")).zip(self.players()));
        record.tags.extend(Record::opening_tag(self.opening_plies()));
        record.tags.extend(self.played.is_adjudicated.then(Record::adjudication_tag));
        if let Some((seat, fault)) = self.forfeit() {
            let forfeit = format!("{}: {}", self.game.seat_name(*seat), fault.cause.name());
            record.tags.push(("Forfeit".to_owned(), forfeit));
        }
        record
    }
}

/// A format for games.
enum Format {
    /// A row for each.
    Csv,
    /// A line of JSON for each.
    Json,
    /// One of the game's formats for records.
    Records(plyforge_records::Format, Writer),
}

/// Writes the games of a results file.
pub struct Export {
    format: Format,
    /// What the first game names as its generator, so that the file is known as ours.
    mark: Option<String>,
    /// How many games have been written.
    written: u64,
}

impl Export {
    /// One in the format that a file's ending asks for.
    pub fn new(path: &Path, game: &AnyGame, mark: String) -> Result<Export> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Format::Csv,
            Some("json" | "jsonl") => Format::Json,
            _ => {
                let format = game.format_of(path)?.unwrap_or(RECORDS);
                Format::Records(format, (format.writer)())
            }
        };
        Ok(Export { format, mark: Some(mark), written: 0 })
    }

    /// The name of its format.
    pub fn format_name(&self) -> &'static str {
        match &self.format {
            Format::Csv => "csv",
            Format::Json => "json",
            Format::Records(format, _) => format.name,
        }
    }

    /// What comes before the games.
    pub fn heading(&self, game: &AnyGame) -> String {
        let seats = game.seat_names();
        let payoffs = seats.iter().map(|seat| text(format!("{seat} payoff")));
        let rest =
            ["turns", "forfeited by", "cause", "start", "moves", "opening plies", "adjudicated", "generator"];
        let headings =
            Vec::from_iter(chain!([text("number")], seats.iter().map(text), payoffs, rest.map(text)));
        if matches!(self.format, Format::Csv) { csv_line(&headings) } else { String::new() }
    }

    /// One game, with the line end after it. `left_out` is told the parts of its record that the format cannot hold.
    pub fn write(&mut self, game: &GameRecord, left_out: impl FnOnce(Vec<String>)) -> Result<String> {
        let mark = self.mark.take();
        self.written += 1;
        match &mut self.format {
            Format::Csv => Ok(csv_line(&[game.to_row(), vec![text(mark.unwrap_or_default())]].concat())),
            Format::Json => {
                let generator = mark.map_or(Value::Null, |mark| json!({ "generator": mark }));
                let fields =
                    [generator, game.to_json()].into_iter().flat_map(|it| it.as_object().cloned()).flatten();
                Ok(format!("{}\n", serde_json::Value::from_iter(fields)))
            }
            Format::Records(format, write) => {
                let mut record = game.to_record();
                record.tags.extend(mark.map(|mark| (Record::GENERATOR.to_owned(), mark)));
                let text = write(&record).map_err(|error| error.at(format!("game {}", game.number())))?;
                // The mark is no part of the game, and a number may be told by the game's place in the file.
                let is_in_place = game.number() == self.written;
                record
                    .tags
                    .retain(|(name, _)| name != Record::GENERATOR && !(is_in_place && name == "Number"));
                left_out((format.left_out)(&record));
                Ok(text)
            }
        }
    }
}
