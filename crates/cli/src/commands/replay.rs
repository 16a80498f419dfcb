//! `plyforge replay`.

use plyforge_analysis::{Replayed, words};
use plyforge_api::collection::{Collection, Fault, StoredGame};
use plyforge_api::records::replay;
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::games_file::{GamesFiles, Reporter};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFiles,
    /// Write the games in this format: record, or the game's own ggf, transcript, pdn, pgn, mat or sgf
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    to: Option<String>,
}

pub fn run(Arguments { games, to }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let (game, context) = (AnyGame::new(&games.game)?, console.context());
    let (mut reporter, mut status) = (Reporter::new(&game, to.as_deref(), console)?, Status::Done);
    for stored in Collection::new(&game, &games.selection, &context) {
        let StoredGame { place, record } = match stored {
            Ok(stored) => stored,
            Err(fault) => {
                reporter.tell(&fault);
                continue;
            }
        };
        let replayed = Replayed::new(&game, record);
        reporter.warn(&place, &replayed);
        match &replayed.error {
            Some(error) if !console.json => reporter.tell(&Fault::Game(place, error.clone())),
            None if to.is_some() => reporter.write(&place, &replayed.record)?,
            error => {
                status = if error.is_some() { Status::BadInput } else { status };
                let as_text = || place.heading(&words::played_game(&replayed, place.number));
                console.answer(replay(&replayed, &place), as_text)?;
            }
        }
    }
    Ok(status.max(reporter.finish()))
}
