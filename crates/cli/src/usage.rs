//! A mistake on the command line, told in one line like any other bad input.

use std::io::Write;

use clap::error::ErrorKind;
use plyforge_core::printable;

use crate::console::Status;

/// Prints the help that was asked for, or what is wrong with the arguments.
pub fn report(error: &clap::Error) -> Status {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let _ = error.print();
    } else {
        let _ = writeln!(std::io::stderr(), "error: {}", reason(error));
    }
    if error.use_stderr() { Status::BadInput } else { Status::Done }
}

/// What is wrong with the arguments.
fn reason(error: &clap::Error) -> String {
    let text = error.render().to_string();
    let is_reason = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more information");
    let on_one_line = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut parts: Vec<String> = text.split("\n\n").take_while(is_reason).map(on_one_line).collect();
    if error.kind() == ErrorKind::ArgumentConflict && parts.iter().any(|part| part.contains("[FILE]")) {
        parts.push("a value with spaces needs quotes".to_owned());
    }
    printable(parts.join("; ").replace("tip: ", "").trim_start_matches("error: "))
}
