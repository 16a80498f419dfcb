//! Draughts, beginning with the faults that users have met in other programs.

use serde_json::{Value, json};

use crate::common::{answer, answers, finish, plyforge};
use crate::{text, words};

fn moves(rules: &str, fen: &str) -> Vec<Value> {
    let shown = answer(&["moves", &format!("draughts:rules={rules}"), "--position", fen]);
    shown["moves"].as_array().unwrap().clone()
}

fn names(rules: &str, fen: &str) -> Vec<String> {
    let mut names =
        Vec::from_iter(moves(rules, fen).iter().map(|mv| mv["move"].as_str().unwrap().to_owned()));
    names.sort();
    names
}

fn refusal(line: &str) -> String {
    let run = finish(&mut plyforge(&words(line)), "");
    assert_eq!(run.status, Some(2), "{line}");
    run.errors
}

#[test]
fn an_ambiguous_capture_is_refused_with_its_routes_and_written_in_full() {
    let error = refusal("moves draughts --position W:WK4:B13,20,32,37 --moves 4x15");
    assert!(error.contains("4x27x38x15") && error.contains("4x31x42x15"), "{error}");
    let record = "[FEN \"W:WK4:B13,20,32,37\"] 1. 4x42x15 *";
    assert!(text(&words("replay draughts - --to pdn"), record).contains("1. 4x31x42x15 *"));
}

#[test]
fn a_circular_capture_is_one_move() {
    let endings = names("international", "W:WK2:B7,8,17,18");
    assert_eq!(endings, ["2x11x22x13x2"]);
}

#[test]
fn a_russian_man_is_crowned_in_mid_capture() {
    assert_eq!(
        moves("russian", "W:Wh6:Bg7,c5,d2"),
        [json!({ "move": "h6:f8:b4:e1", "position": "B:WKe1:B" })]
    );
}

#[test]
fn captures_with_the_same_ends_and_other_lengths_are_other_moves() {
    let fen = "W:We3,g3,h4,a5,b2,h2,a3,Kf8:Bc5,e5,g5,g7,h8";
    assert_eq!(names("russian", fen), ["f8:b4", "f8:h6:f4:d6:b4", "h4:f6:d4:b6"]);
    let after = answer(&["moves", "draughts:rules=russian", "--position", fen, "--moves", "f8:b4"]);
    assert!(after["position"].as_str().unwrap().ends_with("Bh8,g7,e5,g5"), "{after}");
}

#[test]
fn crowning_ends_an_english_move() {
    assert_eq!(names("english", "W:W9:B6,7"), ["9x2"]);
}

#[test]
fn a_side_without_pieces_has_lost_and_a_man_on_its_crowning_row_is_refused() {
    let shown = answer(&words("moves draughts --position B:W50:B"));
    assert_eq!([&shown["over"], &shown["payoffs"]], [&json!(true), &json!([1, -1])]);
    assert_eq!(answer(&words("solve draughts --position B:W50:B"))["score"], -1);
    assert!(refusal("moves draughts --position W:W4:B49").contains("crowning row"));
}

#[test]
fn hub_captures_are_read_in_any_order() {
    let start = format!(
        "W{}",
        String::from_iter((1..=50).map(|square| match square {
            4 => 'W',
            13 | 20 | 32 | 37 => 'b',
            _ => 'e',
        }))
    );
    for capture in ["4x15x13x32x20", "4x15x20x13x32", "4x15x32x20x13"] {
        let input = format!("hub\ninit\npos pos={start} moves=\"{capture}\"\nlevel depth=3\ngo think\n");
        let said = text(&words("engine draughts --protocol hub"), &input);
        assert!(said.lines().last().unwrap().starts_with("done move=37-4"), "{said}");
    }
}

#[test]
fn a_refused_move_names_the_rule_and_the_rule_set() {
    let error = refusal("moves warcaby --position W:Wa3,g3:Bb4,f4,d6,d8 --moves g3-h4");
    assert!(error.contains("in Brazilian draughts capturing is compulsory (legal: "), "{error}");
}

#[test]
fn mcts_returns_among_repeating_positions() {
    let found = answer(&words("analyse checkers --position B:WK29,K30:BK3,K4 -p mcts:sims=200000"));
    assert!(found["nodes"] == 200_000 && found["score"].as_f64().unwrap().abs() < 0.5, "{found}");
}

