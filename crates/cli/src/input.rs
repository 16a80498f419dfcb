//! The ways of giving positions, which the commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use plyforge_core::{InputError, Turn};
use plyforge_engine::{AnyGame, AnyPosition, Entry, PositionFile};
use serde_json::json;

use crate::console::{Console, Status};
use crate::read_ahead::{ReadAhead, Upcoming};

/// One position, typed.
#[derive(Args)]
pub struct Typed {
    /// The position, in the game's notation [default: the start]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Moves to play from there, separated by spaces or commas
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// What the dice show after that, such as 6 or 31
    #[arg(long, value_name = "ROLL")]
    roll: Option<String>,
}

impl Typed {
    pub fn is_given(&self) -> bool {
        self.position.is_some() || self.moves.is_some() || self.roll.is_some()
    }

    pub fn read(&self, game: &AnyGame) -> Result<AnyPosition, InputError> {
        let read = |text| PositionFile::read_one(game, text).map_err(|error| error.at("--position"));
        let mut position = self.position.as_deref().map_or_else(|| Ok(game.start()), read)?;
        position.play_text(self.moves.as_deref().unwrap_or_default()).map_err(|error| error.at("--moves"))?;
        if let Some(roll) = &self.roll {
            while position.must_pass() {
                position.play(&position.legal_moves()[0])?;
            }
            if position.turn() != Turn::Chance {
                return Err(InputError::new("--roll: there is nothing to roll in this position"));
            }
            position.play(roll).map_err(|error| error.at("--roll"))?;
        }
        Ok(position)
    }
}

/// A game with one position, or a file of them.
#[derive(Args)]
pub struct Positions {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// A file of positions, one a line; - is standard input
    #[arg(conflicts_with_all = ["position", "moves", "roll"])]
    file: Option<PathBuf>,
    #[command(flatten)]
    typed: Typed,
    /// For a tree: what all its leaves lie within, which lets chance nodes be cut
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true)]
    bounds: Option<String>,
}

impl Positions {
    pub fn game(&self) -> Result<AnyGame, InputError> {
        let joint = if self.game.contains(':') { ',' } else { ':' };
        AnyGame::new(
            &self
                .bounds
                .as_ref()
                .map_or(self.game.clone(), |bounds| format!("{}{joint}bounds=\"{bounds}\"", self.game)),
        )
    }

    /// Calls `answer` with each position and, if it is from a file, its line. A bad line of a file
    /// is reported in its place, and the others are still answered.
    pub fn answer_each(
        &self,
        game: &AnyGame,
        console: &Console,
        mut answer: impl FnMut(&AnyPosition, Option<usize>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Status> {
        self.answer_looking_ahead(game, console, |position, line, _| answer(position, line))
    }

    /// As `answer_each`, and also shows `answer` the next positions, as far as they have arrived.
    pub fn answer_looking_ahead(
        &self,
        game: &AnyGame,
        console: &Console,
        mut answer: impl FnMut(&AnyPosition, Option<usize>, &Upcoming) -> anyhow::Result<()>,
    ) -> anyhow::Result<Status> {
        let is_whole = self.file.as_ref().is_none_or(|path| path.is_file() && path.as_os_str() != "-");
        let mut entries = match (&self.file, console.caller.positions.as_deref()) {
            (Some(path), _) => {
                let console = console.clone();
                ReadAhead::new(open(game, path)?.warning(move |warning| console.warn(warning)), is_whole)?
            }
            (None, Some(many @ [_, _, ..])) => {
                let entry =
                    |(position, line): (&AnyPosition, _)| Ok(Entry { line, position: Ok(position.clone()) });
                ReadAhead::new(Vec::from_iter(many.iter().zip(1..).map(entry)).into_iter(), is_whole)?
            }
            (None, given) => {
                let position =
                    given.and_then(<[_]>::first).cloned().map_or_else(|| self.typed.read(game), Ok)?;
                return console
                    .working("", || answer(&position, None, &Upcoming::new()))
                    .map(|()| console.finish());
            }
        };
        let mut answer_all = || {
            let (mut status, mut is_empty) = (Status::Done, true);
            while let Some(entry) = entries.next() {
                let Entry { line, position } = entry?;
                is_empty = false;
                let attempt = || answer(&position?, Some(line), entries.upcoming());
                // Standard input may keep us waiting, and waiting is not work.
                let answered = if is_whole {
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
        if is_whole { console.working("", answer_all) } else { answer_all() }
    }

    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }
}

fn open(game: &AnyGame, path: &Path) -> Result<PositionFile, InputError> {
    PositionFile::open(game, path).map_err(|error| match game.position(&path.to_string_lossy()) {
        Ok(_) => InputError::new(format!("{error}; to give a position, write --position before it")),
        Err(_) => error,
    })
}

/// Tells of a bad line of a file, in its place.
pub fn report(console: &Console, line: usize, error: &InputError) -> anyhow::Result<()> {
    if console.json {
        return console.print(&json!({ "line": line, "error": error.to_string() }).to_string());
    }
    console.tell(&format!("error: line {line}: {error}"));
    Ok(())
}
