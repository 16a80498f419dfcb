//! The command line, from outside.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/work_folder.rs"]
mod work_folder;

mod analyse;
mod annotations;
mod backgammon;
mod backgammon_records;
mod bad_input;
mod books;
mod cases;
mod chess;
mod commands;
mod dice;
mod draughts;
mod files;
mod finding;
mod interruptions;
mod networks;
mod othello_records;
mod outputs;
mod play;
mod proofs;
// Windows does not bind the spelling of loopback that these use.
#[cfg(unix)]
mod public_server;
mod recorded_results;
mod review;
mod saved_files;
mod selective;
mod serve;
mod served;
mod slow_clients;
mod solving;
mod study;
mod tables;
#[cfg(target_os = "linux")]
mod termination;
#[cfg(windows)]
mod windows;

use common::{finish, plyforge};

/// The first game of Murakami against Logistello, 1997, which Logistello won as White by 48 to 16.
const MURAKAMI: &str = "f5d6c3d3c4f4c5b3c2b4e3e6b6c6e7f2e2f3g3g4f1d7d2f6h4c1g5d1a4a3f7a5b5g6d8c8c7e1b1h6h5h3g2h7g7g8b2b8a8a2b7h8e8h1h2g1f8a7a6a1";

/// The text of a run, which must succeed.
fn text(arguments: &[&str], input: &str) -> String {
    let run = finish(&mut plyforge(arguments), input);
    assert_eq!(run.status, Some(0), "{arguments:?}: {}", run.errors);
    run.out
}

/// Arguments that hold no spaces.
fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}
