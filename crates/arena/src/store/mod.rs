//! The results file: an SQLite database with a tournament's settings, its players and every game.
//!
//! Games are added in transactions, so however a run ends, the file holds whole games and no others.

mod file;
mod games;
mod merge;
mod roster;
mod submissions;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use plyforge_core::{input_error, quoted};
use plyforge_files::quoted_path;
use rusqlite::{Connection, ErrorCode, OpenFlags};

pub use self::file::ResultsFile;
pub use self::merge::{MergeAnswer, merge};
pub(crate) use self::roster::{Member, enrol};
pub(crate) use self::submissions::skipped;
pub use self::submissions::{FailedStart, Submission};
use crate::Error;
use crate::lock::Lock;

/// The format of a gauntlet is this, and then its first player's name.
pub(crate) const GAUNTLET: &str = "gauntlet of ";
/// The names of the settings that hold the rules of adjudication, for a win and for a draw.
pub(crate) const ADJUDICATION: [&str; 2] = ["win adjudication", "draw adjudication"];
/// The name of the setting that holds the fingerprint of an interpreted game's rules.
pub(crate) const RULES: &str = "version of the rules";
/// "plyf", which marks the file as ours.
const APPLICATION: i32 = 0x706c_7966;
const FORMAT: i32 = 1;
const NOT_OURS: &str = "is not a plyforge results file";
const SCHEMA: &str = include_str!("schema.sql");
/// A run and a report of the same file wait this long for each other.
const BUSY_TIMEOUT: Duration = Duration::from_secs(300);

pub(crate) type Values = BTreeMap<String, String>;

/// Refuses settings other than those that are stored, and names the first that differs.
pub(crate) fn check_settings(stored: &Values, given: &Values) -> Result<(), String> {
    let value =
        |values: &Values, key: &String| values.get(key).map_or("none".to_owned(), |value| quoted(value));
    let mut keys = stored.keys().chain(given.keys());
    let Some(key) = keys.find(|&key| stored.get(key) != given.get(key)) else { return Ok(()) };
    let [stored, given] = [stored, given].map(|values| value(values, key));
    Err(format!("has other settings: its {key} is {stored}, not {given}"))
}

/// All that a file holds besides its games.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Header {
    /// What decides the games. A run with other settings is refused.
    pub settings: Values,
    /// What may change from run to run.
    pub notes: Values,
    pub roster: Vec<Member>,
    pub starts: Vec<String>,
}

impl Header {
    pub(crate) fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.settings.get(key).or(self.notes.get(key))?.parse().ok()
    }
}

pub(crate) struct Store {
    connection: Connection,
    /// The path, fit for a message.
    pub name: String,
    _lock: Option<Lock>,
}

impl Store {
    /// Opens a file for writing, and makes it if need be.
    fn open(path: &Path) -> Result<Store, Error> {
        let lock = Lock::take(path, "give each shard a file of its own")?;
        Store::connect(path, OpenFlags::SQLITE_OPEN_CREATE, Some(lock))
    }

    /// Opens a file that has to exist, and returns its header too.
    pub(crate) fn read(path: &Path) -> Result<(Store, Header), Error> {
        path.metadata().map_err(|error| input_error!("cannot read {}: {error}", quoted_path(path)))?;
        let store = Store::connect(path, OpenFlags::empty(), None)?;
        let header = store.header()?.ok_or_else(|| store.refuse("holds no results"))?;
        Ok((store, header))
    }

    /// Even a reader asks to write, so that it can undo what a killed run left half done.
    fn connect(path: &Path, flags: OpenFlags, lock: Option<Lock>) -> Result<Store, Error> {
        let name = quoted_path(path);
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        // An absolute path cannot be taken for one of SQLite's special names.
        let connection = Connection::open_with_flags(std::path::absolute(path).unwrap_or_default(), flags);
        let connection = connection.map_err(|_| input_error!("cannot open {name} as a file"))?;
        let store = Store { connection, name, _lock: lock };
        store.attempt(|connection| connection.busy_timeout(BUSY_TIMEOUT))?;
        Ok(store)
    }

