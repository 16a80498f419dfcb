//! `solve`: weak solving, long files, and the endgame tables of draughts.

use serde_json::{Value, json};

use crate::common::{answer, answers};
use crate::words;
use crate::work_folder::WorkFolder;

fn sign(found: &Value) -> f64 {
    let score = found["score"].as_f64().unwrap();
    if score == 0.0 { 0.0 } else { score.signum() }
}

#[test]
fn a_weak_solution_is_the_sign_of_the_score_and_its_move_keeps_it() {
    for (game, skipped) in [("connect4:width=5,height=4", 2), ("othello:size=6", 20), ("tictactoe", 0)] {
        let played = |seed| answers(&words(&format!("play {game} random random --seed {seed}")), "");
        let events = (1..=6).flat_map(|seed| played(seed).into_iter().skip(skipped));
        let positions = Vec::from_iter(events.map(|event| event["position"].as_str().unwrap().to_owned()));
        let exact = answers(&["solve", game, "-"], positions.join("\n"));
        let weak = answers(&["solve", game, "-", "--weak"], positions.join("\n"));
        assert!([-1.0, 1.0].iter().all(|&it| exact.iter().any(|found| sign(found) == it)), "{game}");
        for ((position, exact), weak) in positions.iter().zip(&exact).zip(&weak) {
            assert_eq!(weak["score"].as_f64(), Some(sign(exact)), "{position}");
            if let Some(mv) = weak["move"].as_str() {
                let reply = answer(&["solve", game, "--position", position, "--moves", mv, "--hash", "1"]);
                assert_eq!(-sign(&reply), sign(exact), "{position}: {mv}");
            }
        }
    }
}

#[test]
fn three_kings_draw_against_one_on_the_large_board_unless_it_is_caught() {
    let solve = |position| answer(&["solve", "draughts", "--position", position])["score"].clone();
    assert_eq!(solve("W:WK47,K48,K49:BK5"), 0);
    assert_eq!(solve("W:WK46,K48,K49:BK28"), 1);
    let found = answer(&words("analyse draughts --position W:WK47,K48,K49:BK5 -p best"));
    assert_eq!(
        [&found["score"], &found["exact"], &found["source"]],
        [&json!(0), &json!(true), &json!("solver")]
    );
}

#[test]
fn two_kings_beat_one_in_checkers() {
    let solve = |position| answer(&["solve", "checkers", "--position", position])["score"].clone();
    assert_eq!([solve("W:WK18,K19:BK1"), solve("B:WK18,K19:BK1"), solve("W:WK32:BK1")], [1, -1, 0]);
}

#[test]
fn a_solver_that_runs_out_of_nodes_leaves_no_wrong_score_called_exact() {
    let moves =
        "f5f6e6f4e3c5c4e7c6e2f2d2f3d3g4g5c3c2f1e1c1g1h5d6f7g3e8h4h3h6h7g6d7c7b8d8f8g8d1b1g2h1h2h8g7b5c8a8";
    let analyse = |nodes| answer(&words(&format!("analyse othello --moves {moves} -p best:nodes={nodes}")));
    let found = Vec::from_iter((1..=40).map(|step| analyse(2000 * step)));
    let exact = Vec::from_iter(found.iter().filter(|found| found["exact"] == true));
    assert!((1..found.len()).contains(&exact.len()) && exact.iter().all(|found| found["score"] == -22));
}

#[test]
fn a_long_file_is_spread_over_the_threads_and_answered_in_order() {
    let work = WorkFolder::new();
    let line = |number: usize| {
        format!(
            "{}{}{}{}{}\n",
            1 + number % 5,
            1 + number / 5 % 5,
            1 + number / 25 % 5,
            1 + number % 3,
            1 + number % 2
        )
    };
    work.write("many.txt", &(0..200).map(line).chain(["9\n".to_owned(), line(7)]).collect::<String>());
    let [one, three] = [1, 3].map(|threads| {
        let run = work.run(&format!("solve connect4:width=5,height=4 many.txt --threads {threads} --json"));
        assert_eq!(run.status, Some(2));
        Vec::from_iter(run.json().iter().map(|found| json!([found["line"], found["score"], found["error"]])))
    });
    assert!(one.len() == 202 && one[200][2].is_string() && one[201][1].is_number());
    assert_eq!(one, three);
}

#[test]
fn the_othello_solver_s_adviser_changes_no_score() {
    for seed in 1..=3 {
        let events = answers(&words(&format!("play othello alphabeta:depth=1 random --seed {seed}")), "");
        let mut positions = events.iter().filter_map(|event| event["position"].as_str());
        let position = positions.find(|it| it.matches('-').count() == 17).unwrap();
        // One move later it solves without one.
        let moves = answer(&["moves", "othello", "--position", position]);
        let after = Vec::from_iter(
            moves["moves"].as_array().unwrap().iter().map(|it| it["position"].as_str().unwrap()),
        );
        let best = answers(&["solve", "othello", "-"], after.join("\n"))
            .iter()
            .map(|it| -it["score"].as_i64().unwrap())
            .max();
        assert_eq!(
            answer(&["solve", "othello", "--position", position])["score"].as_i64(),
            best,
            "{position}"
        );
    }
}

#[test]
fn an_early_wipe_out_in_othello_is_seen_at_once() {
    for (flag, score) in [("", 64), (" --weak", 1)] {
        let found = answer(&words(&format!("solve othello --moves e6f4e3f6g5d6e7f5{flag}")));
        assert!(found["score"] == score && found["nodes"].as_u64() < Some(10_000_000), "{found}");
    }
}

#[test]
fn the_value_of_each_move_is_that_of_the_position_after_it() {
    for (game, start) in [
        ("tictactoe", "--moves=a1"),
        ("connect4", "--moves=4444443333335"),
        ("othello:size=4", "--moves=a2"),
        ("checkers", "--position=B:WK29,9:BK4,K5"),
    ] {
        for goal in ["--threads=1", "--weak"] {
            let solved = answer(&["solve", game, start, goal, "--all-moves"]);
            let (position, rows) =
                (solved["position"].as_str().unwrap(), solved["moves"].as_array().unwrap());
            assert_eq!(rows.len(), answer(&["moves", game, start])["moves"].as_array().unwrap().len());
            let score = |found: &serde_json::Value| found["score"].as_i64().unwrap();
            for row in rows {
                let after =
                    ["solve", game, goal, "--position", position, "--moves", row["move"].as_str().unwrap()];
                assert_eq!(score(row), -score(&answer(&after)), "{game}: {row}");
            }
            assert_eq!(rows.iter().map(score).max(), Some(score(&solved)), "{game}");
        }
    }
}
