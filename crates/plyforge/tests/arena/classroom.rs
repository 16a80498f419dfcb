//! A class's competition: finding each bot's protocol, the public page, and the feedback.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{WorkFolder, column};

const RULES: &str = include_str!("bots/rules.py");
const HELLO: &str = "import sys\nsys.stdin.readline()\nprint('{\"protocol\": 1}')\nsys.stdin.readline()\n";
const GAME: &str = "othello:size=4,passes=no";

fn hand_in(work: &WorkFolder, name: &str, protocol: &str, choice: &str) {
    let source = include_str!("bots/course.py").replace("PROTOCOL", protocol).replace("CHOICE", choice);
    work.write(&format!("class/{name}/agent.py"), &source);
    work.write(&format!("class/{name}/rules.py"), RULES);
}

/// A bot in each protocol, one that cannot start and one that crashes.
fn class() -> WorkFolder {
    let work = WorkFolder::new();
    work.write("class/ann/bot.py", &work.run("new-bot othello -").out);
    hand_in(&work, "bo", "shape", "slow_once");
    hand_in(&work, "cy", "toronto", "first");
    work.write("class/dee/agent.py", "def dees_own_secret(:\n");
    work.write("class/eve/agent.py", &format!("{HELLO}eves_own_secret = 7 / 0\n"));
    work
}

/// The rows of `marks.csv` by name, each with its cells by heading.
fn marks(work: &WorkFolder) -> BTreeMap<String, BTreeMap<String, String>> {
    let text = work.read("out/marks.csv");
    let rows = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(',').map(str::to_owned))));
    rows[1..].iter().map(|row| (row[0].clone(), rows[0].iter().cloned().zip(row.clone()).collect())).collect()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn two_commands_turn_a_mixed_class_into_a_report_five_pages_and_five_marks() {
    let work = class();
    let run = work.run(&format!(
        "tournament {GAME} greedy --bots class/* --games 20 --random-plies 0 --db c.db --json"
    ));
    let standings = &run.json()[0];
    assert_eq!(
        [column(standings, "name"), column(standings, "forfeits"), standings["skipped"].clone()],
        [json!(["greedy", "ann", "bo", "cy", "eve"]), json!([0, 0, 0, 0, 8]), json!(["dee"])]
    );
    for line in [
        "is plyforge: 'ann', 'eve'",
        "shape, for othello:passes=no: 'bo'",
        "toronto, for othello:passes=no: 'cy'",
    ] {
        assert!(run.errors.contains(line), "{}", run.errors);
    }
    assert_eq!(work.answer("report c.db --html c.html --feedback out")["skipped"], json!(["dee"]));

    let (marks, public) = (marks(&work), work.read("c.html"));
    assert_eq!(Vec::from_iter(marks.keys()), ["ann", "bo", "cy", "dee", "eve"]);
    assert_eq!(std::fs::read_dir(work.path("out")).unwrap().count(), 6);
    assert!(public.contains("Did not start, and played no games: dee.") && !public.contains("secret"));
    assert_eq!(["status", "rank", "rating"].map(|it| &marks["dee"][it]), ["did not start", "", ""]);
    for player in &standings["players"].as_array().unwrap()[1..] {
        let (row, number) =
            (&marks[player["name"].as_str().unwrap()], |it: &str| player[it].as_f64().unwrap());
        let margin = (number("rating_high") - number("rating_low")) / 2.0;
        let found = ["rank", "rating", "margin"].map(|it| row[it].parse::<f64>().unwrap());
        assert_eq!(found, [number("rank"), number("rating").round(), margin.round()]);
    }

    let folder = work.path("");
    for name in marks.keys() {
        let page = work.read(&format!("out/{name}.html"));
        assert_eq!(page.contains("dees_own_secret"), name == "dee", "{name}");
        assert_eq!(page.contains("eves_own_secret"), name == "eve", "{name}");
        assert!(!page.contains(folder.file_name().unwrap().to_str().unwrap()), "{name}");
    }
    // Its slow move is the one on a board of eight or nine discs.
    let slowest = work.read("out/bo.html");
    let slowest = between(&slowest, "Your slowest move", "</p>");
    assert!(slowest.contains("move 5,") || slowest.contains("move 6,"), "{slowest}");
    assert!(between(slowest, "took ", " ms").parse::<f64>().unwrap() >= 250.0, "{slowest}");
}

#[test]
fn the_worst_moves_and_the_loss_are_those_of_a_review() {
    let work = WorkFolder::new();
    work.answer("match tictactoe random:name=ann random:name=bo --games 12 --seed 3 --db m.db");
    work.answer("report m.db --feedback out --depth 9 --export games.txt");
    let reviews = work.run("review tictactoe games.txt --depth 9 --json").json();
    let own = |review: &Value| {
        let seat = review["players"].as_array().unwrap().iter().position(|it| it["name"] == "ann").unwrap();
        let moves = review["moves"].as_array().unwrap().iter().filter(|it| it["seat"] == seat);
        Vec::from_iter(moves.map(|it| it["lost"].as_f64().unwrap()))
    };
    let mut losses = Vec::from_iter(reviews.iter().flat_map(own));
    let mean = losses.iter().sum::<f64>() / losses.len() as f64;
    assert!(mean > 0.0 && marks(&work)["ann"]["loss a move"] == format!("{mean:.4}"));

    losses.sort_by(|a, b| b.total_cmp(a));
    let page = work.read("out/ann.html");
    let worst = between(&page, "Your worst moves", "Your games");
    let shown = worst.split("That lost exactly ").skip(1).map(|it| it[..5].parse::<f64>().unwrap());
    assert_eq!(Vec::from_iter(shown), losses[..3]);
    assert_eq!(worst.matches("class=\"board\"").count(), 9);
}

