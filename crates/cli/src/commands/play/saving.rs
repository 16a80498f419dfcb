//! Writing a game's record without losing any other file.

use std::path::{Path, PathBuf};

use plyforge_core::{InputError, quoted};

use crate::files::Draft;

/// The files that hold this game, and so may be written again.
pub struct SaveFiles {
    /// The latest is last.
    own: Vec<PathBuf>,
    /// The one that is written after every move.
    pub automatic: Option<PathBuf>,
}

impl SaveFiles {
    pub fn new(resumed: Option<PathBuf>, automatic: Option<PathBuf>) -> Result<SaveFiles, InputError> {
        let files = SaveFiles { own: resumed.into_iter().filter(|path| path.is_file()).collect(), automatic };
        files.automatic.as_deref().map_or(Ok(()), |path| files.check(path)).map(|()| files)
    }

    /// Where a bare `save` goes: the file last used, or a name that is free.
    pub fn usual(&self) -> PathBuf {
        let free =
            || (1..).map(|number| PathBuf::from(format!("game-{number}.txt"))).find(|path| !path.exists());
        self.own.last().cloned().or_else(free).unwrap_or_default()
    }

    fn check(&self, path: &Path) -> Result<(), InputError> {
        let is_own = self.own.iter().any(|own| own.canonicalize().ok() == path.canonicalize().ok());
        match path.metadata() {
            Ok(found) if !found.is_file() || found.len() > 0 && !is_own => Err(InputError::new(format!(
                "{} holds text that saving would lose; choose another name or, if it is a saved game, --resume it",
                quoted(&path.to_string_lossy())
            ))),
            _ => Ok(()),
        }
    }

    pub fn write(&mut self, path: &Path, record: &str) -> anyhow::Result<()> {
        self.check(path)?;
        Draft::replace(path, record)?;
        self.own.retain(|own| own != path);
        self.own.push(path.to_owned());
        Ok(())
    }
}
