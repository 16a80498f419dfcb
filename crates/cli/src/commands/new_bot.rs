//! `plyforge new-bot`.

use std::path::{Path, PathBuf};

use plyforge_api::outputs::Force;
use plyforge_core::printable;
use plyforge_files::Draft;
use plyforge_protocols::TEMPLATE;
use plyforge_registry::AnyGame;
use serde_json::json;

use crate::console::{Console, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// The new file to write; - is standard output
    #[arg(default_value = "bot.py")]
    file: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run(Arguments { game, file, force }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let opened = AnyGame::new(game)?;
    let game = if opened.plugin.interpreted.is_some() { game } else { opened.spec() };
    let (source, name) = (TEMPLATE.replace("{GAME}", opened.spec()), file.to_string_lossy());
    if file == Path::new("-") {
        return console.write(&source).map(|()| Status::Done);
    }
    // The user may have edited a bot that this command wrote, so no existing file counts as plyforge's own.
    force.outputs().claim(file, "empty", |_| false)?;
    let mut draft = Draft::new(file)?;
    draft.write(source)?;
    draft.make_executable()?;
    draft.finish()?;
    let is_plain = name
        .chars()
        .all(|letter| letter.is_alphanumeric() || "._-".contains(letter) || std::path::is_separator(letter));
    let spec = if is_plain { format!("bot:cmd={name}") } else { format!("bot:cmd=\"{name}\"") };
    let word = match is_plain {
        true => spec.clone(),
        false if cfg!(windows) => format!("\"{}\"", spec.replace('"', "\"\"")),
        false => format!("'{}'", spec.replace('\'', r"'\''")),
    };
    let command = format!("plyforge match {game} {} random --games 20", printable(&word));
    let text = format!("Wrote {}. Try it:\n  {command}", printable(&name));
    console.answer(json!({ "file": name, "player": spec }), || text)?;
    Ok(Status::Done)
}
