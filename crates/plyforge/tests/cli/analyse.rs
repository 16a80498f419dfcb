use serde_json::{Value, json};

use crate::common::{answer, answers};
use crate::{text, words};

const TEXTBOOK: &str = "analyse tree --position [[3,12,8],[2,4,6],[14,5,2]] --player alphabeta:plain=yes";

#[test]
fn minimax_visits_all_of_tic_tac_toe_and_finds_a_draw() {
    let found = answer(&words("analyse tictactoe --player minimax:depth=9"));
    assert_eq!(
        [&found["nodes"], &found["score"], &found["exact"]],
        [&json!(549_946), &json!(0), &json!(true)]
    );
}

#[test]
fn plain_alpha_beta_cuts_the_textbook_tree_as_the_textbook_does() {
    let found = answer(&words(&format!("{TEXTBOOK} --trace")));
    assert_eq!([&found["score"], &found["nodes"], &found["pv"]], [&json!(3), &json!(11), &json!(["1", "1"])]);
    let mins = &found["trace"]["children"];
    let cuts: Value =
        mins[1]["children"].as_array().unwrap().iter().map(|leaf| leaf["cut"].clone()).collect();
    assert_eq!(cuts, json!([false, true, true]));
    assert_eq!(mins[2]["window"], json!([3, "+inf"]));
    assert_eq!(mins[2]["ranges"], json!([["-inf", 14], ["-inf", 5], [2, 2]]));
}

#[test]
fn a_trace_is_written_as_text_as_json_or_for_graphviz() {
    let trace = |format| text(&words(&format!("{TEXTBOOK} --trace {format}")), "");
    assert!(trace("text").contains("3: min  window [3, +inf]  range (-inf, 14) (-inf, 5) (2, 2)"));
    assert_eq!(serde_json::from_str::<Value>(&trace("json")).unwrap()["value"], 3);
    assert!(trace("dot").starts_with("digraph") && trace("dot").matches(" -> ").count() == 12);
}

#[test]
fn tracing_does_not_change_a_search() {
    for player in ["minimax:depth=3", "alphabeta:depth=6", "mcts:sims=500"] {
        let [plain, traced] =
            ["", " --trace"].map(|flag| answer(&words(&format!("analyse othello -p {player}{flag}"))));
        assert_eq!([&plain["nodes"], &plain["pv"]], [&traced["nodes"], &traced["pv"]]);
        assert_eq!(traced["trace"]["kind"], "max");
    }
}

#[test]
fn players_side_by_side_show_what_pruning_and_ordering_save() {
    let arguments =
        words("analyse connect4 -p minimax:depth=6 -p alphabeta:plain=yes,depth=6 -p alphabeta:depth=6");
    let found = answers(&arguments, "");
    for pair in found.windows(2) {
        assert_eq!(pair[0]["score"], pair[1]["score"]);
        assert!(pair[0]["nodes"].as_u64() > pair[1]["nodes"].as_u64());
    }
    assert_eq!(found[0]["depths"][5]["nodes"], 137_257);
    assert!(
        text(&arguments, "")
            .lines()
            .any(|line| line.starts_with("minimax:depth=6 ") && line.contains("100.00%"))
    );
}

#[test]
fn an_estimate_projects_the_measured_branching_factor() {
    let estimate = &answer(&words("analyse connect4 -p minimax:depth=5 --estimate 6"))["estimate"];
    assert!((estimate["nodes"].as_f64().unwrap() / 137_257.0 - 1.0).abs() < 0.01);
    assert_eq!(answer(&words("analyse tictactoe -p minimax:depth=4 --estimate 20"))["estimate"]["depth"], 9);
}

#[test]
fn mcts_accounts_for_every_simulation_and_plays_the_most_visited_move() {
    for threads in [1, 2] {
        let found = answer(&words(&format!("analyse connect4 -p mcts:sims=2000,threads={threads}")));
        let visits: Vec<u64> =
            found["moves"].as_array().unwrap().iter().map(|row| row["visits"].as_u64().unwrap()).collect();
        assert_eq!((found["nodes"].as_u64(), visits.iter().sum::<u64>()), (Some(2000), 2000));
        assert!(visits.iter().max() == visits.first() && found["moves"][0]["move"] == found["move"]);
    }
}

#[test]
fn every_move_gets_a_score_on_request() {
    let found = answer(&words("analyse tictactoe --moves b2 --all-moves"));
    let scores: Value = found["moves"].as_array().unwrap().iter().map(|row| row["score"].clone()).collect();
    assert_eq!(scores, json!([0, 0, 0, 0, -1, -1, -1, -1]));
}

#[test]
fn every_search_prefers_the_faster_win() {
    // b2 and c1 win by force as well, but a3 wins now.
    for player in ["greedy", "minimax:depth=5", "alphabeta:plain=yes,depth=5", "alphabeta", "mcts", "best"] {
        assert_eq!(
            answer(&words(&format!("analyse tictactoe --position xo.x.o... -p {player}")))["move"],
            "a3"
        );
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let found = answer(&words("analyse connect4 --moves 1212121"));
    assert_eq!([&found["move"], &found["score"], &found["exact"]], [&json!(null), &json!(-18), &json!(true)]);
}
