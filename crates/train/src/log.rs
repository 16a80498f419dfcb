//! A run's log.

use serde::{Deserialize, Serialize};

use crate::Trial;

/// A line of the log: a checkpoint, and how the run stood then.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The checkpoint's file, in the folder.
    pub checkpoint: String,
    /// The games so far.
    pub games: u64,
    /// The examples that those gave.
    pub examples: u64,
    /// The optimiser's steps so far.
    pub steps: u64,
    /// The time so far.
    pub seconds: f64,
    /// The value's mean cross-entropy since the last checkpoint; for patterns, its root mean square error.
    pub value_loss: Option<f64>,
    /// The policy's, if there is one.
    pub policy_loss: Option<f64>,
    /// For patterns, the value's error in games that are not learned from.
    pub held_out_loss: Option<f64>,
    /// How it does against each fixed opponent.
    pub trials: Vec<Trial>,
}
