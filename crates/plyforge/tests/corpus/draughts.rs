//! Draughts: counts, records and openings.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::common::{answer, answers, finish, plyforge};

pub fn perft(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let rows = text.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>());
    for row in rows.filter(|row| row[3].parse::<u64>().unwrap() <= 100_000_000) {
        let found = answer(&["perft", &format!("draughts:rules={}", row[0]), row[2], "--position", row[1]]);
        assert_eq!(found["nodes"].to_string(), row[3], "{row:?}");
    }
}

/// Each file with its games. Those that are legal have to come back the same from the PDN that we write.
fn replayed(folder: &Path) -> Vec<(PathBuf, Vec<Value>)> {
    let replay = |path: PathBuf| {
        let run = |options: &[&str]| finish(plyforge(&["replay", "draughts"]).arg(&path).args(options), "");
        let (games, written) = (run(&["--json"]).json(), run(&["--to", "pdn"]).out);
        let essence =
            |game: &Value| json!(["game", "players", "moves", "position", "payoffs"].map(|it| &game[it]));
        let legal = Vec::from_iter(games.iter().filter(|game| game["error"].is_null()).map(essence));
        let again = if legal.is_empty() { vec![] } else { answers(&["replay", "draughts", "-"], written) };
        assert!(!games.is_empty() && again.iter().map(essence).eq(legal), "{path:?}");
        (path, games)
    };
    let files = Vec::from_iter(folder.read_dir().unwrap().map(|entry| replay(entry.unwrap().path())));
    assert!(files.len() > 5);
    files
}

/// The examples that have to parse need not be legal.
pub fn examples(folder: &Path) {
    let is_about_rules = |error: &str| {
        ["is not a legal move: in ", "is not a legal move: the", "ambiguous", "crowning row"]
            .iter()
            .any(|it| error.contains(it))
    };
    for (path, games) in replayed(&folder.join("succeed")) {
        assert!(games.iter().filter_map(|game| game["error"].as_str()).all(is_about_rules), "{path:?}");
    }
    for (path, games) in replayed(&folder.join("fail")) {
        let said =
            games.iter().flat_map(|game| game["warnings"].as_array().unwrap().iter().chain([&game["error"]]));
        let mut faults = said.filter_map(Value::as_str).filter(|text| !text.contains("without a GameType"));
        assert!(faults.any(|text| text.contains("line ")), "{path:?}");
    }
}

pub fn archives(folder: &Path) {
    for (path, games) in replayed(folder) {
        assert!(games.iter().all(|game| game["error"].is_null()), "{path:?}");
    }
}

pub fn openings(folder: &Path) {
    for (game, file) in [
        ("draughts", "intl_3move_uniq.fen"),
        ("checkers", "3move_english.json"),
        ("warcaby", "150russian_and_brazilian.json"),
        ("draughts:rules=russian", "150russian_and_brazilian.json"),
    ] {
        let path = folder.join(file);
        let found = answer(&[
            "match",
            game,
            "greedy",
            "random",
            "--games",
            "200",
            "--openings",
            path.to_str().unwrap(),
        ]);
        assert_eq!(found["distinct_games"], 200, "{game}");
    }
}
