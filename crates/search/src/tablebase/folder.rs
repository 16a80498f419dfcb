//! Where tablebases are kept: a folder for each in the user's cache, with a file for each part.

use std::io;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::file::{PartFile, PartNotes, PartWriter};

/// The folder `PLYFORGE_CACHE`, or else `plyforge` in the user's cache folder, if the user has one. In a browser it
/// is the site's tables.
pub fn cache() -> Option<PathBuf> {
    if cfg!(target_family = "wasm") {
        return Some(PathBuf::from("tables"));
    }
    let named = std::env::var_os("PLYFORGE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("plyforge")))
}

/// The folder of one tablebase.
#[derive(Clone, Debug)]
pub struct PartFolder {
    /// None if there is no cache.
    pub path: Option<PathBuf>,
    /// The game's spec.
    pub game: String,
    /// The version of what its data mean. A part of another version counts as missing.
    pub encoding: u32,
}

impl PartFolder {
    /// The folder with this name in the cache.
    pub fn in_cache(name: &str, game: String, encoding: u32) -> PartFolder {
        PartFolder { path: cache().map(|cache| cache.join(name)), game, encoding }
    }

    fn file(&self, part: &str) -> Option<PathBuf> {
        Some(self.path.as_ref()?.join(format!("{part}.table")))
    }

    fn notes(&self, part: &str, error: f64) -> PartNotes {
        PartNotes { game: self.game.clone(), part: part.to_owned(), encoding: self.encoding, error }
    }

    /// Whether a part has a file, which may yet prove to be damaged.
    pub fn has(&self, part: &str) -> bool {
        self.file(part).is_some_and(|path| path.is_file())
    }

    /// A part's file, if it is there and says that it is that part.
    pub fn open(&self, part: &str) -> Option<PartFile> {
        PartFile::open(&self.file(part)?).filter(|file| file.notes == self.notes(part, file.notes.error))
    }

    /// Begins to write a part.
    pub fn create(&self, part: &str) -> io::Result<PartWriter> {
        let path = self
            .file(part)
            .ok_or_else(|| io::Error::other("there is no cache folder; set PLYFORGE_CACHE"))?;
        PartWriter::new(&path, self.notes(part, 0.0))
    }
}
