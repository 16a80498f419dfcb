//! The routes of the study board and of lasting tournaments, from outside.

use serde_json::{Value, json};

use crate::served::Served;
use crate::work_folder::WorkFolder;

const ANNOTATED: &str = "[Event \"E\"]\n[White \"Al\"]\n[Result \"1-0\"]\n[Note \"a\"]\n\n\
    {Start} 1. e4! e5 ({Or} 1... c5 2. Nf3 (2. c3 $14) d6) {Back} (1... e6 2. -- d5) 2. Nf3 1-0\n";

#[test]
fn a_game_is_written_as_replay_writes_it_however_deep_its_variations_nest() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let nested = String::from_iter((0..50).map(|index| ["Nf3 a6 (Nf6 ", "Ng1 a6 (Ng8 "][index % 2]));
    for file in [ANNOTATED.to_owned(), format!("[White \"Al\"]\n\n{nested}{} *\n", ")".repeat(50))] {
        work.write("game.pgn", &file);
        let games = server.upload("study/read?game=connect4", file.as_bytes()).1["games"].take();
        let written = server.ask("study/write", json!({ "games": games }));
        assert_eq!(written["text"], work.run("replay chess game.pgn --to pgn").out);
    }
}

#[test]
fn the_best_format_is_one_that_leaves_nothing_out() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let nodes = json!([{}, { "move": "31" }, { "parent": 1, "move": "8/5 6/5", "marks": ["!"] }]);
    let games = json!([{ "game": "backgammon", "nodes": nodes }]);
    assert_eq!(server.ask("study/write", json!({ "games": games }))["format"], "record");
    let mat = server.ask("study/write", json!({ "games": games, "format": "mat" }));
    assert!(mat["warning"].as_str().unwrap().contains("marks"), "{mat}");
    let illegal = json!({ "games": [{ "game": "tictactoe", "moves": "b2,b2" }] });
    assert!(server.refusal("study/write", illegal).contains("game 1"));
}

#[test]
fn the_explorer_agrees_with_the_command_and_keeps_variants_apart() {
    let work = WorkFolder::new();
    work.answer("match othello random greedy --games 30 --db a.db");
    work.answer("match othello:size=6 random greedy --games 40 --db b.db");
    let server = Served::new(&work, "--games a.db b.db");
    let games = server.upload("study/read", &std::fs::read(work.path("a.db")).unwrap()).1["games"].take();
    let counts = |answer: Value| {
        let moves = answer["moves"].as_array().unwrap().iter();
        let mut counts = Vec::from_iter(moves.map(|it| (it["games"].as_u64(), it["wins"].as_u64())));
        counts.sort();
        (answer["games"].as_u64(), counts)
    };
    let expected = counts(work.answer("explore othello a.db --moves f5 --depth 1"));
    assert_eq!(expected.0, Some(30));
    for games in [games, Value::Null] {
        let request = json!({ "game": "othello", "moves": ["f5"], "games": games });
        assert_eq!(counts(server.ask("study/explore", request.clone())), expected);
        assert_eq!(server.ask("study/find", request)["count"], 30);
    }
    assert!(work.refusal("serve --no-open --games missing.pgn").contains("missing.pgn"));
}

#[test]
fn a_tournament_outlasts_its_request_and_its_server_until_it_is_deleted() {
    let work = WorkFolder::new();
    work.answer("match tictactoe random greedy --games 2 --db mine.db");
    let server = Served::new(&work, "--db mine.db");
    let plan = json!({ "game": "tictactoe", "players": ["random", "mcts:sims=2000"], "games": 200_000 });
    let route = format!("results/{}", server.ask("results", plan)["id"]);
    assert_eq!(server.ask(&route, Value::Null)["running"], true);
    assert!(server.refusal(&format!("{route}/delete"), json!({})).contains("stop it first"));
    assert!(server.refusal("results/1/delete", json!({})).contains("only read"));
    assert!(server.refusal("results", json!({ "game": "chess", "players": ["random"] })).contains("player"));
    assert_eq!(server.ask(&format!("{route}/stop"), json!({}))["running"], false);
    let games = server.ask(&route, Value::Null)["games"].take();
    drop(server);

    let server = Served::new(&work, "");
    assert_eq!(server.ask(&route, Value::Null)["games"], games);
    server.ask(&format!("{route}/delete"), json!({}));
    assert_eq!(server.upload(&route, b"").0, 404);
    assert_eq!(std::fs::read_dir(work.path("data/plyforge/tournaments")).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn the_public_gets_no_results_file_that_may_hold_the_owners_secrets() {
    let work = WorkFolder::new();
    work.answer("match tictactoe random greedy --games 2 --db mine.db");
    let server = Served::new(&work, "--host ::ffff:127.0.0.1 --db mine.db --player greedy:name=mine");
    let status = |player: &str| {
        let plan = json!({ "game": "tictactoe", "players": ["random", player], "games": 2 });
        server.begin(&format!("results/{}/file", server.ask("results", plan)["id"]), b"").0
    };
    assert_eq!([server.begin("results/1/file", b"").0, status("mine"), status("greedy")], [403, 403, 200]);
    assert_eq!(server.upload("study/read", &std::fs::read(work.path("mine.db")).unwrap()).0, 400);
    assert!(!work.path("data").exists());
}
