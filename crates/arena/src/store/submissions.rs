//! The files and folders that were handed in to a tournament, whether or not they could play.

use plyforge_protocols::Fault;
use serde::{Deserialize, Serialize};

use super::Header;

const NOTE: &str = "submissions";

/// A file or a folder that has been entered as a bot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    /// What reports call it.
    pub name: String,
    /// Its absolute path, by which its code is recognised in another's error output.
    pub path: String,
    /// Why it was skipped. There are none if it plays.
    pub failures: Vec<FailedStart>,
}

/// An attempt to start a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailedStart {
    /// The file and the protocol that were tried, where there was a choice.
    pub attempt: String,
    /// What went wrong.
    pub fault: Fault,
}

impl Header {
    /// Those of the latest run.
    pub(crate) fn submissions(&self) -> Vec<Submission> {
        self.notes.get(NOTE).and_then(|note| serde_json::from_str(note).ok()).unwrap_or_default()
    }

    pub(crate) fn set_submissions(&mut self, submissions: &[Submission]) {
        self.notes.remove(NOTE);
        if !submissions.is_empty() {
            self.notes.insert(NOTE.to_owned(), serde_json::json!(submissions).to_string());
        }
    }
}

/// The names of those that could not play.
pub(crate) fn skipped(submissions: &[Submission]) -> Vec<String> {
    submissions.iter().filter(|it| !it.failures.is_empty()).map(|it| it.name.clone()).collect()
}
