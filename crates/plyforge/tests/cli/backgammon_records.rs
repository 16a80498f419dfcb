//! Backgammon's matches in files, and their reviews.

use serde_json::{Value, json};

use crate::common::{answers, finish, plyforge};
use crate::work_folder::WorkFolder;
use crate::{text, words};

const REDOUBLE: &str = " 5 point match

 Game 1
 Alpha : 2                             Beta : 1
  1) 31: 8/5 6/5                       42: 8/4 6/4
  2)  Doubles => 2                      Takes
  3) 61: 13/7 8/7                       Doubles => 4
  4)  Drops                             Wins 2 points

";

fn replayed(file: &str) -> Vec<Value> {
    answers(&words("replay backgammon -"), file)
}

/// The text in another format, which has to hold all of it.
fn converted(file: &str, format: &str) -> String {
    let run = finish(&mut plyforge(&["replay", "backgammon", "-", "--to", format]), file);
    assert_eq!((run.status, run.errors.as_str()), (Some(0), ""));
    run.out
}

#[test]
fn a_match_comes_back_with_its_header_its_score_and_its_doubles() {
    let file = format!("; [Site \"Club\"]\n; [Player 1 Elo \"1600\"]\n{REDOUBLE}");
    assert_eq!(converted(&file, "mat"), file);
    assert_eq!(converted(&converted(&file, "record"), "mat"), file);
    let through_sgf = converted(&converted(&file, "sgf"), "mat");
    assert!(through_sgf.ends_with(REDOUBLE) && through_sgf.contains("[Site \"Club\"]"), "{through_sgf}");
    let game = &replayed(&file)[0];
    assert_eq!(
        json!([game["game"], game["payoffs"], game["tags"]["Score"]]),
        json!(["backgammon:match=5", [-2, 2], "2-3"])
    );
}

#[test]
fn a_dropped_beaver_is_a_loss_and_a_session_for_money_keeps_its_score() {
    let file = "; [Jacoby \"Off\"]
; [Beaver \"On\"]
 0 point match

 Game 1
 Alpha : 7                             Beta : 3
  1) 31: 8/5 6/5                        Doubles => 2
  2)  Beavers => 4                      Drops
      Wins 2 points

";
    let unfinished = file.replace("      Wins 2 points\n", "");
    assert_eq!(replayed(&unfinished)[0]["payoffs"], json!([2, -2]));
    assert_eq!(converted(&unfinished, "mat"), file);
    assert_eq!(converted(&converted(file, "sgf"), "mat"), file);
}

#[test]
fn a_review_counts_in_the_unit_of_the_game_s_first_position() {
    let record = "[Position \"XGID=-b---BD-B---eE---c-e----B-:0:0:1:00:1:3:0:5:10\"]\n\ndouble drop";
    assert!(text(&words("review backgammon - --depth 1"), record).contains("normalised equity"));
}

#[test]
fn a_game_after_the_crawford_game_stays_one_when_it_is_written_alone() {
    let file = format!("{}{}", REDOUBLE.replace("Alpha : 2", "Alpha : 3").replace("Beta : 1", "Beta : 2"), {
        let game =
            |ann| format!(" Game 2\n Alpha : {ann}       Beta : 4\n  1) 31: 8/5 6/5\n      Wins 1 point\n");
        game(3) + &game(4)
    });
    let last = text(&words("replay backgammon - --game 3 --to mat"), &file);
    assert_eq!(replayed(&last)[0]["position"], replayed(&file)[2]["position"]);
}

#[test]
fn gnu_backgammon_s_sgf_is_read() {
    let file = "(;FF[4]GM[6]CA[UTF-8]AP[GNU Backgammon:1.07.001]MI[length:3][game:0][ws:0][bs:0]PW[Ann]PB[Bo]\
        RU[Crawford]RE[W+1]GS[M:0 0 2 2][C:0 0]\n;W[31hefe]\n;B[64aggk]\n;W[42hdfd]\n;B[21abln]\n;W[double]\n;B[drop])\n";
    let [game] = &replayed(file)[..] else { panic!() };
    assert_eq!(
        json!([game["game"], game["players"], game["payoffs"]]),
        json!(["backgammon:match=3", ["Ann", "Bo"], [1, -1]])
    );
    assert_eq!(game["moves"].as_array().unwrap().last().unwrap(), "drop");
}

#[test]
fn a_site_s_missing_names_and_resignations_are_read() {
    let game = |names: &str, rows: &str| {
        let file = format!(
            "; [Player 2 \"\"]\n1 point match\n Game 1\n {names}\n  1) 31: 8/5 6/5                 64: 24/14\n{rows}"
        );
        let game = replayed(&file).remove(0);
        json!([game["players"], game["payoffs"], game["warnings"]])
    };
    assert_eq!(
        game("ann : 0                          : 0", "      Wins 1 point"),
        json!([["ann"], [1, -1], []])
    );
    let resigned =
        "  2) 42: 8/4 6/4                  2)  Losses 1 point                  Wins 1 point and the match";
    assert_eq!(game("ann : 0                       bo : 0", resigned), json!([["ann", "bo"], [-1, 1], []]));
}

