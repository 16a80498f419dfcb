//! Writing a study board's games as one file.

use plyforge_analysis::Replayed;
use plyforge_core::{Result, ensure};
use plyforge_records::{Format, RECORDS, Record};
use plyforge_registry::AnyGame;
use serde::Serialize;

use super::game::StudyGame;
use crate::Context;
use crate::records::LeftOut;

/// The text of a file.
#[derive(Serialize)]
pub struct WriteAnswer {
    /// The name of its format.
    format: &'static str,
    text: String,
    /// What the format could not hold, in a sentence.
    warning: Option<String>,
}

/// Writes games in the format of this name. Without a name, it is their usual format if they share one that holds
/// all that they have, and otherwise our own.
pub fn write_games(games: Vec<StudyGame>, format: Option<&str>, context: &Context) -> Result<WriteAnswer> {
    ensure!(!games.is_empty(), "there is no game to write");
    let (mut rules, mut records) = (Vec::<AnyGame>::new(), Vec::new());
    for (game, number) in games.into_iter().zip(1..) {
        ensure!(!context.watch.is_stopped(), "the games take too long to write; choose fewer");
        let known = rules.iter().position(|known| known.spec() == game.game);
        if known.is_none() {
            rules.push(AnyGame::new(&game.game)?);
        }
        let replayed = Replayed::new(&rules[known.unwrap_or(rules.len() - 1)], game.record());
        if let Some(error) = replayed.error {
            return Err(error.at(format!("game {number}")));
        }
        records.push(replayed.record);
    }
    let name = |game: &AnyGame| AnyGame::registered_name(game.spec());
    let is_one_game = rules.iter().all(|game| name(game) == name(&rules[0]));
    if let Some(format) = format {
        let format = rules[0].format_named(format)?;
        ensure!(
            is_one_game || format.name == RECORDS.name,
            "a {} file holds only one kind of game",
            format.name
        );
        return write(&records, format);
    }
    let usual = is_one_game.then(|| write(&records, rules[0].usual_format()).ok()).flatten();
    usual.filter(|file| file.warning.is_none()).map_or_else(|| write(&records, RECORDS), Ok)
}

fn write(records: &[Record], format: Format) -> Result<WriteAnswer> {
    let (mut writer, mut text, mut left_out) = ((format.writer)(), String::new(), LeftOut::default());
    for record in records {
        text += &writer(record)?;
        left_out.add((format.left_out)(record));
    }
    Ok(WriteAnswer { format: format.name, text, warning: left_out.warning(format.name) })
}
