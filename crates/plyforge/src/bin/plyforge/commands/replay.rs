//! `plyforge replay`.

use std::collections::HashSet;
use std::path::PathBuf;

use plyforge::{AnyGame, InputError, Turn};
use plyforge_core::quoted;
use plyforge_core::text::{self, printable};
use plyforge_engine::{Replayed, catalogue};
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::show::board;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as draughts
    game: String,
    /// A file of games; - is standard input
    file: PathBuf,
    /// Write the games in this format: record, or the game's own pdn, pgn or mat
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    to: Option<String>,
    /// Only this game, counted from 1
    #[arg(long = "game", id = "number", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    numbers: Vec<u64>,
    /// Only this player's games
    #[arg(long = "name", value_name = "PLAYER")]
    names: Vec<String>,
}

pub fn run(
    Arguments { game, file, to, numbers, names }: &Arguments,
    console: &Console,
) -> anyhow::Result<Status> {
    let game = AnyGame::new(game)?;
    let format = |name: &String| {
        let found = catalogue::formats(&game).find(|format| format.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            InputError::unknown("format", name, catalogue::formats(&game).map(|format| format.name))
        })
    };
    let (mut writer, source) =
        (to.as_ref().map(format).transpose()?.map(|format| (format.writer)()), text::read(file)?);
    let is_wanted = |(replayed, number): &(Replayed, u64)| {
        (numbers.is_empty() || numbers.contains(number))
            // A game that cannot be read may be anybody's.
            && (replayed.record.tags.is_empty() && replayed.error.is_some()
                || names.iter().all(|name| replayed.names().contains(&name.as_str())))
    };
    let (mut status, mut warned) = (None, HashSet::new());
    for (replayed, number) in Replayed::all(&game, &source).zip(1..).filter(is_wanted) {
        let mut error = replayed.error.clone();
        replayed
            .record
            .warnings
            .iter()
            .filter(|&it| warned.insert(it.clone()))
            .for_each(|warning| console.warn(&format!("game {number}, {warning}")));
        match writer.as_mut().filter(|_| error.is_none()).map(|write| write(&replayed.record)) {
            Some(Ok(text)) => console.write(&text)?,
            Some(Err(unfit)) => error = Some(unfit),
            None if console.json || error.is_none() => {
                console.answer(|| as_json(&replayed, number), || as_text(&replayed, number))?
            }
            None => {}
        }
        if let Some(error) = error.as_ref().filter(|_| !console.json) {
            console.tell(&printable(&format!("error: game {number}, {error}")));
        }
        status = status.max(Some(if error.is_some() { Status::BadInput } else { Status::Done }));
    }
    let such = if numbers.is_empty() && names.is_empty() { "" } else { " such" };
    status.ok_or_else(|| {
        InputError::new(format!("{} holds no{such} game", quoted(&file.to_string_lossy()))).into()
    })
}

fn as_json(replayed: &Replayed, number: u64) -> Value {
    let (position, payoffs) = (&replayed.position, replayed.payoffs());
    json!({
        "game": number,
        "rules": position.game_spec(),
        "players": replayed.names(),
        "moves": position.move_names(),
        "position": position.text(),
        "over": payoffs.is_some(),
        "payoffs": payoffs.as_ref().map(|payoffs| payoffs.as_slice()),
        "notes": replayed.record.tag("Notes"),
        "warnings": replayed.record.warnings,
        "error": replayed.error.as_ref().map(|error| format!("game {number}, {error}")),
    })
}

fn as_text(replayed: &Replayed, number: u64) -> String {
    let game = &replayed.game;
    let seats = replayed
        .names()
        .into_iter()
        .enumerate()
        .map(|(seat, name)| format!(" {}: {name}.", game.seat_name(plyforge::Seat::new(seat))));
    let ending = board::turn(game, replayed.payoffs().map_or(replayed.position.turn(), Turn::Over));
    let notes = replayed.record.tag("Notes").map(|notes| format!(" Notes: {notes}.")).unwrap_or_default();
    printable(&format!(
        "Game {number}.{} {} moves. {ending}{notes}",
        seats.collect::<String>(),
        replayed.position.move_names().len()
    ))
}
