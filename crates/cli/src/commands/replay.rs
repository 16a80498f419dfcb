//! `plyforge replay`.

use std::collections::HashSet;

use plyforge_analysis::words;
use plyforge_api::records::replay;
use plyforge_core::printable;
use plyforge_registry::AnyGame;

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
    let format = |name: &String| game.format_named(name);
    let mut writer = to.as_ref().map(format).transpose()?.map(|format| (format.writer)());
    let (mut status, mut warned) = (Status::Done, HashSet::new());
    for (replayed, number) in games.read(&game, console)? {
        let mut error = replayed.error.clone();
        for warning in &replayed.record.warnings {
            if !warned.contains(warning) {
                console.warn(&format!("game {number}, {warning}"));
                warned.extend((warned.len() < REMEMBERED).then(|| warning.clone()));
            }
        }
        match &mut writer {
            Some(write) if error.is_none() => match write(&replayed.record) {
                Ok(text) => console.write(&text)?,
                Err(unwritable) => error = Some(unwritable),
            },
            _ if error.is_some() && !console.json => {}
            _ => console.answer(replay(&replayed, number), || words::played_game(&replayed, number))?,
        }
        if let Some(error) = error {
            status = Status::BadInput;
            if !console.json {
                console.tell(&printable(&format!("error: game {number}, {error}")));
            }
        }
    }
    Ok(status)
}
