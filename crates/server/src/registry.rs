//! The files that requests may read, each known by a number: those given on the command line, and the
//! results of the page's own tournaments.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use plyforge_arena::report::Archive;
use plyforge_core::{Error, InputError, Result, ensure, first_success, input_error, quoted};
use plyforge_files::text;
use plyforge_registry::AnyGame;
use plyforge_registry::book::Reader;
use serde_json::{Value, json};

use crate::audience::Audience;
use crate::error::ApiError;
use crate::limits::{KEPT_TOURNAMENTS, STREAMED_TOURNAMENTS, TEMPORARY_BYTES};
use crate::players::variants;
use crate::results::{self, Origin, Results};
use crate::temporary;
use crate::work::lock;

/// A tournament that goes on by itself has this much added to its number, so that its id outlasts the server.
const KEPT_IDS: usize = 1_000_000;

pub struct FileRegistry {
    results: Mutex<Vec<Arc<Results>>>,
    /// For the given results files that are in a killed server's temporary folder.
    _locks: Vec<File>,
    next_id: AtomicUsize,
    /// Where tournaments are kept. Without it, they last as long as the server.
    folder: Option<PathBuf>,
    next_kept: AtomicUsize,
    runs: Vec<PathBuf>,
    /// By the game's spec. Those that come with a game are added when they are first read.
    books: Mutex<HashMap<String, Arc<Reader>>>,
}

/// A page is not told where the files are.
pub fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn open_book(path: &Path) -> Option<Result<(String, Arc<Reader>)>> {
    let open = |game: AnyGame| Ok((game.spec().to_owned(), Arc::new(Reader::open(&game, Some(path))?)));
    first_success(variants().map(open))
}

/// A training run's settings and log. A line that is still being written is left out.
fn read_run(folder: &Path) -> Result<Value> {
    let settings = toml::from_str::<Value>(&text::read(&folder.join("settings.toml"))?).map_err(|error| {
        input_error!("{} is not a training run: {}", quoted(&short_name(folder)), error.message())
    })?;
    let log = text::read(&folder.join("log.jsonl")).unwrap_or_default();
    let log = Value::from_iter(log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()));
    Ok(json!({ "name": short_name(folder), "settings": settings, "log": log }))
}

impl FileRegistry {
    pub fn new(
        results: Vec<PathBuf>,
        runs: Vec<PathBuf>,
        books: &[PathBuf],
        folder: Option<PathBuf>,
    ) -> Result<Self> {
        let open = |id, name, path: PathBuf, origin| {
            let archive = Archive::open(&path).map_err(|error| InputError::new(error.to_string()))?;
            Ok(Arc::new(Results::new(id, name, &archive.game, path, origin)))
        };
        let given =
            (1..).zip(&results).map(|(id, path)| open(id, short_name(path), path.clone(), Origin::Given));
        let mut listed = given.collect::<Result<Vec<_>>>()?;
        let kept = folder.as_deref().map(results::kept_in).unwrap_or_default();
        let next_kept = kept.last().map_or(1, |last| last.0 + 1).into();
        // One that cannot be read, such as that of a game in Python which is not loaded, stays where it is.
        listed.extend(kept.into_iter().flat_map(|(number, path)| {
            open(KEPT_IDS + number, format!("Tournament {number}"), path, Origin::Kept)
        }));
        runs.iter().try_for_each(|folder| read_run(folder).map(drop))?;
        Ok(FileRegistry {
            _locks: results.iter().filter_map(|path| temporary::protect(path)).collect(),
            next_id: (results.len() + 1).into(),
            results: Mutex::new(listed),
            next_kept,
            folder,
            runs,
            books: Mutex::new(books.iter().filter_map(|path| open_book(path)).collect::<Result<_, _>>()?),
        })
    }

    /// The results files and the runs.
    pub fn json(&self, audience: Audience) -> Value {
        let run = |(id, folder): (usize, &PathBuf)| json!({ "id": id, "name": short_name(folder) });
        json!({
            "results": Value::from_iter(lock(&self.results).iter().map(|it| it.json(audience))),
            "runs": Value::from_iter((1..).zip(&self.runs).map(run)),
        })
    }

