//! Backgammon's cube and score: positions, analyses, rollouts and play.

use serde_json::{Value, json};

use crate::common::{answer, answers, finish, plyforge};
use crate::{text, words};

/// White has made its five point, and is on roll.
const FIVE_POINT: &str = "XGID=-b---BD-B---eE---c-e----B-";
/// White's last checker, on its six point, comes off with 27 rolls. Black's then does with any.
const LAST_ROLL: &str = "XGID=------A-----------------a-";

fn analysis(position: &str, player: &str) -> Value {
    answer(&["analyse", "backgammon", "--position", position, "-p", player])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn a_file_of_ids_is_read_under_the_rules_of_each() {
    let file = format!(
        "{FIVE_POINT}:0:0:1:52:0:0:0:5:10\n{FIVE_POINT}:1:-1:-1:64:2:1:0:7:10\n\
        GNUbg ID: 4HPwATDgc/ABMA:cIkFAAAAAAAA\nPosition ID: 4HPwATDgc/ABMA\nMatch ID   : cIkFAAAAAAAA\n4HPwATDgc/ABMA 31\n"
    );
    let found = answers(&words("moves backgammon -"), file);
    let names = |answer: &Value| {
        Vec::from_iter(answer["moves"].as_array().unwrap().iter().map(|it| it["move"].clone()))
    };
    for (index, plain) in [(0, "4HPwATCwZ/ABMA 52"), (1, "sGfwATDgc/ABMA 64")] {
        assert_eq!(names(&found[index]), names(&answer(&["moves", "backgammon", "--position", plain])));
    }
    let facts = ["cube", "cube_owner", "score", "match_length"].map(|name| &found[1]["facts"][name]);
    assert_eq!(json!(facts), json!([2, 1, [2, 1], 7]));
    assert_eq!([&found[2]["position"], &found[3]["position"]], ["4HPwATDgc/ABMA:cIkFAAAAAAAA"; 2]);
    assert!(found.len() == 5 && found[4]["position"] == "4HPwATDgc/ABMA 31" && found[4]["facts"].is_null());
}

#[test]
fn a_last_roll_has_its_exact_chances_and_equities() {
    let found = analysis(&format!("{LAST_ROLL}:0:0:1:00:0:0:0:0:10"), "best");
    assert_eq!(found["cube"], json!({ "no_double": 0.5, "take": 1, "drop": 1 }));
    assert_eq!([&found["move"], &found["chances"]["win"]], [&json!("double"), &json!(0.75)]);
    let plain = answer(&["analyse", "backgammon", "--position", &found["position"].as_str().unwrap()[..14]]);
    assert_eq!([&plain["move"], &plain["cube"], &plain["score"]], [&json!(null), &json!(null), &json!(0.5)]);
}

#[test]
fn the_score_decides_the_cube_action() {
    let action =
        |fields: &str| analysis(&format!("{FIVE_POINT}:{fields}:10"), "best:depth=2")["proper_action"].take();
    assert_eq!(action("0:0:1:00:0:0:0:0"), "no double, take");
    assert_eq!(action("0:0:1:00:2:4:0:5"), "double, take", "after the Crawford game, at an odd score");
    assert_eq!(action("0:0:1:00:3:4:0:5"), "double, drop", "the leader's drop is free");
    assert_eq!(action("0:0:-1:00:0:0:2:0"), "no double, beaver");
    let crawford = analysis(&format!("{FIVE_POINT}:0:0:1:00:3:4:1:5:10"), "best:depth=2");
    assert!(crawford["cube"].is_null() && crawford["move"].is_null() && number(&crawford["match_win"]) < 0.5);
}

#[test]
fn the_side_that_is_doubled_has_its_own_score_and_the_doubler_s_equities() {
    let [before, after] =
        ["00", "D"].map(|dice| analysis(&format!("{FIVE_POINT}:0:0:1:{dice}:0:0:0:7:10"), "best:depth=2"));
    assert_eq!(
        [&after["cube"], &after["move"], &after["to_move"]],
        [&before["cube"], &json!("take"), &json!(1)]
    );
    assert_eq!(number(&after["score"]), -number(&after["cube"]["take"]));
    assert!((number(&after["chances"]["win"]) + number(&before["chances"]["win"]) - 1.0).abs() < 1e-5);
}

#[test]
fn a_gammon_is_saved_only_where_it_counts() {
    // Black is about to finish. White can bear a checker off with 61 only by bringing its last one in with the 1.
    let lost = |fields: &str| {
        let position = format!("XGID=------NA----------------a-:0:0:1:61:{fields}:10");
        let rows = answer(&["analyse", "backgammon", "--position", &position, "--all-moves"])["moves"].take();
        number(&rows[0]["score"]) - number(&rows.as_array().unwrap().last().unwrap()["score"])
    };
    assert_eq!(
        [lost("0:0:0:0"), lost("0:0:1:0"), lost("0:0:0:1")],
        [1.0, 0.0, 0.0],
        "money, Jacoby, one point"
    );
}

#[test]
fn a_plain_play_has_chances_that_add_up_to_its_score() {
    let found = answer(&words("analyse backgammon --roll 31 -p best:depth=2"));
    let [win, gammon, backgammon, lose_gammon, lose_backgammon] =
        ["win", "gammon", "backgammon", "lose_gammon", "lose_backgammon"]
            .map(|it| number(&found["chances"][it]));
    let equity = 2.0 * win - 1.0 + gammon + backgammon - lose_gammon - lose_backgammon;
    assert!((equity - number(&found["score"])).abs() < 1e-4, "{found}");
}

#[test]
fn a_rollout_depends_on_its_seed_and_not_on_its_threads() {
    let race = "XGID=---BBB--A-A----a--abbb----:0:0:1:00:0:0:0:0:10";
    let rollout = |options: &str, seed: &str| {
        let player = format!("rollout:trials=72,{options}");
        let mut found = answer(&["analyse", "backgammon", "--position", race, "-p", &player, "--seed", seed]);
        json!([found["cube"].take(), found["rollout"].take()])
    };
    let found = rollout("threads=1", "1");
    assert_eq!(found, rollout("threads=3", "1"));
    assert_ne!(found, rollout("threads=1", "2"));
    // The results themselves have a deviation of about 1, which would give a margin of 0.23.
    let (equity, margin) = (number(&found[0]["no_double"]), number(&found[1]["no_double_margin"]));
    assert!(found[1]["trials"] == 72 && 0.0 < margin && margin < 0.06, "{found}");
    assert!(
        (equity - number(&analysis(race, "best:depth=4")["cube"]["no_double"])).abs() < 0.03 + margin,
        "{found}"
    );
}

#[test]
fn a_rollout_that_runs_out_of_time_gives_the_trials_so_far() {
    let within = |seconds| {
        let player = format!("rollout:trials=1e6,time={seconds}s,plays=2");
        analysis("XGID=-BBBB--A----------a-bbbb--:0:0:1:21:0:0:0:3:10", &player)
    };
    // A slow machine needs longer for the three trials that give a margin.
    let found =
        [1, 8, 64].into_iter().map(within).find(|it| it["rollout"]["trials"].as_u64() >= Some(3)).unwrap();
    assert!(number(&found["rollout"]["trials"]) < 1e6, "{found}");
    assert!(
        found["moves"].as_array().unwrap().len() == 2 && found["moves"][1]["rollout"]["margin"].is_number()
    );
}

#[test]
fn every_player_can_play_a_match_and_a_network_alone_is_refused() {
    for player in ["random", "greedy", "expectimax:depth=2", "mcts:sims=5", "best:level=3"] {
        let found =
            answer(&words(&format!("match backgammon:match=2 best:level=9 {player} --games 2 --seed 1")));
        assert!(found["games"] == 2 && found["players"][0]["points"].is_null(), "{found}");
    }
    let found = answer(&words("match backgammon:cube=yes best:level=9 greedy --games 200 --seed 1"));
    assert!(number(&found["players"][0]["score"]) > 0.6, "{found}");
    let position = format!("{FIVE_POINT}:0:0:1:52:0:0:0:5:10");
    for player in ["net", "expectimax:eval=net"] {
        let run =
            finish(&mut plyforge(&["analyse", "backgammon", "--position", &position, "-p", player]), "");
        assert!(run.errors.contains("neither the cube nor the score"), "{}", run.errors);
    }
}

#[test]
fn the_terminal_shows_the_cube_and_the_score_and_takes_a_roll_for_no_double() {
    let typed = "13\n8/5 6/5\n42\n8/4 6/4\nhint\ndouble\ndrop\n21\n24/21\ndouble\n";
    let out = text(&words("play backgammon:match=2 human human --real-dice --adviser best:depth=1"), typed);
    for expected in [
        "Black rolls 13.",
        "White rolls 42.",
        "Proper cube action: ",
        "Black doubles to 2.",
        "Match to 2: White 0, Black 1. Black wins 1 point.",
        "nobody doubles in the Crawford game",
        "Moves played: 13, 8/5 6/5, roll, 42, 8/4 6/4, double, drop, 21, 24/21",
    ] {
        assert!(out.contains(expected), "{expected}: {out}");
    }
}

#[test]
fn a_bot_of_our_protocol_is_told_the_cube_and_the_score() {
    let bot =
        format!("bot:cmd=\"{}\" engine backgammon --player best:depth=1", env!("CARGO_BIN_EXE_plyforge"));
    let run = finish(
        &mut plyforge(&["match", "backgammon:match=3", &bot, "greedy", "--games", "2", "--log", "--json"]),
        "",
    );
    assert_eq!(run.json()[0]["players"][0]["forfeits"], 0);
    assert!(
        run.errors.contains(r#""cube":1,"cube_owner":null,"doubled":false,"match_length":3"#),
        "{}",
        run.errors
    );
}
