//! The ways of giving positions, which the commands share.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use clap::Args;
use plyforge_analysis::{Entries, Entry, read_positions};
use plyforge_api::position::PositionOptions;
use plyforge_api::solve::Upcoming;
use plyforge_core::{InputError, input_error};
use plyforge_files::text::Lines;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde_json::json;

use crate::console::{Console, Status};
use crate::read_ahead::ReadAhead;

/// A game with one position, or a file of them.
#[derive(Args)]
pub struct Positions {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// A file of positions, one a line, or of games or problems; - is standard input
    #[arg(conflicts_with_all = ["position", "moves", "roll"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    typed: PositionOptions,
    /// For a tree: what all its leaves lie within, which lets chance nodes be cut
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    bounds: Option<String>,
    /// The file's positions, from when it is opened until they are answered.
    #[arg(skip)]
    entries: RefCell<Option<Entries>>,
}

impl Positions {
    /// Opens the file, if there is one, and gives the game. A file of games may give that its options.
    pub fn open(&self, console: &Console) -> Result<AnyGame, InputError> {
        let joint = if self.game.contains(':') { ',' } else { ':' };
        let game = match &self.bounds {
            Some(bounds) => AnyGame::new(&format!("{}{joint}bounds=\"{bounds}\"", self.game))?,
            None => AnyGame::new(&self.game)?,
        };
        let Some(path) = &self.file else { return Ok(game) };
        let warner = console.clone();
        let (game, entries) =
            read_positions(&game, open(&game, path, console)?, move |text| warner.warn(text))?;
        self.entries.replace(Some(entries));
        Ok(game)
    }

    /// Calls `answer` with each position, its rules, its line if it is from a file, and the later positions under
    /// those rules that have arrived. A bad line of a file is reported in its place, and the others are
    /// still answered.
    pub fn answer_each(
        &self,
        game: &AnyGame,
        console: &Console,
        mut answer: impl FnMut(&AnyPosition, &AnyGame, Option<usize>, &Upcoming) -> anyhow::Result<()>,
    ) -> anyhow::Result<Status> {
        let Some((path, file)) = self.file.as_ref().zip(self.entries.take()) else {
            let position = self.typed.read(game)?;
            self.typed.warning(game).inspect(|warning| console.warn(warning));
            console.working("", || answer(&position, game, None, &Upcoming::new()))?;
            return Ok(console.finish());
        };
        let is_regular_file = path.is_file() && path.as_os_str() != "-";
        let mut entries = ReadAhead::new(file, is_regular_file)?;
        let mut answer_all = || {
            let (mut status, mut is_empty) = (Status::Done, true);
            let mut rules = game.clone();
            while let Some(entry) = entries.next() {
                let Entry { line, position, new_rules } = entry?;
                if let Some(new_rules) = new_rules {
                    rules = new_rules;
                }
                is_empty = false;
                let attempt = || answer(&position?, &rules, Some(line), &entries.upcoming);
                // Standard input may keep us waiting, and waiting is not work.
                let answered = if is_regular_file {
                    console.label(&format!("line {line}"));
                    attempt()
                } else {
                    console.working(&format!("line {line}"), attempt)
                };
                if let Err(error) = answered {
                    report(console, line, &error.downcast()?)?;
                    status = Status::BadInput;
                }
                if console.watch.is_stopped() {
                    break;
                }
            }
            if is_empty {
                console.warn("the file holds no positions");
            }
            Ok(status.max(console.finish()))
        };
        if is_regular_file { console.working("", answer_all) } else { answer_all() }
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }
}

fn open(game: &AnyGame, path: &Path, console: &Console) -> Result<Lines, InputError> {
    let advise = |error| match game.position(&path.to_string_lossy()) {
        Ok(_) => input_error!("{error}; to give a position, write --position before it"),
        Err(_) => error,
    };
    Lines::open(path, console.encoding).map_err(advise)
}

/// Tells of a bad line of a file, in its place.
pub fn report(console: &Console, line: usize, error: &InputError) -> anyhow::Result<()> {
    if console.json {
        return console.print(&json!({ "line": line, "error": error.to_string() }).to_string());
    }
    console.tell(&format!("error: line {line}: {error}"));
    Ok(())
}
