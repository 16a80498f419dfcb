//! A results file that the server shows, and the folder in which the page's tournaments are kept.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use etcetera::BaseStrategy;
use plyforge_registry::AnyGame;
use plyforge_search::Watch;
use serde_json::{Value, json};

use crate::audience::Audience;
use crate::temporary::TemporaryFolder;
use crate::work::lock;

/// Where a results file comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The command line.
    Given,
    /// A tournament that lasted as long as its request.
    Streamed,
    /// A tournament that goes on by itself, and is kept until it is deleted.
    Kept,
}

pub struct Results {
    pub id: usize,
    pub name: String,
    pub game: String,
    pub path: PathBuf,
    pub origin: Origin,
    /// Whether it is known to have no player from the command line, and so no bot's output and no path.
    pub has_only_specs: bool,
    /// What stops its tournament, while that is running.
    pub running: Mutex<Option<Watch>>,
    /// The warnings of its tournament.
    pub notes: Mutex<Vec<String>>,
    /// The temporary folder that it is in, if any. Dropping that removes the file.
    folder: Option<TemporaryFolder>,
}

impl Results {
    pub fn new(id: usize, name: String, game: &AnyGame, path: PathBuf, origin: Origin) -> Results {
        let (game, running, notes) = (game.spec().to_owned(), Mutex::default(), Mutex::default());
        Results { id, name, game, path, origin, has_only_specs: false, running, notes, folder: None }
    }

    /// One in a temporary folder of its own.
    pub fn temporary(id: usize, name: String, game: &AnyGame, origin: Origin) -> io::Result<Results> {
        let folder = TemporaryFolder::new()?;
        let path = folder.path().join("results.db");
        Ok(Results { folder: Some(folder), ..Results::new(id, name, game, path, origin) })
    }

    pub fn is_running(&self) -> bool {
        lock(&self.running).is_some()
    }

    /// Whether the audience may have the file itself.
    pub fn can_be_saved(&self, audience: Audience) -> bool {
        audience == Audience::Owner || self.has_only_specs
    }

    /// What is known of it without reading it.
    pub fn json(&self, audience: Audience) -> Value {
        json!({
            "id": self.id,
            "name": self.name,
            "game": self.game,
            "given": self.origin == Origin::Given,
            "temporary": self.folder.is_some(),
            "running": self.is_running(),
            "can_save": self.can_be_saved(audience),
        })
    }
}

/// Where tournaments are kept unless the user says. Visitors neither see the owner's nor fill the owner's disk for good.
pub fn usual_folder(audience: Audience) -> Option<PathBuf> {
    let places = etcetera::choose_base_strategy().ok().filter(|_| audience == Audience::Owner)?;
    Some(places.data_dir().join("plyforge").join("tournaments"))
}

fn file_name(number: usize) -> String {
    format!("tournament-{number}.db")
}

/// The tournaments in a folder, in the order of their numbers.
pub fn kept_in(folder: &Path) -> Vec<(usize, PathBuf)> {
    let numbered = |path: PathBuf| {
        let number: u32 = path.file_stem()?.to_str()?.rsplit('-').next()?.parse().ok()?;
        path.ends_with(file_name(number as usize)).then_some((number as usize, path))
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut kept = Vec::from_iter(files.filter_map(|file| numbered(file.path())));
    kept.sort();
    kept
}

/// Makes the empty file for a tournament of this number, unless there is one already.
pub fn create_in(folder: &Path, number: usize) -> io::Result<PathBuf> {
    fs::create_dir_all(folder).map_err(io::Error::other)?;
    let (path, mut options) = (folder.join(file_name(number)), File::options());
    // The results hold bots' error output, which is not for this machine's other users.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(&path).map(|_| path)
}
