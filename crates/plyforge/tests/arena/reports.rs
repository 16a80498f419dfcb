use serde_json::{Value, json};

use crate::common::answer;
use crate::{WorkFolder, column, timeless};

const MARKUP: &str = "<img/src=x/onerror=alert(1)>";

fn played() -> (WorkFolder, Value) {
    let work = WorkFolder::new();
    work.write("bot.py", crate::bots::FAULTY);
    let players = format!("greedy:name={MARKUP} random:name==1+1 bot:name=broken,cmd=bot.py~crash");
    let standings =
        work.answer(&format!("tournament othello:size=6 {players} --games 12 --seed 1 --db r.db"));
    (work, standings)
}

#[test]
fn a_report_has_the_standings_of_its_run_and_every_table() {
    let (work, mut standings) = played();
    let mut report = work.answer("report r.db");
    assert_eq!(column(&report, "think_seconds"), column(&standings, "think_seconds"));
    let first = [&mut report, &mut standings].map(|it| it["players"][2]["faults"][0]["first_game"].take());
    assert_eq!(timeless(report), timeless(standings));

    let text = work.run("report r.db").out;
    assert!(
        ["Cross-table", "Wins by seat", "Game lengths", "legal moves", "thinking", "my last words"]
            .iter()
            .all(|it| text.contains(it))
    );
    let game = work.run(&format!("report r.db --game {}", first[0])).out;
    assert!(game.contains("forfeits (crash)") && game.contains("Traceback"), "{game}");
}

#[test]
fn names_stay_text_in_a_page_and_in_a_spreadsheet() {
    let (work, _) = played();
    let table = work.run("report r.db --csv --html r.html --export games.csv").out;
    let page = work.read("r.html");
    assert!(
        page.contains("&lt;img/src")
            && page.contains("<svg")
            && !page.contains("<img")
            && !page.contains("<script")
    );
    for csv in [table, work.read("games.csv")] {
        assert!(csv.contains(",'=1+1,") && !csv.contains(",=1+1"));
    }
    assert_eq!(work.read("games.csv").lines().count(), 13);
}

#[test]
fn exported_games_replay_to_their_positions_and_can_be_picked() {
    let (work, _) = played();
    assert_eq!(work.answer("report r.db --name =1+1 --export games.jsonl")["games"], 8);
    for game in work.read("games.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let moves: Vec<&str> = game["moves"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let replayed = answer(&["moves", "othello:size=6", "--moves", &moves.join(" ")]);
        assert_eq!(
            [&replayed["position"], &replayed["over"]],
            [&game["position"], &json!(game["forfeit"].is_null())]
        );
    }
    work.answer("report r.db --game 1 --export one.txt");
    assert!(work.run("play othello --resume one.txt").out.contains("The game is over"));
    assert!(work.refusal("report r.db --game 13").contains("has 12"));
    assert!(work.refusal("report r.db --name brokn").contains("did you mean 'broken'?"));
}

#[test]
fn a_report_is_never_written_over_a_results_file() {
    let (work, _) = played();
    for flag in ["--html", "--export"] {
        assert!(work.refusal(&format!("report r.db {flag} r.db")).contains("is read by this command"));
    }
    assert_eq!(work.answer("report r.db")["games"], 12);
}

#[test]
fn a_report_replaces_only_a_page() {
    let (work, _) = played();
    work.write("notes.txt", "mine");
    assert!(work.refusal("report r.db --html notes.txt").contains("is not a page"));
    assert_eq!(std::fs::read_to_string(work.path("notes.txt")).unwrap(), "mine");
    for _ in 0..2 {
        assert_eq!(work.answer("report r.db --html r.html")["games"], 12);
    }
}

#[test]
fn openings_come_from_json_and_pdn_and_games_go_to_pdn() {
    let work = WorkFolder::new();
    work.write(
        "ballot.json",
        r#"{"all": {"a": "W:W21-32:B1-10,12,15", "b": "nonsense"}, "standard": ["a"]}"#,
    );
    work.write("lines.pdn", "1. 11-15 *");
    for file in ["ballot.json", "lines.pdn"] {
        work.answer(&format!("match checkers random greedy --games 6 --openings {file} --db {file}.db"));
        work.answer(&format!("report {file}.db --export {file}.out.pdn"));
        let games = work.run(&format!("replay draughts {file}.out.pdn --json")).json();
        assert!(games.len() == 6 && games.iter().all(|game| game["over"] == true && game["error"].is_null()));
    }
    assert!(
        work.read("ballot.json.out.pdn").contains("[FEN \"W:W21,")
            && work.read("lines.pdn.out.pdn").contains("1. 11-15 ")
    );
    assert!(
        work.refusal("report lines.pdn.db --export games.pgn").contains("holds games of othello or chess")
    );
    work.write("bad.json", r#"["W:W21:B1", "W:W40:B1"]"#);
    assert!(
        work.refusal("match checkers random random --openings bad.json")
            .contains("entry 2: there is no square 40")
    );
}
