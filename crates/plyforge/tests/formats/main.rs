//! Files of each released format open whole. They are never changed or made again.

#![allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
#[path = "../common/work_folder.rs"]
mod work_folder;

use std::path::Path;

use serde_json::json;

use crate::work_folder::WorkFolder;

/// A work with copies of format 1's files.
fn format_1() -> WorkFolder {
    let (work, stored) = (WorkFolder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1"));
    std::fs::create_dir(work.path("run")).unwrap();
    for folder in ["", "run"] {
        for file in
            stored.join(folder).read_dir().unwrap().map(Result::unwrap).filter(|it| it.path().is_file())
        {
            std::fs::copy(file.path(), work.path(folder).join(file.file_name())).unwrap();
        }
    }
    work
}

/// The files hold moves by their place among the legal ones, so this fails if that order changes.
#[test]
fn results_files_give_their_moves_and_take_more_games() {
    let (work, two) = (format_1(), "random greedy");
    for (game, players, moves) in [
        ("tictactoe", two, "c2, a1, b2, b3, a2"),
        ("connect4", two, "5, 5, 7, 3, 4, 1, 6"),
        (
            "othello",
            two,
            "f5, d6, c7, f4, g3, g4, f3, e2, f2, g6, f6, d7, e3, g5, e6, g7, f7, d3, h3, h4, h6,",
        ),
        (
            "draughts",
            two,
            "31-27, 17-22, 36-31, 11-17, 35-30, 7-11, 30-24, 20x29, 33x24, 19x30, 34x25, 16-21, 27x16x7,",
        ),
        (
            "chess",
            two,
            "f2f4, f7f6, g1h3, d7d5, b1c3, a7a5, c3d5, c8e6, d5f6, e8f7, f6g8, e6d5, g8e7, d8c8, e7c8,",
        ),
        (
            "backgammon",
            two,
            "31, 8/5 6/5, 62, 24/16, 31, 13/9*, 62, bar/23 8/2, 62, 13/7 9/7, 32, 8/3, 32, 24/22* 24/21,",
        ),
        (
            "kimble:players=3",
            "random guarded2 runner",
            "5, pass, 1, pass, 6, enter, 1, 1-2, 6, enter, 6, 1-7, 2, 7-9,",
        ),
    ] {
        let file = format!("{}.db", game.split(':').next().unwrap());
        assert!(
            work.run(&format!("report {file} --game 2")).out.contains(&format!("Moves: {moves}")),
            "{game}"
        );
        assert_eq!(work.answer(&format!("match {game} {players} --games 6 --db {file}"))["games"], 6);
    }
}

#[test]
fn a_results_file_has_no_adjudicated_games_and_takes_none() {
    let work = format_1();
    let standings = work.answer("report chess.db");
    assert_eq!([&standings["adjudicated_wins"], &standings["adjudicated_draws"]], [0, 0]);
    let refusal = work.refusal("match chess random greedy --db chess.db --adjudicate-win 5,2");
    assert!(refusal.contains("its win adjudication is none"), "{refusal}");
}

#[test]
fn a_network_and_a_table_of_patterns_give_the_values_that_they_gave() {
    for (command, score) in [
        ("tictactoe --moves b2 -p net:model=tictactoe.safetensors", 0.000_983_45),
        (
            "checkers --moves 11-15,23-18,8-11 -p greedy:eval=patterns,model=checkers.safetensors",
            0.026_367_19,
        ),
    ] {
        let found = format_1().answer(&format!("analyse {command}"))["score"].as_f64().unwrap();
        assert!((found - score).abs() < 1e-6, "{command}: {found}");
    }
}

#[test]
fn a_book_has_its_games_and_scores() {
    let moves = &format_1().answer("book show othello othello.book --moves f5")["moves"];
    let row = |place: usize| json!([moves[place]["move"], moves[place]["games"], moves[place]["score"]]);
    assert_eq!([row(0), row(1)], [json!(["d6", 2, 0]), json!(["f6", 1, 1])]);
}

#[test]
fn an_interrupted_tuning_run_goes_on_to_its_end() {
    let line = "tune tictactoe mcts --option sims=20:1..400 --option c=1.4:0.1..4 --state tuning.json";
    let answer = format_1().answer(line);
    assert_eq!([&answer["games"], &answer["seed"]], [200, 1]);
}

#[test]
fn a_saved_game_resumes() {
    let last = format_1().run("play kimble --resume saved.txt --json").json().pop().unwrap();
    assert_eq!(last["moves"], json!(["6", "enter", "3", "1-4"]));
}

#[test]
#[cfg(feature = "train")]
fn a_training_folder_goes_on_from_its_log_and_learns_from_a_shard() {
    let work = format_1();
    let log = work.read("run/log.jsonl");
    assert_eq!(work.answer("train tictactoe --out run")["trials"][0]["games"], 4);
    assert_eq!(work.answer("train tictactoe --out run --games 1000 --shards games.shard")["games"], 69);
    assert!(work.read("run/log.jsonl").starts_with(&log));
}
