//! A file of games and the choice among them, which the commands share.

use std::path::PathBuf;

use plyforge_analysis::Replayed;
use plyforge_core::{InputError, input_error};
use plyforge_files::quoted_path;
use plyforge_registry::AnyGame;

use crate::console::Console;

#[derive(clap::Args)]
pub struct GamesFile {
    /// The game, such as othello
    pub game: String,
    /// A file of games; - is standard input
    pub file: PathBuf,
    /// Only this game, counted from 1
    #[arg(long = "game", id = "number", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    numbers: Vec<u64>,
    /// Only this player's games
    #[arg(long = "name", value_name = "PLAYER")]
    names: Vec<String>,
}

impl GamesFile {
    /// The games that are wanted, each with its number in the file.
    pub fn read<'a>(
        &'a self,
        game: &'a AnyGame,
        console: &Console,
    ) -> Result<impl Iterator<Item = (Replayed, u64)>, InputError> {
        let GamesFile { file, numbers, names, .. } = self;
        let is_wanted = move |(replayed, number): &(Replayed, u64)| {
            (numbers.is_empty() || numbers.contains(number))
                // A game that cannot be read may be anybody's.
                && (replayed.record.tags.is_empty() && replayed.error.is_some()
                    || names.iter().all(|name| replayed.names().contains(&name.as_str())))
        };
        let advise = |error| match game.start().play_text(&file.to_string_lossy()) {
            Ok(()) => {
                input_error!("{error}; put the moves in a file, or pipe them in and write -")
            }
            Err(_) => error,
        };
        let mut rest = Replayed::all(game, file, console.encoding).map_err(advise)?.zip(1..);
        let mut last = None;
        for found in rest.by_ref() {
            if is_wanted(&found) {
                return Ok(std::iter::once(found).chain(rest.filter(is_wanted)));
            }
            last = Some(found);
        }
        let such = if numbers.is_empty() && names.is_empty() { "" } else { " such" };
        // The game may be missing because the file breaks off.
        let cause =
            last.and_then(|(last, number)| Some(format!("; its last is game {number}: {}", last.error?)));
        let name = quoted_path(file);
        Err(input_error!("{name} holds no{such} game{}", cause.unwrap_or_default()))
    }
}
