//! Real games of Othello.

use std::path::Path;

use serde_json::Value;

use crate::common::{answer, answers, finish, plyforge};

fn replay(path: &Path) -> Vec<Value> {
    answers(&["replay", "othello", path.to_str().unwrap()], "")
}

/// Black's and White's discs at the end, counted on the board, with the empty squares for the winner.
fn discs(game: &Value) -> [usize; 2] {
    let board = &game["position"].as_str().unwrap()[..64];
    let [black, white] = ['X', 'O'].map(|disc| board.matches(disc).count());
    if black > white { [64 - white, white] } else { [black, 64 - black] }
}

pub fn wthor(folder: &Path) {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files.filter(|path| path.extension().unwrap() == "wtb"));
    let (work, mut line) = (tempfile::tempdir().unwrap(), vec!["book", "build", "othello", "--plies", "2"]);
    let book = work.path().join("book");
    line.extend(["--out", book.to_str().unwrap()]);
    line.extend(files.iter().map(|path| path.to_str().unwrap()));
    let built = answer(&line);
    assert_eq!([&built["games"], &built["skipped"]], [137_548, 0]);
    let page = answer(&["book", "show", "othello", book.to_str().unwrap(), "--moves", "f5"]);
    let games = page["moves"].as_array().unwrap().iter().map(|row| row["games"].as_u64().unwrap());
    assert_eq!(games.sum::<u64>(), 137_548);
}

pub fn text_forms(folder: &Path) {
    for (file, count) in [("TestGames.ggf", 12), ("WTH_2021.pgn", 320)] {
        let games = replay(&folder.join(file));
        assert!(games.len() == count && games.iter().all(|game| game["over"] == true), "{file}");
    }
}

pub fn murakami(path: &Path) {
    let mut totals = [0, 0];
    for game in replay(path) {
        let seat = usize::from(game["players"][1] == "Murakami Takeshi");
        totals = [totals[0] + discs(&game)[seat], totals[1] + discs(&game)[1 - seat]];
    }
    assert_eq!(totals, [120, 264]);
}

pub fn perpendicular(folder: &Path) {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().unwrap() == "wtb");
    let run = finish(plyforge(&["find", "othello", "--moves", "f5d6", "--json"]).args(files), "");
    assert_eq!((run.status, run.out.lines().count()), (Some(0), 89_713), "{}", run.errors);
}
