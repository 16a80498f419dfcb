//! `plyforge replay`.

use std::collections::HashSet;

use plyforge_core::printable;
use plyforge_engine::{AnyGame, Replayed, catalogue, words};
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::games_file::GamesFile;

/// So many warnings are remembered, and not given again.
const REMEMBERED: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFile,
    /// Write the games in this format: record, or the game's own ggf, transcript, pdn, pgn or mat
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    to: Option<String>,
}

pub fn run(Arguments { games, to }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = AnyGame::new(&games.game)?;
    let format = |name: &String| catalogue::format_named(&game, name);
    let mut writer = to.as_ref().map(format).transpose()?.map(|format| (format.writer)());
    let (mut status, mut warned) = (Status::Done, HashSet::new());
    for (replayed, number) in games.read(&game)? {
        let mut error = replayed.error.clone();
        replayed
            .record
            .warnings
            .iter()
            .filter(
                |&it| {
                    if warned.len() < REMEMBERED { warned.insert(it.clone()) } else { !warned.contains(it) }
                },
            )
            .for_each(|warning| console.warn(&format!("game {number}, {warning}")));
        match writer.as_mut().filter(|_| error.is_none()).map(|write| write(&replayed.record)) {
            Some(Ok(text)) => console.write(&text)?,
            Some(Err(unfit)) => error = Some(unfit),
            None if console.json || error.is_none() => {
                console.answer(|| as_json(&replayed, number), || words::played_game(&replayed, number))?
            }
            None => {}
        }
        if let Some(error) = error.as_ref().filter(|_| !console.json) {
            console.tell(&printable(&format!("error: game {number}, {error}")));
        }
        status = status.max(if error.is_some() { Status::BadInput } else { Status::Done });
    }
    Ok(status)
}

fn as_json(replayed: &Replayed, number: u64) -> Value {
    let (position, payoffs) = (&replayed.position, replayed.payoffs());
    json!({
        "number": number,
        "game": position.game_spec(),
        "players": replayed.names(),
        "moves": position.move_names(),
        "position": position.text(),
        "over": payoffs.is_some(),
        "payoffs": payoffs.as_ref().map(|payoffs| payoffs.as_slice()),
        "tags": Value::from_iter(replayed.record.tags.iter().cloned()),
        "warnings": replayed.record.warnings,
        "error": replayed.error.as_ref().map(|error| format!("game {number}, {error}")),
    })
}
