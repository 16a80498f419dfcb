//! What is proven and what is estimated, in `analyse` and `review`.

use serde_json::{Value, json};

use crate::common::answer;
use crate::work_folder::WorkFolder;
use crate::{text, words};

fn rows(answer: &Value) -> &[Value] {
    answer["moves"].as_array().unwrap()
}

fn row<'a>(answer: &'a Value, mv: &str) -> &'a Value {
    rows(answer).iter().find(|row| row["move"] == mv).unwrap()
}

fn line_ends_the_game(game: &str, position: &str, analysis: &Value) -> bool {
    let line = Vec::from_iter(analysis["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()));
    let end = answer(&["moves", game, "--position", position, "--moves", &line.join(" ")]);
    end["over"] == true && end["payoffs"] != json!([0, 0])
}

#[test]
fn one_repetition_of_a_position_loses_nothing() {
    let work = WorkFolder::new();
    work.write(
        "game.pgn",
        "[FEN \"6k1/8/8/8/8/8/8/KQ6 w - - 0 1\"]\n\n1. Qc1 Kh8 2. Qb1 Kg8 3. Qb7 Kh8 1-0\n",
    );
    for limit in ["--depth 2", "--depth 6", "--time 50ms"] {
        let review = work.answer(&format!("review chess game.pgn {limit}"));
        assert!(rows(&review).iter().all(|row| row["lost"] == 0), "{review}");
        assert_eq!(review["turning_point"], Value::Null);
    }
}

#[test]
fn every_search_draws_at_the_third_occurrence_and_not_at_the_second() {
    let games = [
        ("chess", "6k1/8/8/8/8/8/8/KQ6 w - - 0 1", "b1c1 g8h8 c1b1", "h8g8"),
        ("checkers", "W:WK29,K30,K31,K32:BK4", "29-25 4-8 25-29", "8-4"),
    ];
    for (game, position, round, back) in games {
        for player in ["greedy", "minimax:depth=2", "alphabeta:depth=3", "expectimax:depth=2", "best:depth=3"]
        {
            let score = |moves: &str| {
                let found = answer(&[
                    "analyse",
                    game,
                    "--position",
                    position,
                    "--moves",
                    moves,
                    "-p",
                    player,
                    "--all-moves",
                ]);
                row(&found, back)["score"].as_f64().unwrap()
            };
            assert!(score(round) < 0.0, "{game} {player}");
            assert_eq!(score(&format!("{round} {back} {round}")), 0.0, "{game} {player}");
        }
    }
}

#[test]
fn every_move_of_a_lost_position_is_a_loss_in_the_solver_s_unit() {
    let found = answer(&words("analyse connect4 --moves 4 --all-moves -p best:depth=6"));
    assert_eq!([&found["score"], &found["exact"]], [&json!(-1), &json!(true)]);
    assert!(rows(&found).iter().all(|row| row["outcome"] == "loss" && row["score"].as_f64() <= Some(-1.0)));
    assert_eq!(rows(&found).len(), 7);
}

#[test]
fn a_table_with_proofs_and_estimates_has_one_unit_and_one_order() {
    for line in [
        "analyse connect4 --moves 4455 -p best:depth=4,book=no",
        "analyse connect4 --moves 4455 -p alphabeta:depth=4",
        "analyse connect4 --moves 445566 -p greedy",
        "analyse chess --moves f2f3,e7e5 -p alphabeta:depth=3",
    ] {
        let line = format!("{line} --all-moves");
        let found = answer(&words(&line));
        let (proven, estimated): (Vec<_>, Vec<_>) =
            rows(&found).iter().partition(|row| row["outcome"].is_string());
        assert!(!proven.is_empty() && !estimated.is_empty(), "{found}");
        assert!(
            proven.iter().all(|row| row["score"].as_f64().unwrap().abs() >= 1.0 && row["estimate"].is_null())
        );
        assert!(
            estimated
                .iter()
                .all(|row| row["score"].as_f64().unwrap().abs() < 1.0 && row["estimate"].is_number())
        );
        assert!(rows(&found).is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()), "{found}");
        let shown = text(&words(&line), "");
        assert!(shown.contains("proven for") && shown.contains("estimate for"), "{shown}");
    }
}

#[test]
fn the_line_of_a_proven_win_goes_on_to_the_end_of_the_game() {
    for (game, position, player) in [
        ("checkers", "W:W31,27,19:B17,12,5", "best:nodes=1e6"),
        ("checkers", "W:WK29,K30:BK4", "best:nodes=1e6"),
        ("checkers", "B:WK29,K30:BK4", "best:nodes=1e6"),
        ("connect4", "4455", "mcts:sims=20000"),
    ] {
        let found = answer(&["analyse", game, "--position", position, "-p", player]);
        assert!(found["outcome"].is_string() && line_ends_the_game(game, position, &found), "{found}");
        assert!(
            found["plies"].is_null() || found["plies"] == found["pv"].as_array().unwrap().len(),
            "{found}"
        );
    }
}

#[test]
fn a_move_whose_own_value_is_proven_is_held_against_the_proven_values_of_the_others() {
    let work = WorkFolder::new();
    work.write("game.txt", "f5d6c3d3c4f4f6f3e6e7d7g6f8f7g5h6h4g4h3h5h7e8d8c5c6c8b8c7d2b6b5a5e3c2f2e1d1c1g8e2a6f1a4b7b4g3h2g7a8b3a3b2b1a1a2a7h8g2g1h1");
    let review = work.answer("review othello game.txt --depth 4");
    let choice = rows(&review).iter().find(|row| row["ply"] == 54).unwrap();
    assert_eq!(
        ["move", "score", "best", "best_score", "lost", "exact"].map(|key| choice[key].clone()),
        [json!("a1"), json!(-2), json!("g2"), json!(4), json!(6), json!(true)]
    );
}

#[test]
fn allowing_a_mate_in_a_level_game_is_a_blunder() {
    let work = WorkFolder::new();
    work.write("game.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n");
    let review = work.answer("review chess game.pgn --depth 3");
    assert_eq!([&rows(&review)[2]["judgement"], &rows(&review)[2]["outcome"]], ["blunder", "loss"]);
    assert_eq!(review["turning_point"], 3);
}

#[test]
fn kimble_gives_each_side_s_chance_of_winning() {
    for (game, position) in [("kimble", "3,20/22/-/- red"), ("kimble:players=2", "3,20/22 yellow")] {
        let line = ["analyse", game, "--position", position, "--roll", "5", "-p", "best:depth=1"];
        let found = answer(&line);
        let chances =
            Vec::from_iter(found["chances"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap()));
        let own = chances[found["to_move"].as_u64().unwrap() as usize];
        assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-4, "{found}");
        assert!((2.0 * own - 1.0 - found["score"].as_f64().unwrap()).abs() < 1e-6, "{found}");
        assert!(text(&line, "").contains(&format!("Chance of winning: Red {:.1}%", 100.0 * chances[0])));
    }
    assert!(answer(&words("analyse tictactoe -p best:depth=1"))["chances"].is_null());
}
