//! Kimble, backgammon and trees with chance.

use serde_json::{Value, json};

use crate::common::{answer, answers, finish, plyforge};
use crate::{text, words};

const COINS: &str = r#"[{"chance":[[0.5,[2,2]],[0.5,[1,2]]]},{"chance":[[0.5,[0,2]],[0.5,[-1,0]]]}]"#;
const MATCH: &str = "; [Site \"here\"]\n3 point match\n\n Game 1\n Ann : 0                    Bo: 0
  1)                             31: 8/5 6/5
  2) 65: 24/18 18/13             Doubles => 2
  3) Drops                       Wins 1 point\n\n Game 2\n Ann : 0                    Bo: 1
  1) 21: 13/11 6/5               42: 9/5 6/4\n\n Game 3\n Ann : 0                    Bo: 1
  1) 61: 13/7 8/7                44:\n";

#[test]
fn guarded2_in_every_seat_gives_the_published_lengths_and_choices() {
    for (players, rolls) in [(2, 107.0), (3, 174.0), (4, 250.0)] {
        let found = answer(&words(&format!(
            "match kimble:players={players}{} --games 48000 --seed 1",
            " guarded2".repeat(players)
        )));
        assert!(
            (found["mean_length"].as_f64().unwrap() / rolls - 1.0).abs() < 0.015,
            "{}",
            found["mean_length"]
        );
        for (moves, share) in [0.316, 0.491, 0.181, 0.012, 0.0004].iter().enumerate().filter(|_| players == 4)
        {
            assert!(
                (found["legal_moves"][moves].as_f64().unwrap() - share).abs() < 0.01,
                "{}",
                found["legal_moves"]
            );
        }
    }
}

/// A tournament's players, from the highest rating down.
fn ranked(arguments: &[&str]) -> Vec<Value> {
    let mut players = answer(arguments)["players"].as_array().unwrap().clone();
    players.sort_by(|a, b| b["rating"].as_f64().partial_cmp(&a["rating"].as_f64()).unwrap());
    players
}

#[test]
fn among_the_nine_strategies_guarded2_comes_first_with_about_31_percent_and_release_last() {
    let nine = "random capture runner release defensive rescue cautious guarded guarded2";
    let players = ranked(&words(&format!("tournament kimble {nine} --games 102816 --seed 1")));
    assert_eq!([&players[0]["name"], &players[8]["name"]], ["guarded2", "release"]);
    assert!((players[0]["score"].as_f64().unwrap() - 0.31).abs() < 0.01);
}

