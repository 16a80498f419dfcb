//! Writing a game's record without losing any other file.

use std::path::{Path, PathBuf};

use plyforge_core::InputError;
use plyforge_files::{Draft, Outputs, remove_abandoned_drafts, text};

const KIND: &str = "this game as it was saved, which --resume goes on from";

/// The files that hold this game, and so may be written again.
pub struct SaveFiles {
    /// Each with the record that it was last known to hold. The latest is last.
    own: Vec<(PathBuf, String)>,
    /// The one that is written after every move.
    pub automatic: Option<PathBuf>,
    outputs: Outputs,
}

impl SaveFiles {
    /// `resumed` is a file that holds this game's record and nothing else, with that record.
    pub fn new(
        resumed: Option<(PathBuf, String)>,
        automatic: Option<PathBuf>,
        outputs: Outputs,
    ) -> Result<SaveFiles, InputError> {
        let own = Vec::from_iter(resumed.filter(|(path, _)| path.is_file()));
        own.iter().for_each(|(path, _)| remove_abandoned_drafts(path));
        let files = SaveFiles { own, automatic, outputs };
        files.automatic.as_deref().map_or(Ok(()), |path| files.claim(path))?;
        Ok(files)
    }

    /// Where a bare `save` goes: the file last used, or a name that is free.
    pub fn usual(&self) -> PathBuf {
        let free =
            || (1..).map(|number| PathBuf::from(format!("game-{number}.txt"))).find(|path| !path.exists());
        self.own.last().map(|(path, _)| path.clone()).or_else(free).unwrap_or_default()
    }

    /// A file is this game's only while nobody has added notes to it.
    fn claim(&self, path: &Path) -> Result<(), InputError> {
        let is_own = |path: &Path| {
            let is_same = |own: &Path| own.canonicalize().ok() == path.canonicalize().ok();
            self.own.iter().any(|(own, record)| is_same(own) && text::read(path).as_ref() == Ok(record))
        };
        self.outputs.clone().claim(path, KIND, is_own).map(drop)
    }

    pub fn write(&mut self, path: &Path, record: &str) -> anyhow::Result<()> {
        self.claim(path)?;
        Draft::replace(path, record)?;
        self.own.retain(|(own, _)| own != path);
        self.own.push((path.to_owned(), record.to_owned()));
        Ok(())
    }
}
