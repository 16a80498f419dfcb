//! The command line, from outside.

#[path = "../common/mod.rs"]
mod common;

mod analyse;
mod bad_input;
mod cases;
mod chess;
mod commands;
mod dice;
mod draughts;
#[cfg(unix)]
mod interruptions;
mod networks;
mod play;

use common::{finish, plyforge};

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
