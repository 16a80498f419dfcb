//! The files that requests may read, each known by a number: those given on the command line, and the
//! results of the page's own tournaments.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use plyforge_arena::report::Archive;
use plyforge_core::{InputError, Result, first_success, input_error, quoted};
use plyforge_files::text;
use plyforge_registry::AnyGame;
use plyforge_registry::book::Reader;
use serde_json::{Value, json};

use crate::audience::Audience;
use crate::error::ApiError;
use crate::limits::KEPT_TOURNAMENTS;
use crate::players::variants;
use crate::temporary::{self, TemporaryFolder};
use crate::work::lock;

/// A results file.
pub struct Results {
    pub id: usize,
    pub name: String,
    pub game: String,
    pub path: PathBuf,
    /// The folder of a tournament from the page. Dropping it removes the file.
    folder: Option<TemporaryFolder>,
}

pub struct FileRegistry {
    results: Mutex<Vec<Arc<Results>>>,
    /// For the given results files that are in a killed server's temporary folder.
    _locks: Vec<File>,
    next_id: AtomicUsize,
    runs: Vec<PathBuf>,
    /// By the game's spec. Those that come with a game are added when they are first read.
    books: Mutex<HashMap<String, Arc<Reader>>>,
}

/// A page is not told where the files are.
fn short_name(path: &Path) -> String {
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
    pub fn new(results: Vec<PathBuf>, runs: Vec<PathBuf>, books: &[PathBuf]) -> Result<Self> {
        let open = |(id, path): (usize, PathBuf)| {
            let archive = Archive::open(&path).map_err(|error| InputError::new(error.to_string()))?;
            let game = archive.game.spec().to_owned();
            Ok(Arc::new(Results { id, name: short_name(&path), game, path, folder: None }))
        };
        runs.iter().try_for_each(|folder| read_run(folder).map(drop))?;
        Ok(FileRegistry {
            _locks: results.iter().filter_map(|path| temporary::protect(path)).collect(),
            next_id: (results.len() + 1).into(),
            results: Mutex::new((1..).zip(results).map(open).collect::<Result<_>>()?),
            runs,
            books: Mutex::new(books.iter().filter_map(|path| open_book(path)).collect::<Result<_, _>>()?),
        })
    }

    /// The results files and the runs.
    pub fn json(&self) -> Value {
        let results = |it: &Arc<Results>| json!({ "id": it.id, "name": it.name, "game": it.game, "temporary": it.folder.is_some() });
        let run = |(id, folder): (usize, &PathBuf)| json!({ "id": id, "name": short_name(folder) });
        json!({
            "results": Value::from_iter(lock(&self.results).iter().map(results)),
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

    /// A place for a new tournament's results.
    pub fn new_results(&self, game: &AnyGame) -> Result<Arc<Results>, plyforge_core::Error> {
        let folder = TemporaryFolder::new()
            .map_err(|error| plyforge_core::Error::Failed(format!("cannot keep the games: {error}")))?;
        let (id, path) = (self.next_id.fetch_add(1, Relaxed), folder.path().join("results.db"));
        let (name, game) = (format!("Tournament {id}"), game.spec().to_owned());
        Ok(Arc::new(Results { id, name, game, path, folder: Some(folder) }))
    }

    /// Lists a tournament's results, in place of the oldest if there are too many.
    pub fn keep(&self, new: &Arc<Results>) {
        let mut results = lock(&self.results);
        if results.iter().all(|it| it.id != new.id) {
            results.push(new.clone());
        }
        let oldest = results.iter().take_while(|it| it.folder.is_none()).count();
        if results.len() - oldest > KEPT_TOURNAMENTS {
            results.remove(oldest);
        }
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