    pub fn results(&self, id: &str) -> Result<Arc<Results>, ApiError> {
        let found = lock(&self.results).iter().find(|it| id.parse() == Ok(it.id)).cloned();
        found.ok_or_else(|| ApiError::not_found(format!("there are no results {}", quoted(id))))
    }

    pub fn run(&self, id: &str, audience: Audience) -> Result<Value, ApiError> {
        let found = (1..).zip(&self.runs).find(|it| id.parse::<usize>() == Ok(it.0));
        let (_, folder) =
            found.ok_or_else(|| ApiError::not_found(format!("there is no run {}", quoted(id))))?;
        let run = read_run(folder).map_err(|error| audience.summary(error, "the run cannot be read"))?;
        Ok(audience.run(run))
    }

    /// A place for the results of a tournament that lasts as long as its request.
    pub fn new_streamed(&self, game: &AnyGame) -> io::Result<Results> {
        let id = self.next_id.fetch_add(1, Relaxed);
        Results::temporary(id, format!("Tournament {id}"), game, Origin::Streamed)
    }

    /// A place for the results of a tournament that is kept until it is deleted.
    pub fn new_kept(&self, game: &AnyGame) -> Result<Results, Error> {
        let kept = Vec::from_iter(lock(&self.results).iter().filter(|it| it.origin == Origin::Kept).cloned());
        ensure!(
            kept.len() < KEPT_TOURNAMENTS,
            "the server keeps {KEPT_TOURNAMENTS} tournaments at most; delete one first"
        );
        let bytes = kept.iter().flat_map(|it| it.path.metadata()).map(|file| file.len());
        ensure!(
            self.folder.is_some() || bytes.sum::<u64>() < TEMPORARY_BYTES,
            "the server's tournaments take {} GB; delete one first",
            TEMPORARY_BYTES >> 30
        );
        loop {
            let number = self.next_kept.fetch_add(1, Relaxed);
            let (id, name) = (KEPT_IDS + number, format!("Tournament {number}"));
            let made = match &self.folder {
                Some(folder) => results::create_in(folder, number)
                    .map(|it| Results::new(id, name, game, it, Origin::Kept)),
                None => Results::temporary(id, name, game, Origin::Kept),
            };
            match made {
                // Another server has taken that number.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => {
                    return made.map_err(|error| {
                        Error::Failed(format!(
                            "cannot keep the games: {error}; serve --tournaments names another folder"
                        ))
                    });
                }
            }
        }
    }

    /// Lists a tournament's results. If too many were streamed, the oldest of those gives way.
    pub fn list(&self, new: &Arc<Results>) {
        let mut results = lock(&self.results);
        if results.iter().all(|it| it.id != new.id) {
            results.push(new.clone());
        }
        let streamed =
            Vec::from_iter((0..results.len()).filter(|&at| results[at].origin == Origin::Streamed));
        if streamed.len() > STREAMED_TOURNAMENTS {
            results.remove(streamed[0]);
        }
    }

    /// Deletes a tournament that the server has played.
    pub fn delete(&self, results: &Results) -> Result<(), Error> {
        ensure!(results.origin != Origin::Given, "a file that the server was given is only read");
        ensure!(!results.is_running(), "the tournament is running; stop it first");
        match std::fs::remove_file(&results.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => lock(&self.results).retain(|it| it.id != results.id),
        }
        Ok(())
    }

    /// The game's book, if it has one.
    pub fn book(&self, game: &AnyGame) -> Option<Arc<Reader>> {
        let (spec, mut books) = (game.spec().to_owned(), lock(&self.books));
        if !books.contains_key(&spec) {
            books.insert(spec.clone(), Arc::new(Reader::open(game, None).ok()?));
        }
        books.get(&spec).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn temporary_tournaments_take_bounded_room() {
        let registry = FileRegistry::new(Vec::new(), Vec::new(), &[], None).unwrap();
        let game = AnyGame::new("tictactoe").unwrap();
        let first = Arc::new(registry.new_kept(&game).unwrap());
        registry.list(&first);
        File::create(&first.path).unwrap().set_len(TEMPORARY_BYTES).unwrap();
        assert!(registry.new_kept(&game).is_err_and(|error| error.to_string().contains("delete one first")));
        registry.delete(&first).unwrap();
        assert!(registry.new_kept(&game).is_ok());
    }
}