#[test]
fn a_last_game_may_be_given_only_the_points_that_were_needed() {
    let warnings = |points: u32| {
        let nodes = format!(
            "(;GM[6]MI[length:5][ws:3][bs:0]RE[W+{points}];CV[2];CP[b];PL[W]AW[a]AB{};W[21az])",
            "[m]".repeat(15)
        );
        replayed(&nodes)[0]["warnings"].as_array().unwrap().len()
    };
    assert_eq!([4, 2, 1].map(warnings), [0, 0, 1]);
}

#[test]
fn our_matches_come_back_game_by_game_from_both_formats() {
    for game in ["backgammon:match=5", "backgammon:jacoby=yes,beavers=yes"] {
        let work = WorkFolder::new();
        work.answer(&format!("match {game} best:level=7 random --games 12 --seed 1 --db cup.db"));
        let all_moves = |file: &str| {
            let games = work.run(&format!("replay backgammon {file} --json")).json();
            assert!(games.iter().all(|game| game["warnings"] == json!([])), "{file}");
            let is_play = |mv: &&Value| !mv.as_str().unwrap().bytes().all(|letter| letter.is_ascii_digit());
            Vec::from_iter(
                games.iter().flat_map(|game| game["moves"].as_array().unwrap()).filter(is_play).cloned(),
            )
        };
        for file in ["cup.mat", "cup.sgf"] {
            assert_eq!(work.run(&format!("report cup.db --export {file}")).status, Some(0));
            assert_eq!(all_moves(file), all_moves("cup.db"), "{game} in {file}");
        }
    }
}

#[test]
fn a_match_that_runs_on_through_many_passages_keeps_its_rules() {
    let game = |bo: u32| {
        let padding = format!("; {}\n", "x".repeat(1000)).repeat(50);
        format!(" Game 1\n Ann : 9                 Bo : {bo}\n{padding}  1) 31: 8/5 6/5\n")
    };
    let found =
        replayed(&format!("; [Site \"Club\"]\n 10 point match\n{}", String::from_iter((0..10).map(game))));
    assert!(
        found.len() == 10
            && found.iter().all(|it| it["game"] == "backgammon:match=10" && it["tags"]["Site"] == "Club")
    );
    let positions =
        String::from_iter(found.iter().map(|game| format!("{}\n", game["position"].as_str().unwrap())));
    let crawford = answers(&words("moves backgammon -"), positions)
        .into_iter()
        .map(|it| it["facts"]["crawford"] == true);
    assert!(crawford.eq((0..10).map(|game| game == 0)));
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_review_rates_the_checkers_and_the_cube() {
    let review = answers(&words("review backgammon - --depth 2"), REDOUBLE).remove(0);
    let rows = review["moves"].as_array().unwrap();
    let cube =
        rows.iter().filter(|row| row["decision"] == "cube").map(|row| json!([row["move"], row["best"]]));
    assert_eq!(
        Value::from_iter(cube),
        json!([["double", "roll"], ["take", "take"], ["double", "double"], ["drop", "take"]])
    );
    let alpha = &review["players"][0];
    let [checkers, cube] = ["checker", "cube"].map(|decision| {
        let own = rows.iter().filter(|row| row["seat"] == 0 && row["decision"] == decision);
        own.map(|row| number(&row["lost"])).sum::<f64>()
    });
    assert_eq!([&alpha["checker_decisions"], &alpha["cube_decisions"]], [2, 2]);
    assert!(checkers < 0.1 && cube > 1.0, "{checkers} and {cube}");
    for (name, expected) in [
        ("checker_rate", 500.0 * checkers),
        ("cube_rate", 500.0 * cube),
        ("error_rate", 250.0 * (checkers + cube)),
        ("pr", 125.0 * (checkers + cube)),
    ] {
        assert!((number(&alpha[name]) - expected).abs() < 1e-6, "{name}: {alpha}");
    }
    assert!((number(&alpha["luck"]) - 0.196).abs() < 0.1, "GNU Backgammon finds 0.196: {alpha}");

    let twice =
        answers(&words("review backgammon - --depth 2 --summary --threads 3"), REDOUBLE.repeat(2)).remove(0);
    assert_eq!(
        [&twice["players"][0]["error_rate"], &twice["players"][0]["cube_decisions"]],
        [&alpha["error_rate"], &json!(4)]
    );
    assert!(text(&words("review backgammon - --depth 1"), REDOUBLE).contains("error rate"));
}

#[test]
fn an_illegal_play_keeps_its_comment() {
    let record = text(&words("replay backgammon - --to record"), "31, illegal:8/5 6/4 {a slip} 42, 8/4 6/4");
    assert!(record.contains("illegal:8/5 6/4") && record.contains("{a slip}"), "{record}");
}

#[test]
fn a_game_is_reviewed_past_an_illegal_play_but_is_no_opening() {
    let work = WorkFolder::new();
    work.write("club.mat", &REDOUBLE.replace("31: 8/5", "21: 8/5"));
    let run = work.run("review backgammon club.mat --depth 1 --json");
    assert!(
        run.status == Some(0) && run.errors.contains("'8/5 6/5' is not a legal play of 21"),
        "{}",
        run.errors
    );
    assert_eq!(
        [
            &run.json()[0]["players"][0]["checker_decisions"],
            &run.json()[0]["players"][1]["checker_decisions"]
        ],
        [1, 1]
    );
    work.write("club.mat", "Game 1\n  1) 21: 8/5 6/5");
    assert!(work.refusal("match backgammon random random --openings club.mat").contains("an opening"));
}
