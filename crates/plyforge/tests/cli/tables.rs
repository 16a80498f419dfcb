//! `tables`, and what the other commands make of a table. Each test has a cache of its own.

use serde_json::{Value, json};

use crate::common::{Run, finish};
use crate::work_folder::WorkFolder;

const KIMBLE: &str = "kimble:players=2";
/// Each side has two pieces to bring home, and Red can capture or run.
const ENDING: &str = "--position 10,20,31,32/27,31,32~red~rolled=3";

fn run(work: &WorkFolder, line: &str) -> Run {
    finish(work.command(line).env("PLYFORGE_CACHE", work.path("cache")), "")
}

fn answers(work: &WorkFolder, line: &str) -> Vec<Value> {
    let run = run(work, &format!("{line} --json"));
    assert_eq!(run.status, Some(0), "{line}: {}", run.errors);
    run.json()
}

fn answer(work: &WorkFolder, line: &str) -> Value {
    answers(work, line).remove(0)
}

#[test]
fn a_build_makes_only_the_parts_that_are_missing_or_damaged() {
    let work = WorkFolder::new();
    assert!(answers(&work, "tables list").is_empty());
    let built = run(&work, "tables build checkers --pieces 3 --json");
    assert!(built.errors.contains("of disk and"), "{}", built.errors);
    assert_eq!(built.json(), answers(&work, "tables list"));
    assert_eq!([&built.json()[0]["pieces"], &built.json()[0]["missing"]], [3, 0]);

    let [lost, damaged] =
        ["KM-M", "KK-K"].map(|part| work.path(&format!("cache/draughts-english/{part}.table")));
    let whole = std::fs::read(&damaged).unwrap();
    std::fs::remove_file(lost).unwrap();
    std::fs::write(&damaged, [&[!whole[0]], &whole[1..]].concat()).unwrap();
    let listed = answer(&work, "tables list");
    assert_eq!([&listed["pieces"], &listed["missing"]], [2, 1]);
    let check = run(&work, "tables check checkers --pieces 3");
    assert!(
        check.status == Some(1) && check.errors.contains("KK-K is missing or damaged"),
        "{}",
        check.errors
    );
    assert_eq!(answer(&work, "tables build checkers --pieces 3 --estimate")["parts"], 2);

    answer(&work, "tables build checkers --pieces 3");
    assert!(std::fs::read(damaged).unwrap() == whole);
    let checked = answer(&work, "tables check checkers");
    assert_eq!([&checked["positions"], &checked["wrong"]], [&built.json()[0]["positions"], &json!(0)]);
}

#[test]
fn a_table_that_cannot_be_made_is_refused_and_leaves_nothing() {
    let work = WorkFolder::new();
    for (line, cause) in [
        ("tables build draughts --pieces 8", "2 to 5 pieces"),
        ("tables build othello", "has no tables"),
        ("tables build kimble", "players=2"),
        ("tables build kimble:players=2,mine=yes", "without mines"),
        ("solve kimble:players=2", "tables build kimble:players=2"),
        ("solve checkers --position W:WK1,K2,K3:BK31,K32", "tables build draughts:rules=english --pieces 5"),
    ] {
        let refused = run(&work, line);
        assert!(refused.status == Some(2) && refused.errors.contains(cause), "{line}: {}", refused.errors);
    }
    assert!(!work.path("cache").exists());
}

#[test]
fn with_its_table_kimble_is_solved_played_and_reviewed_exactly() {
    let work = WorkFolder::new();
    let analysed =
        |player: &str| answer(&work, &format!("analyse {KIMBLE} {ENDING} --all-moves -p {player}"));
    let estimated = analysed("best:depth=3");
    assert_eq!(estimated["exact"], false);
    let error = answer(&work, &format!("tables build {KIMBLE} --pieces 2"))["error"].as_f64().unwrap();
    assert!(0.0 < error && error < 0.001);

    let (solved, exact) = (answer(&work, &format!("solve {KIMBLE} {ENDING} --all-moves")), analysed("best"));
    assert_eq!(
        [&exact["exact"], &exact["outcome"], &exact["source"]],
        [&json!(true), &Value::Null, &json!("solver")]
    );
    for field in ["score", "move", "chances"] {
        assert_eq!(solved[field], exact[field], "{field}");
    }
    let score = |found: &Value| found["score"].as_f64().unwrap();
    assert!(
        solved["move"] == "10-13" && (score(&solved) - score(&estimated)).abs() < 0.1,
        "{solved} {estimated}"
    );
    assert_eq!(analysed("best:level=9")["exact"], false);

    work.write(
        "game.txt",
        "[Game \"kimble:players=2\"]\n[Position \"10,20,31,32/27,31,32 red rolled=3\"]\n\n20-23\n",
    );
    let reviewed = &answer(&work, &format!("review {KIMBLE} game.txt"))["moves"][0];
    assert!(
        reviewed["outcome"].is_null() && reviewed["best_outcome"].is_null(),
        "an average proves no result"
    );
    let lost = score(&solved) - score(&solved["moves"][1]);
    assert!(
        reviewed["exact"] == true && (reviewed["lost"].as_f64().unwrap() - lost).abs() < 1e-6,
        "{reviewed}"
    );
}
