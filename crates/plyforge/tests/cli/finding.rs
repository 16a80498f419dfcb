//! Finding games, and the opening explorer.

use serde_json::{Value, json};

use crate::work_folder::WorkFolder;

/// The first two games begin alike but for a symmetry.
fn club() -> WorkFolder {
    let work = WorkFolder::new();
    work.write("a.txt", "f5d6c3d3c4\tMüller Jürgen\tLee Ann\t40-24\nc4e3f6e6\tLee Ann\tOkafor Ben\t20-44\n");
    work.write("b.pgn", "[Black \"Ann Lee\"][White \"Jurgen MULLER\"]\n1. f5 f6 {solid} 32-32\n[Black \"Cy\"]\n1. f5 d6 2. c5 *");
    work
}

/// The file, the number and the ply of each game that is found.
fn found(work: &WorkFolder, line: &str) -> Value {
    let run = work.run(&format!("find {line} --json"));
    assert_eq!(run.status, Some(0), "{line}: {}", run.errors);
    run.json().iter().map(|it| json!([it["file"], it["number"], it["ply"]])).collect()
}

#[test]
fn a_position_is_found_in_any_symmetry_and_in_every_file() {
    let work = club();
    assert_eq!(
        found(&work, "othello a.txt b.pgn --moves f5d6"),
        json!([["a.txt", 1, 2], ["a.txt", 2, 2], ["b.pgn", 2, 2]])
    );
    assert_eq!(found(&work, "othello a.txt --moves f5f4"), json!([]));
    let game = work.answer("find othello a.txt --moves f5d6c3d3c4");
    assert_eq!(
        json!([game["players"], game["payoffs"], game["tags"]["Score"]]),
        json!([["Müller Jürgen", "Lee Ann"], [1, -1], "40-24"])
    );
    work.write("c.txt", "1 2 4\n7 6 3\n1 3");
    assert_eq!(found(&work, "connect4 c.txt --moves 12"), json!([["c.txt", 1, 2], ["c.txt", 2, 2]]));
}

#[test]
fn a_position_is_found_by_any_order_of_moves_whatever_its_counters() {
    let work = WorkFolder::new();
    work.write("a.pgn", "1. Nf3 d5 2. d4 *\n1. d4 d5 2. Nf3 Nf6 *\n1. Nf3 Nf6 2. Ng1 Ng8 3. d4 d5 4. Nf3 *\n1. e4 (1. d4 d5 2. Nf3) *");
    assert_eq!(
        found(&work, "chess a.pgn --moves d4~d5~Nf3"),
        json!([["a.pgn", 1, 3], ["a.pgn", 2, 3], ["a.pgn", 3, 7]])
    );
    work.write("a.pdn", "[GameType \"25\"] 1. c3-d4 b6-a5 *\n[GameType \"20\"] 1. 32-28 *");
    assert_eq!(found(&work, "draughts a.pdn --moves c3-d4"), json!([["a.pdn", 1, 1]]));
    assert_eq!(found(&work, "draughts a.pdn --moves 32-28"), json!([["a.pdn", 2, 1]]));
    assert!(work.refusal("find draughts a.pdn --moves 1-50").contains("not a legal move"));
    work.write(
        "a.mat",
        " Game 1\n Ann : 0                 Bo : 0\n  1)                             31: 8/5 6/5\n",
    );
    assert_eq!(found(&work, "backgammon a.mat --moves 31,8/5~6/5"), json!([["a.mat", 1, 2]]));
}

#[test]
fn names_match_loosely_in_every_command_and_a_miss_suggests_the_near_ones() {
    let work = club();
    assert_eq!(
        found(&work, "othello a.txt b.pgn --name muller,~jürgen"),
        json!([["a.txt", 1, 0], ["b.pgn", 1, 0]])
    );
    assert_eq!(
        found(&work, "othello a.txt b.pgn --name ann~lee --name ben~okafor"),
        json!([["a.txt", 2, 0]])
    );
    assert_eq!(work.answer("replay othello a.txt --name BEN~OKAFOR")["number"], 2);
    assert_eq!(work.answer("review othello a.txt --depth 1 --name BEN~OKAFOR")["number"], 2);
    assert_eq!(work.answer("book build othello a.txt b.pgn --name ann~lee --out a.book")["games"], 3);
    for command in [
        "find othello a.txt",
        "replay othello a.txt",
        "review othello a.txt",
        "explore othello a.txt",
        "book build othello a.txt -o b",
    ] {
        assert!(
            work.refusal(&format!("{command} --name Okafur")).contains("did you mean 'Okafor Ben'?"),
            "{command}"
        );
    }
}

