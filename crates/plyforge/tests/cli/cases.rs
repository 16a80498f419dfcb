//! Faults that users have met in other programs.

use serde_json::json;

use crate::common::{answer, answers, finish, plyforge};
use crate::{text, words};

const ENDGAME: &str = "--OX-OO---OOOO-X-OOOO-OX-OOOOOXXXOOXXOXX-OOOOOOXXOXX-O-XO--XXXXX X";
const MUST_PASS: &str = "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X";

#[test]
fn an_exact_othello_score_is_right_on_the_portable_path_too() {
    for path in ["", "portable"] {
        let mut command = plyforge(&["solve", "othello", "--position", ENDGAME, "--json"]);
        let found = &finish(command.env("PLYFORGE_SIMD", path), "").json()[0];
        assert_eq!([&found["score"], &found["move"]], [&json!(32), &json!("g7")]);
    }
}

#[test]
fn a_forced_pass_is_not_the_end() {
    let shown = answer(&["moves", "othello", "--position", MUST_PASS]);
    assert_eq!([&shown["over"], &shown["moves"][0]["move"]], [&json!(false), &json!("pass")]);
    for command in ["solve", "analyse"] {
        let found = answer(&[command, "othello", "--position", MUST_PASS]);
        assert_eq!([&found["score"], &found["move"]], [&json!(-48), &json!("pass")]);
    }
}

#[test]
fn thirty_two_discs_each_is_a_draw_for_both() {
    let one_move_left = format!("-OX{}{} X", "X".repeat(29), "O".repeat(32));
    let found =
        answer(&["match", "othello", "random", "greedy", "--games", "2", "--position", &one_move_left]);
    for player in found["players"].as_array().unwrap() {
        assert_eq!(
            [&player["wins"], &player["draws"], &player["score"]],
            [&json!(0), &json!(2), &json!(0.5)]
        );
    }
}

#[test]
fn a_pasted_board_is_the_same_position_in_any_letters() {
    for [black, white, empty] in [["*", "O", "-"], ["b", "w", "."], ["X", "O", "."]] {
        let letters = ENDGAME[..64].replace('X', black).replace('O', white).replace('-', empty);
        let rows = (0..8).map(|row| &letters[8 * row..][..8]).collect::<Vec<_>>().join("\n");
        let pasted = format!("{rows}\n{black}\n");
        assert_eq!(answer(&["moves", "othello", "--position", &pasted])["position"], ENDGAME);
        assert_eq!(answers(&words("moves othello -"), &pasted)[0]["position"], ENDGAME);

        let run = finish(&mut plyforge(&words("moves othello -")), rows);
        assert!(run.status == Some(2) && run.errors.contains("side to move"), "{}", run.errors);
    }
}

#[test]
fn a_score_is_the_same_with_and_without_a_book() {
    let solve = |line: &str| answer(&words(&format!("solve connect4 --position {line}")));
    for flag in ["", " --no-book"] {
        assert_eq!(solve(&format!("226744515337{flag}"))["score"], 7);
    }
    let (read, searched) = (solve("444444"), solve("444444 --no-book"));
    assert!(read["nodes"] == 0 && searched["nodes"] != 0 && read["score"] == searched["score"]);
}

#[test]
fn no_searching_player_misses_a_win_in_one() {
    let searches = [
        "greedy",
        "minimax:depth=1",
        "alphabeta:plain=yes",
        "alphabeta",
        "alphabeta:nodes=1",
        "expectimax:depth=1",
        "mcts:sims=20",
    ];
    for player in
        searches.map(String::from).into_iter().chain((1..=10).map(|level| format!("best:level={level}")))
    {
        for seed in 0..5 {
            let found = answer(&words(&format!("analyse connect4 --moves 112233 -p {player} --seed {seed}")));
            assert_eq!(found["move"], "4", "{player}");
        }
    }
}

#[test]
fn a_win_at_the_edge_ends_the_game() {
    let found = answer(&words("moves connect4 --position 7171717"));
    assert_eq!(
        [&found["over"], &found["payoffs"], &found["moves"]],
        [&json!(true), &json!([1, -1]), &json!([])]
    );
}

#[test]
fn every_score_in_text_names_its_side() {
    assert!(text(&["solve", "othello", "--position", ENDGAME], "").contains("+32 (win) for Black"));
    assert!(text(&words("solve connect4 -"), "11223\n").contains("for Yellow"));
    let analysis = text(&words("analyse connect4 --moves 4 -p alphabeta:depth=3 --all-moves"), "");
    let about_scores: Vec<&str> =
        analysis.lines().filter(|line| line.to_lowercase().contains("score")).collect();
    assert!(about_scores.len() == 3 && about_scores.iter().all(|line| line.contains("for Yellow")));
}