#[test]
fn in_the_study_the_learned_players_are_above_every_strategy() {
    let players =
        ranked(&["tournament", concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/kimble/study.toml")]);
    let names = Vec::from_iter(players.iter().map(|player| player["name"].as_str().unwrap()));
    assert_eq!(names[..4], ["td", "az-self", "az-vs-guarded", "guarded2"]);
    assert!(players[2]["rating_low"].as_f64() > players[3]["rating_high"].as_f64());
}

#[test]
fn a_preset_is_its_list_of_priorities() {
    let [preset, list] = ["card", "priorities:order=capture+safe+enter2+lead"]
        .map(|player| answers(&words(&format!("play kimble:players=2 {player} random --seed 1")), ""));
    assert_eq!(preset, list);
}

#[test]
fn with_more_seats_every_search_has_a_score_for_each_and_takes_the_win() {
    for player in
        ["greedy", "expectimax:depth=3", "expectimax:depth=3,slip=0.2", "mcts:sims=500", "best:depth=2"]
    {
        let analyse = |position| {
            answer(&["analyse", "kimble:players=3", "--position", position, "--roll", "2", "-p", player])
        };
        let found = analyse("5/3,12/9 blue");
        assert!(
            found["scores"].as_array().unwrap().len() == 3 && found["scores"][1] == found["score"],
            "{found}"
        );
        assert_eq!(analyse("5/27,30,31,32/9 blue")["scores"], json!([-1, 1, -1]), "{player}");
    }
}

#[test]
fn bounds_let_the_coin_flipping_tree_be_cut() {
    let analyse = |more: &str| {
        answer(&words(&format!("analyse tree --position {COINS} -p expectimax:prune=star1 --trace{more}")))
    };
    let (free, bounded) = (analyse(""), analyse(" --bounds -2,2"));
    assert_eq!(
        [&free["score"], &bounded["score"], &bounded["exact"]],
        [&json!(1.5), &json!(1.5), &json!(true)]
    );
    let second = &bounded["trace"]["children"][1];
    assert_eq!(
        [&second["kind"], &second["range"], &second["children"][1]["cut"]],
        [&json!("chance"), &json!([-2, 1]), &json!(true)]
    );
    assert!(
        bounded["nodes"].as_u64() < free["nodes"].as_u64()
            && free["trace"]["children"][1]["children"][1]["cut"] == false
    );
    assert_eq!(answer(&["solve", "tree", "--position", COINS, "--moves", "2"])["score"], 0.5);
}

#[test]
fn rolls_are_typed_in_for_a_game_with_real_dice() {
    let out = text(
        &words("play backgammon human best:level=8 --real-dice"),
        "33\n13\nhint\n6/5 8/5\n72\n65\n21\nundo\n",
    );
    assert!(
        out.contains("never a double") && out.contains("Hint: 8/5 6/5") && out.contains("'72' is not a roll"),
        "{out}"
    );
    assert!(out.contains("Moves played: 31, 8/5 6/5, 65, ") && !out.trim_end().ends_with("21"), "{out}");
}

#[test]
fn best_beats_lower_levels_and_a_backgammon_match_counts_points() {
    let found = answer(&words("match backgammon best:level=8 best:level=4 --games 200 --seed 1"));
    let points = [0, 1].map(|player| found["players"][player]["points"].as_i64().unwrap());
    assert!(points[0] > 100 && points[0] == -points[1]);
    assert!(answer(&words("match kimble:players=2 best:level=8 random --games 2000 --seed 1"))["players"][0]["score"].as_f64() > Some(0.6));
}

#[test]
fn a_dropped_game_ends_and_an_impossible_play_spoils_only_its_game() {
    let run = finish(&mut plyforge(&words("replay backgammon - --json")), MATCH);
    let games = run.json();
    assert_eq!(
        [&games[0]["payoffs"], &games[0]["moves"], &games[0]["players"]],
        [
            &json!([-1, 1]),
            &json!(["13", "8/5 6/5", "roll", "65", "24/13", "double", "drop"]),
            &json!(["Ann", "Bo"])
        ]
    );
    assert!(
        games[1]["error"]
            .as_str()
            .unwrap()
            .starts_with("game 2, move 1 of Bo (line 12): '9/5 6/4' is not a legal play of 42")
    );
    assert_eq!((run.status, &games[2]["over"], &games[2]["error"]), (Some(2), &json!(false), &json!(null)));
}

#[test]
fn our_games_come_back_whole_from_a_mat_file_and_from_records() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str, input: &str| finish(plyforge(&words(line)).current_dir(&folder), input);
    run("match backgammon greedy random --games 20 --db r.db", "");
    for ending in ["mat", "jsonl"] {
        assert_eq!(run(&format!("report r.db --export games.{ending}"), "").status, Some(0));
    }
    let records = run("replay backgammon games.mat --to record", "").out;
    let played = std::fs::read_to_string(folder.path().join("games.jsonl")).unwrap();
    let played: Vec<Value> =
        played.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["moves"].take()).collect();
    assert_eq!(
        Vec::from_iter(
            run("replay backgammon - --json", &records).json().iter().map(|game| game["moves"].clone())
        ),
        played
    );
    let exported = std::fs::read_to_string(folder.path().join("games.mat")).unwrap();
    let (mark, games) = exported.split_once('\n').unwrap();
    assert!(mark.starts_with("; [Generator "));
    assert_eq!(run("replay backgammon - --to mat", &records).out, games);
}

#[test]
fn any_games_records_or_plain_lists_of_moves_are_replayed() {
    let run = finish(&mut plyforge(&words("replay connect4 - --json")), "1212121\n449\n");
    assert_eq!([&run.json()[0]["payoffs"], &run.json()[1]["moves"]], [&json!([1, -1]), &json!(["4", "4"])]);
    assert!(run.status == Some(2) && run.json()[1]["error"].as_str().unwrap().starts_with("game 2, move 3"));
}