#[test]
fn a_bot_without_a_limit_is_given_a_depth_or_is_named_and_keeps_it_when_the_run_goes_on() {
    let work = WorkFolder::new();
    hand_in(&work, "ann", "toronto", "unlimited");
    hand_in(&work, "bo", "shape", "unlimited");
    let line = "tournament othello:size=4 random --bots class/* --bot-options caching=yes --time 1s --db c.db --json";
    let run = work.run(&format!("{line} --games 6"));
    assert_eq!(column(&run.json()[0], "forfeits"), json!([0, 0, 4]));
    for warning in [
        "'class/ann' does not move in time",
        "given depth 3",
        "'class/bo' may search without",
        "bots expect othello:passes=no",
    ] {
        assert!(run.errors.replace(std::path::MAIN_SEPARATOR, "/").contains(warning), "{}", run.errors);
    }
    assert_eq!(column(&work.run(&format!("{line} --games 7")).json()[0], "forfeits")[1], 0);
    let single =
        work.run("match othello bot:protocol=toronto,cmd=class/ann/agent.py random --time 100ms --games 1");
    assert!(single.errors.contains("may search without limit") && single.errors.contains("give it a depth="));
}

#[test]
fn an_entry_whose_name_is_taken_keeps_its_depth_and_sees_its_own_lines() {
    let work = WorkFolder::new();
    hand_in(&work, "random", "toronto", "unlimited");
    work.write("class/greedy/agent.py", &format!("{HELLO}own_line = open(__file__ + '.none')\n"));
    let line = format!("tournament {GAME} random greedy --bots class/* --time 500ms --db c.db");
    work.answer(&format!("{line} --games 12"));
    work.answer(&format!("{line} --games 13"));
    work.answer("report c.db --feedback out");
    assert_eq!(marks(&work)["random (2)"]["forfeits"], "0");
    let (page, folder) = (work.read("out/greedy--2.html"), work.path(""));
    assert!(page.contains("own_line") && !page.contains(folder.file_name().unwrap().to_str().unwrap()));
}

#[test]
fn an_archive_beside_its_folder_is_not_taken_for_the_entry_that_played() {
    let work = WorkFolder::new();
    hand_in(&work, "ann", "shape", "first");
    work.write("class/ann.zip", "");
    let standings = work.answer(&format!("tournament {GAME} random --bots class/* --games 2"));
    assert_eq!(standings["skipped"], json!(["ann.zip"]));
}

#[test]
fn a_course_s_bot_in_another_game_is_told_which_game_it_is_for() {
    let work = WorkFolder::new();
    hand_in(&work, "ann", "toronto", "first");
    let run = work.run("tournament connect4 random greedy --bots class/* --games 2");
    assert!(run.errors.contains("it speaks toronto, whose course plays othello:passes=no"), "{}", run.errors);
}

#[test]
fn in_a_shared_folder_a_helper_gets_no_mark_and_nobody_sees_the_lines_of_an_entry_that_they_import() {
    let work = WorkFolder::new();
    work.write("class/shared.py", "SIZE = 3\n");
    work.write("class/ann.py", &format!("import shared\n{HELLO}import bo\n"));
    work.write("class/bo.py", "bos_own_secret = 1 / 0\n");
    work.write("class/Bo!.py", "");
    work.answer("tournament tictactoe random --bots class/* --games 2 --db c.db");
    work.answer("report c.db --feedback out");
    let marks = marks(&work);
    assert_eq!(
        Vec::from_iter(marks.iter().map(|(name, row)| [name, &row["page"]])),
        [["Bo!", "Bo.html"], ["ann", "ann.html"], ["bo", "bo-2.html"]]
    );
    let page = work.read("out/ann.html");
    assert!(
        page.contains("import bo") && page.contains("ZeroDivisionError") && !page.contains("bos_own_secret")
    );
    assert!(work.read("out/bo-2.html").contains("bos_own_secret"));
}

#[test]
fn feedback_replaces_its_own_files_and_never_marks_that_the_teacher_has_edited() {
    let work = WorkFolder::new();
    work.answer("match tictactoe random:name==1+1 greedy --games 2 --db m.db");
    for _ in 0..2 {
        work.answer("report m.db --feedback out");
    }
    let edited = work.read("out/marks.csv") + "late,1\n";
    assert!(edited.contains("\n'=1+1,"));
    work.write("out/marks.csv", &edited);
    assert!(work.refusal("report m.db --feedback out").contains("--force"));
    assert_eq!(work.read("out/marks.csv"), edited);
    assert!(work.refusal("report m.db --feedback m.db").contains("name a folder"));
    assert!(work.refusal("report m.db --feedback out --game 1").contains("all the games"));
}

