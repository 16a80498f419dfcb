//! The Universal Chess Interface, by Stefan Meyer-Kahlen.

pub(crate) mod client;
pub(crate) mod server;

/// The words after `first`, as far as `last` or the end.
fn between(words: &[&str], first: &str, last: &str) -> String {
    let after = words.iter().skip_while(|&&word| word != first).skip(1);
    after.take_while(|&&word| word != last).copied().collect::<Vec<_>>().join(" ")
}
