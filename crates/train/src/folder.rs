//! A run's folder. Every file is replaced whole, and the log is written after the checkpoint that
//! it names, so a run that is killed leaves one that it can go on from.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use plyforge_core::{Error, InputError, Result, input_error, quoted};
use plyforge_files::{Draft, check_writable, quoted_path, remove_abandoned_drafts, text};
use plyforge_selfplay::Settings;

use crate::{Entry, curves};

const SETTINGS: &str = "settings.toml";
const LOG: &str = "log.jsonl";
const LOCK: &str = ".lock";
const CURVES: &str = "curves.svg";

/// The folder of a run.
pub struct Folder {
    path: PathBuf,
    /// Held while the run writes.
    lock: Option<File>,
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Error {
    Error::Failed(format!("cannot write {}: {error}", quoted_path(path)))
}

/// Writes a file so that it is there whole or not at all.
fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Draft::replace(path, bytes).map_err(|error| Error::Failed(error.to_string()))
}

impl Folder {
    /// The name of the copy of the last checkpoint.
    pub const LATEST: &str = "latest.safetensors";

    /// The folder at this path, which need not exist. Nothing is written yet.
    pub fn new(path: &Path) -> Folder {
        Folder { path: path.to_owned(), lock: None }
    }

    /// One of its files.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// An error about the folder, or about one of its files.
    pub(crate) fn at(&self, name: &str, error: InputError) -> InputError {
        error.at(quoted(&if name.is_empty() { self.path.clone() } else { self.file(name) }.to_string_lossy()))
    }

    /// The settings of the run that is in it. A folder with other things in it is refused.
    pub(crate) fn settings(&self) -> Result<Option<toml::Table>> {
        if self.file(SETTINGS).exists() {
            let bad = |error: toml::de::Error| {
                self.at(SETTINGS, InputError::new(error.message().replace('\n', " ")))
            };
            return text::read(&self.file(SETTINGS))?.parse().map(Some).map_err(bad);
        }
        remove_abandoned_drafts(&self.file(SETTINGS));
        let is_no_content = |name: &OsStr| name == LOCK || plyforge_files::is_folder_settings(name);
        match self
            .path
            .read_dir()
            .map(|mut files| files.all(|it| it.is_ok_and(|it| is_no_content(&it.file_name()))))
        {
            Ok(true) => Ok(None),
            Err(_) if !self.path.exists() => Ok(None),
            _ => Err(self.at("", InputError::new("it is neither a run's folder nor an empty one"))),
        }
    }

    /// The checkpoints so far.
    pub fn log(&self) -> Result<Vec<Entry>> {
        let text = if self.file(LOG).exists() { text::read(&self.file(LOG))? } else { String::new() };
        let read = |(line, number): (&str, u64)| {
            serde_json::from_str(line).map_err(|_| self.at(LOG, input_error!("line {number} is damaged")))
        };
        text.lines().zip(1..).filter(|line| !line.0.trim().is_empty()).map(read).collect()
    }

    /// Makes the folder, and keeps other runs out of it.
    pub(crate) fn claim(&mut self) -> Result<(), Error> {
        [SETTINGS, LOG, CURVES, Folder::LATEST]
            .into_iter()
            .try_for_each(|name| check_writable(&self.file(name)))?;
        let lock = fs::create_dir_all(&self.path).and_then(|()| File::create(self.file(LOCK)));
        let lock = lock.map_err(|error| cannot_write(&self.path, &error))?;
        // Some file systems have no locks, and a run may still use them.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(self.at("", InputError::new("another run is training in it")).into());
        }
        self.lock = Some(lock);
        remove_abandoned_drafts(&self.file(SETTINGS));
        Ok(())
    }

    /// The files that are in it.
    pub fn files(&self) -> Vec<PathBuf> {
        self.path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    pub(crate) fn save_settings(&self, settings: &Settings) -> Result<(), Error> {
        let text = toml::to_string(settings).map_err(|error| Error::Failed(error.to_string()))?;
        replace(&self.file(SETTINGS), text.as_bytes())
    }

    /// Saves the weights of the log's last entry, and then the log and its curves.
    pub(crate) fn save_checkpoint(&self, log: &[Entry], weights: &[u8]) -> Result<(), Error> {
        for name in log.last().map(|entry| entry.checkpoint.as_str()).into_iter().chain([Folder::LATEST]) {
            replace(&self.file(name), weights)?;
        }
        let lines: String = log.iter().flat_map(serde_json::to_string).map(|line| line + "\n").collect();
        replace(&self.file(LOG), lines.as_bytes())?;
        replace(&self.file(CURVES), curves::draw(log)?.as_bytes())
    }
}
