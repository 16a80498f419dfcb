//! Tournaments, results files and bots, from outside. The bots need `python3`.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/work_folder.rs"]
mod work_folder;

#[cfg(target_os = "linux")]
mod accidents;
mod adjudication;
mod bots;
mod classroom;
mod engine_scores;
mod engines;
mod fairness;
mod killed;
mod nboard;
mod ratings;
mod reports;
mod resuming;
mod tuning;

use serde_json::Value;

use crate::work_folder::WorkFolder;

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
