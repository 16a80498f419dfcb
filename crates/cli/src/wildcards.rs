//! Patterns such as `*.pgn`, which the shells of Windows leave to the program.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, Command};

/// The values of the arguments that are paths.
fn paths(matches: &ArgMatches) -> Vec<&PathBuf> {
    let own = matches.ids().filter_map(|id| matches.try_get_many(id.as_str()).ok().flatten()).flatten();
    own.chain(matches.subcommand().into_iter().flat_map(|(_, matches)| paths(matches))).collect()
}

/// The words with each pattern replaced by the files that it matches, wherever the command takes a path.
pub fn expanded(command: Command, words: Vec<OsString>) -> Vec<OsString> {
    let Ok(matches) = command.try_get_matches_from(&words) else { return words };
    let paths = paths(&matches);
    let files = |word: &OsString| {
        let pattern = word.to_str().filter(|it| it.contains(['*', '?']) && paths.contains(&&it.into()))?;
        let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
        // Brackets are ordinary letters there.
        let found = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?.flatten();
        let shown =
            found.filter(|path| path.file_name().is_some_and(|it| !it.as_encoded_bytes().starts_with(b".")));
        Some(Vec::from_iter(shown.map(OsString::from))).filter(|files| !files.is_empty())
    };
    words.iter().flat_map(|word| files(word).unwrap_or_else(|| vec![word.clone()])).collect()
}
