//! Tablebases on disk: what `plyforge tables` needs to know of one, and the files that they are kept in.
//!
//! A tablebase is cut into parts, each of which depends only on earlier ones. A part's file appears once it is whole,
//! so a build that is stopped goes on from the parts that are there.

mod file;
mod folder;

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use plyforge_core::{Error, Result};

pub use self::file::{PartFile, PartNotes, PartWriter};
pub use self::folder::{PartFolder, cache};
use crate::Watch;

/// The ways to choose `count` of so many items, from which tables number their positions.
#[inline]
pub fn choose(items: u32, count: u32) -> usize {
    (0..count).fold(1, |ways, taken| ways * items.saturating_sub(taken) as usize / (taken as usize + 1))
}

/// One part of a tablebase, with estimates of what it costs.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The name of its file, without the extension.
    pub name: String,
    /// The smallest table that it belongs to.
    pub pieces: u32,
    /// The positions in it.
    pub positions: u64,
    /// About the size of its file.
    pub bytes: u64,
    /// About the processor time that it takes to build.
    pub seconds: f64,
}

/// What a check of a part has found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checked {
    /// The positions that were compared with their successors.
    pub positions: u64,
    /// Those whose value does not follow from their successors'.
    pub wrong: u64,
}

impl std::iter::Sum for Checked {
    fn sum<I: Iterator<Item = Checked>>(parts: I) -> Checked {
        let add = |a: Checked, b: Checked| Checked {
            positions: a.positions + b.positions,
            wrong: a.wrong + b.wrong,
        };
        parts.fold(Checked::default(), add)
    }
}

/// A game's tablebase, as something to build.
pub trait Tablebase: Send + Sync {
    /// Where it is kept.
    fn folder(&self) -> &PartFolder;

    /// The numbers of pieces that it can be built for, or why these rules have no tablebase.
    fn sizes(&self) -> Result<RangeInclusive<u32>>;

    /// The number of pieces that it is built for unless the user says.
    fn usual_size(&self) -> u32;

    /// Its parts up to so many pieces, each after those that it depends on.
    fn parts(&self, pieces: u32) -> Vec<Part>;

    /// About the most bytes of memory that it takes to build these parts.
    fn memory(&self, parts: &[Part], threads: usize) -> u64;

    /// Builds these parts on rayon's threads, until it is stopped. Every other part that they depend on is there.
    fn build(&self, progress: &Progress) -> Result<(), Error>;

    /// Compares the positions of these parts with their successors, under the game's own rules.
    fn check(&self, progress: &Progress) -> Result<Checked, Error>;
}

/// The parts that a job works through, and how far it has come.
pub struct Progress<'a> {
    /// In the order of [`Tablebase::parts`].
    pub parts: &'a [Part],
    /// Stops the job.
    pub watch: &'a Watch,
    /// The parts that are done, and their estimated seconds.
    done: Mutex<(usize, f64)>,
}

impl<'a> Progress<'a> {
    /// Before any part is done.
    pub fn new(parts: &'a [Part], watch: &'a Watch) -> Progress<'a> {
        Progress { parts, watch, done: Mutex::default() }
    }

    /// Whether the job has a part of this name.
    pub fn has(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.name == name)
    }

    /// Counts a part as done.
    pub fn finish(&self, name: &str) {
        if let Some(part) = self.parts.iter().find(|part| part.name == name) {
            let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
            *done = (done.0 + 1, done.1 + part.seconds);
        }
        self.note("");
    }

    /// Shows how far the job has come, followed by a `detail` about the part in hand.
    pub fn note(&self, detail: &str) {
        let (count, seconds) = *self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let share = 100.0 * seconds / self.parts.iter().map(|part| part.seconds).sum::<f64>();
        self.watch
            .set_note(format!("{count} of {} parts, {share:.0}% of the work{detail}", self.parts.len()));
    }
}

/// The error for a part that should be there, but cannot be read.
pub fn unreadable(folder: &PartFolder, part: &str) -> Error {
    Error::Failed(format!(
        "the part {part} is missing or damaged; `plyforge tables build {}` mends it",
        folder.game
    ))
}
