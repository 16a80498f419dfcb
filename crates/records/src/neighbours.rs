//! The files that come with a file, as the players' names do with a database of games.

use std::ffi::OsStr;
use std::path::Path;

use plyforge_eval::read_file;
use plyforge_files::folder;

/// Where a file's neighbours are.
#[derive(Clone, Copy)]
pub enum Neighbours<'a> {
    /// In the folder of the file with this path.
    Of(&'a Path),
    /// In memory, each with its ending.
    Given(&'a [(&'a str, &'a [u8])]),
}

impl Neighbours<'_> {
    /// The ending of the file itself, if it is known.
    pub fn own_ending(&self) -> Option<&OsStr> {
        match self {
            Neighbours::Of(path) => path.extension(),
            Neighbours::Given(_) => None,
        }
    }

    /// The first neighbour with this ending, in any case, if one can be read.
    pub fn read(&self, ending: &str) -> Option<Vec<u8>> {
        match *self {
            Neighbours::Of(path) => {
                let files = folder(path).read_dir().ok()?.flatten().map(|file| file.path());
                let fits = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
                read_file(&files.filter(|path| fits(path)).min()?).ok()
            }
            Neighbours::Given(files) => {
                files.iter().find(|file| file.0.eq_ignore_ascii_case(ending)).map(|file| file.1.to_vec())
            }
        }
    }
}
