//! Choosing the file that games are stored in.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use plyforge_core::Result;
use plyforge_files::{Outputs, quoted_path};

use super::{APPLICATION, Store};
use crate::Error;

/// Where SQLite's header has the application's number.
const APPLICATION_OFFSET: usize = 68;

/// A path that results may be written to. Those that are there already are added to, and never replaced.
#[derive(Clone, Debug)]
pub struct ResultsFile {
    path: PathBuf,
    /// Whether the file holds something other than results, which `--force` allows us to overwrite.
    is_overwritten: bool,
}

impl ResultsFile {
    /// Takes a path for results, or refuses it.
    pub fn claim(outputs: &mut Outputs, path: &Path) -> Result<ResultsFile> {
        let has_results = outputs.claim(path, "a plyforge results file", is_results_file)?;
        let is_overwritten =
            !has_results && path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        Ok(ResultsFile { path: path.to_owned(), is_overwritten })
    }

    /// Whether there are results in it already.
    pub(crate) fn has_results(&self) -> bool {
        is_results_file(&self.path)
    }

    /// The specs of the players that have games in it, by name.
    pub fn specs(&self) -> Result<BTreeMap<String, String>, Error> {
        let header = self.resume()?.map(|store| store.header()).transpose()?.flatten();
        let members = header.unwrap_or_default().roster.into_iter().filter(|member| !member.withdrawn);
        Ok(members.map(|member| (member.name, member.spec)).collect())
    }

    /// The results that are there already, opened for writing.
    pub(crate) fn resume(&self) -> Result<Option<Store>, Error> {
        (self.path.exists() && !self.is_overwritten).then(|| Store::open(&self.path)).transpose()
    }

    /// Opens the file for writing. Other contents are thrown away only now, when all else has been checked.
    pub(crate) fn open(&self) -> Result<Store, Error> {
        if self.is_overwritten {
            let failed = |error| Error::Failed(format!("cannot write {}: {error}", quoted_path(&self.path)));
            File::create(&self.path).map_err(failed)?;
        }
        Store::open(&self.path)
    }
}

fn is_results_file(path: &Path) -> bool {
    let mut header = [0; APPLICATION_OFFSET + 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.starts_with(b"SQLite format 3\0")
        && header[APPLICATION_OFFSET..] == APPLICATION.to_be_bytes()
}
