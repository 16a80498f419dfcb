//! Running the command in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::common::{Run, finish, plyforge};

/// A folder to run the command in.
pub struct WorkFolder(tempfile::TempDir);

impl WorkFolder {
    pub fn new() -> WorkFolder {
        WorkFolder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are set apart by spaces, and `~` is a space inside one.
    pub fn command(&self, line: &str) -> Command {
        let mut command = plyforge(&[]);
        command.args(line.split(' ').map(|word| word.replace('~', " "))).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        finish(&mut self.command(line), "")
    }

    /// The only answer of a run, which must succeed.
    pub fn answer(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        assert_eq!(run.status, Some(0), "{line}: {}", run.errors);
        let [answer] = run.json().try_into().unwrap();
        answer
    }

    /// The message of a run, which must be refused in one line.
    pub fn refusal(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!((run.status, run.errors.lines().count()), (Some(2), 1), "{line}: {}", run.errors);
        run.errors
    }
}