#[test]
fn the_tuned_search_plays_captures_out_and_the_textbook_one_does_not() {
    // 28x19 is forced, and loses the man back.
    let score = |player: &str| {
        answer(&["analyse", "draughts", "--moves", "32-28 19-23", "-p", &format!("{player},eval=material")])["score"].clone()
    };
    let scores = ["alphabeta:depth=1", "alphabeta:depth=1,quiesce=no", "minimax:depth=1"].map(score);
    assert_eq!(scores, [0, 1, 1]);
}

#[test]
fn forced_replies_cost_no_depth() {
    // White gives up three men, one at a time, to take two and crown.
    let (position, player) = ("W:W21,24,27,29,35:B7,8,11,26", "alphabeta:depth=3,reduce=no,eval=material");
    let line = answer(&["analyse", "draughts", "--position", position, "-p", player])["pv"].clone();
    assert_eq!(line.as_array().unwrap()[1..], ["26x17", "27-22", "17x28", "29-23", "28x19", "24x13x2"]);
}

#[test]
fn a_side_that_is_behind_steers_into_a_repetition() {
    let dance = "29-25 1-5 25-29 5-1 29-25 1-5 25-29";
    let found = answer(&[
        "analyse",
        "checkers",
        "--position",
        "W:WK29,K30,K31:BK1",
        "--moves",
        dance,
        "-p",
        "alphabeta:depth=4",
    ]);
    assert_eq!([&found["move"], &found["score"]], [&json!("5-1"), &json!(0)]);
}

#[test]
fn one_bad_game_is_reported_with_its_line_and_the_rest_are_read() {
    let file =
        "[Event \"a\"]\n1. 32-28 19-23\n2. 33-29 2-0\n\n[GameType \"21\"]\n[Black \"Ann\"]\n1. 11-15 1-0\n";
    let run = finish(&mut plyforge(&words("replay draughts - --json")), file);
    let [bad, good] = run.json().try_into().unwrap();
    assert!(
        bad["error"].as_str().unwrap().starts_with("game 1, line 3, move 2: '33-29' is not a legal move"),
        "{bad}"
    );
    assert_eq!(json!([run.status, bad["moves"], bad["payoffs"]]), json!([2, ["32-28", "19-23"], null]));
    assert_eq!(json!([good["error"], good["payoffs"], good["players"]]), json!([null, [1, -1], ["Ann"]]));
    assert!(
        text(&words("replay draughts - --game 2"), file)
            .contains("Black: Ann. 1 moves. The game is over: Black wins")
    );
}

#[test]
fn a_record_may_go_on_past_a_draw_that_nobody_claimed() {
    let file = format!("[FEN \"B:WK29:BK4\"] {} 4-8 0-1", "4-8 29-25 8-4 25-29 ".repeat(2));
    let [game] = answers(&words("replay checkers -"), &file).try_into().unwrap();
    assert_eq!((game["moves"].as_array().unwrap().len(), &game["payoffs"]), (9, &json!([-1, 1])));
    assert!(game["warnings"][0].as_str().unwrap().contains("past a draw"));
}

#[test]
fn a_game_is_resumed_from_pdn() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pdn");
    std::fs::write(&path, "[GameType \"25\"]\n1. c3-d4 f6-e5 *").unwrap();
    let events =
        answers(&["play", "draughts", "human", "human", "--resume", path.to_str().unwrap()], "d4:f6\nquit\n");
    assert_eq!(events.last().unwrap()["moves"], json!(["c3-d4", "f6-e5", "d4:f6"]));
}

#[test]
fn the_classic_experiment_sets_minimax_beside_alpha_beta() {
    let rows = answers(&words("depths warcaby --depth 4 --games 40"), "");
    let nodes = |row: &Value, player: usize| row["players"][player]["nodes"].as_f64().unwrap();
    assert!(rows.len() == 4 && nodes(&rows[0], 0) == nodes(&rows[0], 1));
    assert!(nodes(&rows[3], 0) > 1.5 * nodes(&rows[3], 1) && nodes(&rows[3], 1) > nodes(&rows[2], 1));
    // Depth 1 does not see what can be captured, and is no better than chance.
    for row in &rows[1..] {
        let [wins, draws, losses] = ["wins", "draws", "losses"].map(|field| row[field].as_u64().unwrap());
        assert!(
            wins + draws + losses == 40 && wins > losses && row["moves_to_win"].as_f64() > Some(5.0),
            "{row}"
        );
    }
}
