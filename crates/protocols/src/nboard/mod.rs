//! The protocol of Chris Welty's NBoard, version 2.

pub(crate) mod client;
mod ggf;
mod input;
pub(crate) mod server;

/// The first word, and the rest.
fn split(text: &str) -> (&str, &str) {
    text.trim().split_once(char::is_whitespace).map_or((text.trim(), ""), |(word, rest)| (word, rest.trim()))
}

/// A move's name as the protocol has it.
fn write_move(name: &str) -> String {
    if name == "pass" { "PA".to_owned() } else { name.to_uppercase() }
}

/// Our name for a move that may be followed by its score and time, after slashes or spaces.
fn read_move(text: &str) -> String {
    let name = text.trim().split(['/', ' ', '\t']).next().unwrap_or_default().to_lowercase();
    if name == "pa" { "pass".to_owned() } else { name }
}