#[test]
fn the_games_that_are_found_are_written_whole() {
    let work = club();
    let written = work.run("find othello a.txt b.pgn --moves f5f6 --to pgn").out;
    assert_eq!(written, work.run("replay othello b.pgn --game 1 --to pgn").out);
    assert!(written.contains("F6 {solid}"));
}

#[test]
fn a_damaged_game_and_a_missing_file_spoil_no_other() {
    let work = club();
    work.write("bad.txt", "f5d6\nf5d6a1\nf5d6c3");
    let run = work.run("find othello bad.txt gone.txt a.txt --moves f5d6 --json");
    let lines = run.json();
    assert_eq!((run.status, lines.len()), (Some(2), 5));
    assert!(lines[1]["error"].as_str().unwrap().contains("line 2") && run.errors.contains("gone.txt"));
}

/// Each played move with its games, wins, draws and losses, and the opening's name.
fn played(explored: &Value) -> Value {
    let rows = explored["moves"].as_array().unwrap().iter().filter(|row| row["games"] != 0);
    rows.map(|it| json!([it["move"], it["games"], it["wins"], it["draws"], it["losses"], it["name"]]))
        .collect()
}

#[test]
fn the_explorer_counts_each_move_s_games_in_the_position_s_own_orientation() {
    let work = club();
    let explored = work.answer("explore othello a.txt b.pgn --moves f5 --depth 2");
    assert_eq!(
        played(&explored),
        json!([["d6", 3, 1, 0, 1, "Perpendicular"], ["f6", 1, 0, 1, 0, "Diagonal"]])
    );
    assert_eq!(json!([explored["games"], explored["score"]]), json!([4, 0.5]));
    let analysis = work.answer("analyse othello --moves f5 --all-moves -p best:book=no,depth=2");
    for row in analysis["moves"].as_array().unwrap() {
        let explored =
            explored["moves"].as_array().unwrap().iter().find(|it| it["move"] == row["move"]).unwrap();
        assert_eq!(explored["engine"]["score"], row["score"]);
    }
    let start = work.answer("explore othello a.txt b.pgn --depth 1");
    assert_eq!(
        (played(&start), start["moves"][0]["alike"].as_array().unwrap().len()),
        (json!([["f5", 4, 1, 1, 1, null]]), 3)
    );
}

#[test]
fn the_explorer_shows_one_opponent_s_choices_or_what_was_played_against_them() {
    let work = club();
    let of_ann = |more: &str| {
        played(
            &work.answer(&format!("explore othello a.txt b.pgn --moves f5 --depth 1 --name ann~lee{more}")),
        )
    };
    assert_eq!(of_ann(""), json!([["d6", 1, 0, 0, 1, "Perpendicular"]]));
    assert_eq!(of_ann(" --side black").as_array().unwrap().len(), 2);
    work.write("a.pgn", "1. e4 c5 0-1\n1. e4 e6 1-0");
    let text = work.run("explore chess a.pgn --moves e4 --depth 1").out;
    assert!(
        text.starts_with("Opening: King's Pawn") && text.contains("Sicilian") && text.contains("100.0%"),
        "{text}"
    );
}

#[test]
fn every_named_opening_is_legal() {
    for game in ["chess", "othello"].map(|name| plyforge::AnyGame::new(name).unwrap()) {
        assert!(game.plugin.named_openings.len() > 20);
        game.plugin.named_openings.iter().for_each(|(_, moves)| drop(game.position(moves).unwrap()));
    }
}