/// The letters on the board after each move of a game on a page, where each layer covers the ones before it.
fn boards_of(section: &str) -> Vec<String> {
    let mut squares = BTreeMap::new();
    let add_layer = |layer: &str| {
        for square in layer.split("<i class=\"").skip(1) {
            let classes = Vec::from_iter(square.split_once('"').unwrap().0.split(' ').map(str::to_owned));
            if classes.get(2).is_none_or(|class| class != "l") {
                squares
                    .insert(classes[..2].to_vec(), between(square, ">", "<").chars().next().unwrap_or('.'));
            }
        }
        String::from_iter(squares.values()).to_lowercase()
    };
    between(section, "<form", "</form>").split("<p>").skip(1).map(add_layer).collect()
}

#[test]
fn each_pairing_of_the_public_page_leads_to_its_own_games_move_by_move() {
    let work = WorkFolder::new();
    work.answer("tournament tictactoe random:name=a greedy:name=b random:name=c --games 12 --db t.db");
    work.answer("report t.db --html t.html --export games.jsonl");
    let (page, games) = (work.read("t.html"), work.read("games.jsonl"));
    let games = Vec::from_iter(games.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let rows = Vec::from_iter(between(&page, "id=\"cross\"", "</table>").split("<tr>").skip(2));
    let names = Vec::from_iter(rows.iter().map(|row| between(row, "<td>", "<")));
    for (row, name) in rows.iter().zip(&names) {
        let others = names.iter().filter(|other| *other != name);
        let anchors = Vec::from_iter(row.split("href=\"#").skip(1).map(|it| it.split_once('"').unwrap().0));
        assert_eq!(anchors.len(), 2);
        for (anchor, other) in anchors.into_iter().zip(others) {
            let list = between(&page, &format!("id=\"{anchor}\""), "</section>");
            let listed =
                list.split("href=\"#game-").skip(1).map(|it| it.split_once('"').unwrap().0.to_owned());
            let is_theirs =
                |game: &&Value| [json!([name, other]), json!([other, name])].contains(&game["players"]);
            assert!(listed.eq(games.iter().filter(is_theirs).map(|game| game["number"].to_string())));
        }
    }
    for game in &games {
        let boards = boards_of(between(&page, &format!("id=\"game-{}\"", game["number"]), "</section>"));
        assert_eq!(boards.len(), 1 + game["moves"].as_array().unwrap().len());
        assert_eq!(
            [&boards[0], &boards[boards.len() - 1]],
            [".........", game["position"].as_str().unwrap()]
        );
    }
}

#[test]
fn shards_keep_their_skipped_entries_and_slowest_moves_when_they_are_merged() {
    let work = WorkFolder::new();
    hand_in(&work, "bo", "shape", "first");
    work.write("class/dee/agent.py", "def\n");
    for shard in 1..=2 {
        work.answer(&format!(
            "tournament {GAME} random --bots class/* --games 4 --shard {shard}/2 --db {shard}.db"
        ));
    }
    work.answer("merge all.db 1.db 2.db");
    work.answer("report all.db --feedback out");
    assert!(
        work.read("out/bo.html").contains(" ms. You played")
            && work.read("out/dee.html").contains("SyntaxError")
    );
}

#[test]
fn a_results_file_without_times_or_submissions_has_feedback_too() {
    let work = WorkFolder::new();
    std::fs::write(work.path("old.db"), include_bytes!("../formats/1/tictactoe.db")).unwrap();
    let standings = work.answer("report old.db --feedback out");
    assert!(!marks(&work).is_empty());
    for (name, row) in marks(&work) {
        let player = standings["players"].as_array().unwrap().iter().find(|it| it["name"] == name.as_str());
        assert_eq!(row["games"], player.unwrap()["games"].to_string());
        assert!(work.read(&format!("out/{}", row["page"])).contains("no time for a move of yours"));
    }
}

#[test]
fn an_engine_s_protocol_is_found_too() {
    let work = WorkFolder::new();
    for (game, protocol) in [("othello:size=4", "gtp"), ("chess", "uci")] {
        let engine = json!([
            env!("CARGO_BIN_EXE_plyforge"),
            "engine",
            game,
            "--protocol",
            protocol,
            "--player=random"
        ]);
        work.write(&format!("{protocol}/ann.py"), &format!("import subprocess\nsubprocess.call({engine})\n"));
        let run = work.run(&format!("tournament {game} random --bots {protocol}/* --games 2 --log --json"));
        // A classroom protocol would wait ten seconds for a GTP engine to speak first.
        assert!(protocol != "gtp" || !run.errors.contains("did not answer within"), "{}", run.errors);
        assert!(run.errors.contains(&format!("The protocol is {protocol}: 'ann'")), "{}", run.errors);
        assert_eq!(column(&run.json()[0], "forfeits"), json!([0, 0]));
    }
}
