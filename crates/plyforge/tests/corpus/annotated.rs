//! Every game of the test sets comes back from its own format with the same annotations.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{answers, finish, plyforge};

/// Each folder, its game, and the formats of its files.
const FOLDERS: [(&str, &str, &[&str]); 4] = [
    ("draughts/games", "draughts", &["pdn"]),
    ("draughts/pdn-standard/succeed", "draughts", &["pdn"]),
    ("draughts/pdn-standard/fail", "draughts", &["pdn"]),
    ("othello/games", "othello", &["ggf", "pgn"]),
];

/// The words of the comments in braces, as a reader finds them that knows nothing else of the format.
fn words_in_braces(text: &str) -> Vec<&str> {
    let comments = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    comments.flat_map(str::split_whitespace).filter(|word| word.is_ascii()).collect()
}

pub fn come_back(corpus: &Path) {
    let (mut annotated, mut words) = (0, 0);
    for (folder, game, formats) in FOLDERS {
        for path in corpus.join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let run = |options: &[&str]| finish(plyforge(&["replay", game]).arg(&path).args(options), "");
            let essence = |game: &Value| json!([game["moves"], game["tree"]]);
            let games = run(&["--json"]).json();
            let legal = Vec::from_iter(games.iter().filter(|game| game["error"].is_null()).map(essence));
            annotated += legal.iter().filter(|game| !game[1].is_null()).count();
            for format in formats.iter().chain(&["record"]).filter(|_| !legal.is_empty()) {
                let written = run(&["--to", format]).out;
                let again = answers(&["replay", game, "-"], &*written);
                assert!(again.iter().map(essence).eq(legal.iter().cloned()), "{path:?} as {format}");
                if *format == "pdn" && legal.len() == games.len() && !folder.ends_with("fail") {
                    let original = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
                    assert_eq!(words_in_braces(&written), words_in_braces(&original), "{path:?}");
                    words += words_in_braces(&original).len();
                }
            }
        }
    }
    assert!(annotated > 100 && words > 1000, "{annotated} games, {words} words");
}
