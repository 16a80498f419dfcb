//! `plyforge new-bot`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use plyforge_core::text::printable;
use plyforge_core::{InputError, quoted};
use plyforge_engine::AnyGame;
use plyforge_protocols::TEMPLATE;
use serde_json::json;

use crate::console::{Console, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// The file to write, which must not exist; - is standard output
    #[arg(default_value = "bot.py")]
    file: PathBuf,
}

pub fn run(Arguments { game, file }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let game = AnyGame::new(game)?.spec().to_owned();
    let (source, name) = (TEMPLATE.replace("{GAME}", &game), file.to_string_lossy());
    if file == Path::new("-") {
        return console.write(&source).map(|()| Status::Done);
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    match options
        .write(true)
        .create_new(true)
        .open(file)
        .and_then(|mut file| file.write_all(source.as_bytes()))
    {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            return Err(InputError::new(format!(
                "{} exists already; give another name after the game",
                quoted(&name)
            ))
            .into());
        }
        written => written.with_context(|| format!("cannot write {}", quoted(&name)))?,
    }
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "._-/".contains(letter));
    let spec = if is_plain { format!("bot:cmd={name}") } else { format!("bot:cmd=\"{name}\"") };
    let word = if is_plain { spec.clone() } else { format!("'{}'", spec.replace('\'', r"'\''")) };
    console.answer(
        || json!({ "file": name, "player": spec }),
        || {
            format!(
                "Wrote {}. Try it:\n  plyforge match {game} {} random --games 20",
                printable(&name),
                printable(&word)
            )
        },
    )?;
    Ok(Status::Done)
}