    /// Does something with the database, and puts its error into words.
    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, Error> {
        work(&self.connection).map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => self.refuse(NOT_OURS),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                self.refuse(format!("is damaged: {error}"))
            }
            Some(_) => {
                Error::Failed(format!("cannot use {}: {error}; the games stored so far are safe", self.name))
            }
        })
    }

    /// An error that begins with the file's name.
    fn refuse(&self, why: impl std::fmt::Display) -> Error {
        input_error!("{} {why}", self.name).into()
    }

    /// The header, or `None` if the file is new.
    pub(crate) fn header(&self) -> Result<Option<Header>, Error> {
        let pragma = |name| self.attempt(|it| it.pragma_query_value(None, name, |row| row.get::<_, i32>(0)));
        let file = self.connection.path().and_then(|path| std::fs::metadata(path).ok());
        match (pragma("application_id")?, pragma("user_version")?, pragma("page_count")?) {
            // SQLite takes a file of one byte for an empty one.
            (0, 0, 0) if file.is_none_or(|file| file.len() != 1) => return Ok(None),
            (APPLICATION, FORMAT, _) => {}
            (APPLICATION, format, _) => {
                return Err(self.refuse(format!("has format {format}, which needs a newer plyforge")));
            }
            _ => return Err(self.refuse(NOT_OURS)),
        }
        self.attempt(|connection| {
            let values = |query| {
                connection.prepare(query)?.query_map([], |row| row.try_into())?.collect::<Result<Values, _>>()
            };
            let member = |row: &rusqlite::Row| {
                let (name, spec, hash, version, withdrawn) = row.try_into()?;
                Ok(Member { name, spec, hash, version, withdrawn })
            };
            let mut players =
                connection.prepare("SELECT name, spec, hash, version, withdrawn FROM players ORDER BY id")?;
            let mut starts = connection.prepare("SELECT position FROM starts ORDER BY id")?;
            Ok(Some(Header {
                settings: values("SELECT key, value FROM settings")?,
                notes: values("SELECT key, value FROM notes")?,
                roster: players.query_map([], member)?.collect::<Result<_, _>>()?,
                starts: starts.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?,
            }))
        })
    }

    /// Writes the header and throws away the games of some players, all or nothing with the next commit.
    pub(crate) fn write_header(&self, header: &Header, discarded: &[u16]) -> Result<(), Error> {
        self.begin()?;
        self.attempt(|connection| {
            connection.execute_batch(&format!(
                "PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; {SCHEMA}"
            ))?;
            connection.execute("DELETE FROM notes", [])?;
            for (table, values) in [("settings", &header.settings), ("notes", &header.notes)] {
                let mut insert = connection.prepare(&format!("REPLACE INTO {table} VALUES (?, ?)"))?;
                values.iter().try_for_each(|pair| insert.execute(pair).map(drop))?;
            }
            for (id, Member { name, spec, hash, version, withdrawn }) in (0u32..).zip(&header.roster) {
                let values = (id, name, spec, hash, version, withdrawn);
                connection.execute("REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?)", values)?;
            }
            let mut insert = connection.prepare("INSERT OR IGNORE INTO starts VALUES (?, ?)")?;
            (0u32..).zip(&header.starts).try_for_each(|start| insert.execute(start).map(drop))?;
            for player in discarded {
                connection
                    .execute("DELETE FROM games WHERE ? IN (player0, player1, player2, player3)", [player])?;
                for table in ["forfeits", "slowest"] {
                    connection.execute(
                        &format!("DELETE FROM {table} WHERE game NOT IN (SELECT id FROM games)"),
                        [],
                    )?;
                }
            }
            Ok(())
        })
    }

    fn begin(&self) -> Result<(), Error> {
        self.attempt(|connection| {
            if connection.is_autocommit() { connection.execute_batch("BEGIN IMMEDIATE") } else { Ok(()) }
        })
    }

    /// Commits what has been added, together with the time that all the games have taken.
    pub(crate) fn commit(&self, seconds: f64) -> Result<(), Error> {
        self.attempt(|connection| {
            if !connection.is_autocommit() {
                connection.execute("REPLACE INTO notes VALUES ('seconds', ?)", [seconds.to_string()])?;
                connection.execute_batch("COMMIT")?;
            }
            Ok(())
        })
    }
}
