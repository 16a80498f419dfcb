//! The state file, from which a run goes on. It is JSON, and is replaced whole.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use plyforge_core::{Error, InputError, Result, input_error};
use plyforge_files::{Draft, Outputs, quoted_path, text};
use serde::{Deserialize, Serialize};

use super::progress::Progress;
use crate::lock::Lock;
use crate::store::Values;

const FORMAT: u32 = 1;
/// The first field, by which the file is known as ours. Its value is the format.
const MARK: &str = "\"plyforge_tuning_state\"";
/// The mark is looked for in so many bytes at the start of a file.
const HEAD: u64 = 64;

/// What a state file holds.
#[derive(Serialize, Deserialize)]
pub(super) struct State {
    #[serde(rename = "plyforge_tuning_state")]
    format: u32,
    /// What decides the run. A run with other settings is refused.
    pub settings: Values,
    pub progress: Progress,
}

impl State {
    pub(super) fn new(settings: Values, progress: Progress) -> State {
        State { format: FORMAT, settings, progress }
    }
}

/// A path that a run's state may be written to. A state that is there already is continued, and never replaced.
pub struct StateFile {
    path: PathBuf,
    has_state: bool,
    _lock: Lock,
}

impl StateFile {
    /// Takes a path for the state and keeps other runs off it, or refuses it.
    pub fn claim(outputs: &mut Outputs, path: &Path) -> Result<StateFile, Error> {
        let has_state = outputs.claim(path, "the state of a tuning run", is_state_file)?;
        let lock = Lock::take(path, "give each run a state file of its own")?;
        Ok(StateFile { path: path.to_owned(), has_state, _lock: lock })
    }

    /// An error that begins with the file's name.
    pub(super) fn refuse(&self, why: impl std::fmt::Display) -> InputError {
        input_error!("{} {why}", quoted_path(&self.path))
    }

    /// The state that is there already.
    pub(super) fn read(&self) -> Result<Option<State>> {
        if !self.has_state {
            return Ok(None);
        }
        let damaged = |error: serde_json::Error| self.refuse(format!("is damaged: {error}"));
        let json: serde_json::Value = serde_json::from_str(&text::read(&self.path)?).map_err(damaged)?;
        let format = &json[MARK.trim_matches('"')];
        if *format != FORMAT {
            return Err(self.refuse(format!("has format {format}, which needs a newer plyforge")));
        }
        State::deserialize(json).map(Some).map_err(damaged)
    }

    pub(super) fn write(&self, state: &State) -> Result<(), Error> {
        let json = serde_json::to_string(state).map_err(|error| Error::Failed(error.to_string()))?;
        Ok(Draft::replace(&self.path, json + "\n")?)
    }
}

fn is_state_file(path: &Path) -> bool {
    let mut head = Vec::new();
    File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head)).is_ok()
        && String::from_utf8_lossy(&head)
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with(MARK))
}
