//! Tournaments, results files and bots, from outside. The bots need `python3`.

#[path = "../common/mod.rs"]
mod common;

#[cfg(target_os = "linux")]
mod accidents;
mod bots;
mod engines;
mod ratings;
mod reports;
mod resuming;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::common::{Run, finish, plyforge};

/// A folder to run the command in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are set apart by spaces, and `~` is a space inside one.
    fn command(&self, line: &str) -> Command {
        let mut command = plyforge(&[]);
        command.args(line.split(' ').map(|word| word.replace('~', " "))).current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Run {
        finish(&mut self.command(line), "")
    }

    /// The only answer of a run, which must succeed.
    fn answer(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, Some(0), "{line}: {}", run.errors);
        let [answer] = run.json().try_into().unwrap();
        answer
    }

    /// The message of a run, which must be refused in one line.
    fn refusal(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!((run.status, run.errors.lines().count()), (Some(2), 1), "{line}: {}", run.errors);
        run.errors
    }
}

/// One field of each player.
fn column(standings: &Value, field: &str) -> Value {
    standings["players"].as_array().unwrap().iter().map(|player| player[field].clone()).collect()
}

/// Standings without their times.
fn timeless(mut standings: Value) -> Value {
    standings["seconds"].take();
    standings["players"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|player| drop(player["think_seconds"].take()));
    standings
}
