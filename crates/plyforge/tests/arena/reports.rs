use serde_json::{Value, json};

use crate::common::answer;
use crate::{Desk, column, timeless};

const MARKUP: &str = "<img/src=x/onerror=alert(1)>";

fn played() -> (Desk, Value) {
    let desk = Desk::new();
    desk.write("bot.py", crate::bots::FAULTY);
    let players = format!("greedy:name={MARKUP} random:name==1+1 bot:name=broken,cmd=bot.py~crash");
    let standings =
        desk.answer(&format!("tournament othello:size=6 {players} --games 12 --seed 1 --db r.db"));
    (desk, standings)
}

#[test]
fn a_report_has_the_standings_of_its_run_and_every_table() {
    let (desk, mut standings) = played();
    let mut report = desk.answer("report r.db");
    assert_eq!(column(&report, "think_seconds"), column(&standings, "think_seconds"));
    let first = [&mut report, &mut standings].map(|it| it["players"][2]["faults"][0]["first_game"].take());
    assert_eq!(timeless(report), timeless(standings));

    let text = desk.run("report r.db").out;
    assert!(
        ["Cross-table", "Wins by seat", "Game lengths", "legal moves", "thinking", "my last words"]
            .iter()
            .all(|it| text.contains(it))
    );
    let game = desk.run(&format!("report r.db --game {}", first[0])).out;
    assert!(game.contains("forfeits (crash)") && game.contains("Traceback"), "{game}");
}

#[test]
fn names_stay_text_in_a_page_and_in_a_spreadsheet() {
    let (desk, _) = played();
    let table = desk.run("report r.db --csv --html r.html --export games.csv").out;
    let page = desk.read("r.html");
    assert!(
        page.contains("&lt;img/src")
            && page.contains("<svg")
            && !page.contains("<img")
            && !page.contains("<script")
    );
    for csv in [table, desk.read("games.csv")] {
        assert!(csv.contains(",'=1+1,") && !csv.contains(",=1+1"));
    }
    assert_eq!(desk.read("games.csv").lines().count(), 13);
}

#[test]
fn exported_games_replay_to_their_positions_and_can_be_picked() {
    let (desk, _) = played();
    assert_eq!(desk.answer("report r.db --name =1+1 --export games.jsonl")["games"], 8);
    for game in desk.read("games.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let moves: Vec<&str> = game["moves"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let replayed = answer(&["moves", "othello:size=6", "--moves", &moves.join(" ")]);
        assert_eq!(
            [&replayed["position"], &replayed["over"]],
            [&game["position"], &json!(game["forfeit"].is_null())]
        );
    }
    desk.answer("report r.db --game 1 --export one.txt");
    assert!(desk.run("play othello --resume one.txt").out.contains("The game is over"));
    assert!(desk.refusal("report r.db --game 13").contains("has 12"));
    assert!(desk.refusal("report r.db --name brokn").contains("did you mean 'broken'?"));
}

#[test]
fn a_report_is_never_written_over_a_results_file() {
    let (desk, _) = played();
    for flag in ["--html", "--export"] {
        assert!(desk.refusal(&format!("report r.db {flag} r.db")).contains("is read by this command"));
    }
    assert_eq!(desk.answer("report r.db")["games"], 12);
}

#[test]
fn a_report_replaces_only_a_page() {
    let (desk, _) = played();
    desk.write("notes.txt", "mine");
    assert!(desk.refusal("report r.db --html notes.txt").contains("is not a page"));
    assert_eq!(std::fs::read_to_string(desk.path("notes.txt")).unwrap(), "mine");
    for _ in 0..2 {
        assert_eq!(desk.answer("report r.db --html r.html")["games"], 12);
    }
}

#[test]
fn openings_come_from_json_and_pdn_and_games_go_to_pdn() {
    let desk = Desk::new();
    desk.write(
        "ballot.json",
        r#"{"all": {"a": "W:W21-32:B1-10,12,15", "b": "nonsense"}, "standard": ["a"]}"#,
    );
    desk.write("lines.pdn", "1. 11-15 *");
    for file in ["ballot.json", "lines.pdn"] {
        desk.answer(&format!("match checkers random greedy --games 6 --openings {file} --db {file}.db"));
        desk.answer(&format!("report {file}.db --export {file}.out.pdn"));
        let games = desk.run(&format!("replay draughts {file}.out.pdn --json")).json();
        assert!(games.len() == 6 && games.iter().all(|game| game["over"] == true && game["error"].is_null()));
    }
    assert!(
        desk.read("ballot.json.out.pdn").contains("[FEN \"W:W21,")
            && desk.read("lines.pdn.out.pdn").contains("1. 11-15 ")
    );
    assert!(
        desk.refusal("report lines.pdn.db --export games.pgn").contains("holds games of othello or chess")
    );
    desk.write("bad.json", r#"["W:W21:B1", "W:W40:B1"]"#);
    assert!(
        desk.refusal("match checkers random random --openings bad.json")
            .contains("entry 2: there is no square 40")
    );
}
