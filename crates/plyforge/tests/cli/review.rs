//! Reviews of games.

use serde_json::json;

use crate::MURAKAMI;
use crate::common::answer;
use crate::work_folder::WorkFolder;

#[test]
fn the_move_that_throws_away_a_draw_is_the_turning_point() {
    let work = WorkFolder::new();
    work.write("game.txt", "b2 b1 a1 c3 a3 a2 c1\n");
    let review = work.answer("review tictactoe game.txt --depth 9");
    let blunder = &review["moves"][1];
    assert_eq!(review["turning_point"], 2);
    assert_eq!(
        ["move", "score", "best_score", "lost", "exact", "judgement"].map(|key| blunder[key].clone()),
        [json!("b1"), json!(-1), json!(0), json!(1), json!(true), json!("blunder")]
    );
    assert_eq!([&review["players"][0]["lost"], &review["players"][1]["blunders"]], [0, 1]);
}

#[test]
fn the_exact_values_of_an_othello_game_are_the_solver_s() {
    let work = WorkFolder::new();
    work.write("game.txt", MURAKAMI);
    let review = work.answer("review othello game.txt --depth 12");
    let moves = review["moves"].as_array().unwrap();
    let exact = Vec::from_iter(moves.iter().filter(|choice| choice["exact"] == true));
    assert!(exact.len() >= 8 && moves[0]["exact"] == false && review["unit"] == "score");
    let played = work.answer("replay othello game.txt")["moves"].as_array().unwrap().clone();
    let solved = |plies: u64| {
        let moves = Vec::from_iter(played[..plies as usize].iter().map(|mv| mv.as_str().unwrap()));
        answer(&["solve", "othello", "--moves", &moves.join(" "), "--hash", "1"])["score"].as_f64().unwrap()
    };
    for choice in exact {
        let ply = choice["ply"].as_u64().unwrap();
        assert_eq!(choice["best_score"].as_f64(), Some(solved(ply - 1)), "{choice}");
        assert_eq!(choice["score"].as_f64(), Some(-solved(ply)), "{choice}");
    }
}

#[test]
fn every_game_can_be_reviewed() {
    for (game, seats) in [
        ("connect4", 2),
        ("othello:size=6", 2),
        ("checkers", 2),
        ("chess", 2),
        ("backgammon", 2),
        ("kimble", 4),
    ] {
        let work = WorkFolder::new();
        work.answer(&format!(
            "match {game}{} --games {seats} --seed 1 --db games.db",
            " random".repeat(seats)
        ));
        assert_eq!(work.run("report games.db --export games.txt").status, Some(0));
        let review = work.answer(&format!("review {game} games.txt --game 1 --depth 2"));
        let players = review["players"].as_array().unwrap();
        assert_eq!(players.len(), seats);
        assert!(players.iter().any(|player| player["lost"].as_f64() > Some(0.0)), "{game}");
        assert!(review["moves"].as_array().unwrap().iter().all(|it| it["lost"].as_f64() >= Some(0.0)));
    }
}

#[test]
fn the_page_has_a_graph_and_a_player_s_name_stays_text() {
    let work = WorkFolder::new();
    work.write("game.txt", "f5d6c3d3c4\t<script>A\tB\n");
    assert_eq!(work.run("review othello game.txt --depth 2 --html page.html").status, Some(0));
    let page = work.read("page.html");
    assert!(page.contains("<svg") && page.contains("&lt;script&gt;A") && !page.contains("<script>A"));
    assert!(work.refusal("review othello game.txt --html game.txt").contains("is read by this command"));
}

#[test]
fn a_move_gets_the_exact_value_that_was_found_after_it() {
    let work = WorkFolder::new();
    work.write("game.txt", MURAKAMI);
    let review = work.answer("review othello game.txt --depth 6");
    let moves = review["moves"].as_array().unwrap();
    // Six moves from here do not reach the end, but the position after move 52 is solved.
    let [before, exact] = [52, 53].map(|ply| moves.iter().find(|choice| choice["ply"] == ply).unwrap());
    assert_eq!(
        [&before["score"], &exact["best_score"], &exact["exact"]],
        [&json!(32), &json!(-32), &json!(true)]
    );
    assert!(moves.iter().all(|choice| choice["best"] != choice["move"] || choice["lost"] == 0));
}

/// O throws away a draw with b1 in the first game, and X wins. The second is played well.
fn two_files() -> WorkFolder {
    let work = WorkFolder::new();
    work.write("a.txt", "[Name1 \"Ann Lee\"]\n[Name2 \"Bo\"]\nb2 b1 {mine} $!? ( a1 ) a1 c3 a3 a2 c1\n");
    work.write("b.txt", "[Name1 \"bo\"]\n[Name2 \"Lee, Ann\"]\nb2 a1 c3\n");
    work
}

#[test]
fn the_summary_adds_up_each_player_s_games_by_phase_and_has_their_worst_positions() {
    let work = two_files();
    let summary = work.answer("review tictactoe a.txt b.txt --depth 9 --summary");
    let games = work.run("review tictactoe a.txt b.txt --depth 9 --json").json();
    let [ann, bo] = [0, 1].map(|place| &summary["players"][place]);
    assert_eq!(json!([ann["name"], ann["games"], ann["lost"], ann["worst"]]), json!(["Ann Lee", 2, 0, []]));
    let choices =
        [&games[0]["players"][1], &games[1]["players"][0]].map(|it| it["choices"].as_u64().unwrap());
    assert_eq!(json!([bo["choices"], bo["lost"], bo["blunders"]]), json!([choices[0] + choices[1], 1, 1]));
    assert_eq!([&bo["phases"]["opening"]["lost"], &bo["phases"]["middlegame"]["lost"]], [1, 0]);
    let worst = ["file", "number", "ply", "position", "move"].map(|key| &bo["worst"][0][key]);
    assert_eq!(json!(worst), json!(["a.txt", 1, 2, "....x....", "b1"]));
    assert_eq!([&games[0]["file"], &games[0]["moves"][1]["position"]], ["a.txt", "....x...."]);
    assert!(work.run("review tictactoe a.txt b.txt --depth 9").out.contains("Worst moves"));
}

#[test]
fn a_results_file_is_reviewed_without_its_openings() {
    let work = WorkFolder::new();
    work.answer("match tictactoe best random --games 4 --random-plies 1 --seed 1 --db games.db");
    let summary = work.answer("review tictactoe games.db --depth 9 --summary");
    let best = summary["players"].as_array().unwrap().iter().find(|it| it["name"] == "best").unwrap();
    assert_eq!([&best["games"], &best["lost"]], [4, 0]);
    assert_eq!(work.answer("review tictactoe games.db --depth 9 --game 1")["moves"][0]["ply"], 2);
}

#[test]
fn the_review_is_written_beside_the_author_s_own_notes_and_only_once() {
    let work = WorkFolder::new();
    let fen = "[FEN \"6k1/5ppp/8/8/8/8/r7/1R4K1 b - - 0 30\"]";
    work.write("a.pgn", &format!("{fen}\n30... Ra3 {{careless}} (30... h6 $1) 31. Rb8# 1-0"));
    let once = work.run("review chess a.pgn --depth 3 --to pgn").out;
    work.write("b.pgn", &once);
    let node = work.answer("replay chess b.pgn")["tree"]["moves"][0].take();
    assert_eq!(json!([node["marks"], node["comments"][0]]), json!([["??"], "careless"]));
    assert!(node["comments"][1].as_str().unwrap().contains("blunder"), "{node}");
    assert_eq!(node["variations"][0], json!({ "moves": [{ "move": "h7h6", "marks": ["$1"] }] }));
    let best = work.answer("review chess a.pgn --depth 3")["moves"][0]["best"].take();
    assert!(node["variations"].as_array().unwrap().iter().any(|line| line["moves"][0]["move"] == best));
    assert_eq!(work.run("review chess b.pgn --depth 3 --to pgn").out, once);

    let text = work.run("review chess a.pgn --depth 3").out;
    assert!(
        text.contains("losses are in pawns") && text.contains("is move 30...: Black played Ra3"),
        "{text}"
    );
    let marked = two_files().run("review tictactoe a.txt --depth 9 --to record").out;
    assert!(marked.contains("b1 $!? {mine}") && !marked.contains("??"), "{marked}");
}

#[test]
fn passes_and_rolls_have_no_move_numbers() {
    let work = WorkFolder::new();
    let last = |game: &str, moves: &str| {
        work.write("game.txt", moves);
        let review = work.answer(&format!("review {game} game.txt --depth 1"));
        let last = review["moves"].as_array().unwrap().last().unwrap();
        json!([last["ply"], last["move_number"]])
    };
    assert_eq!(last("othello", "d3c3b3b2f5a3a1c1 e3"), json!([10, 9]));
    assert_eq!(last("backgammon", "31, 8/5 6/5, 42, 8/4 6/4, 61, 13/7 8/7"), json!([6, 2]));
}

#[test]
fn the_page_draws_a_board_for_each_mistake() {
    let work = two_files();
    work.run("review tictactoe a.txt b.txt --depth 9 --html page.html");
    let page = work.read("page.html");
    let count = |part: &str| page.matches(part).count();
    assert_eq!(
        ["<figure>", "class=\"piece", "class=\"played\"", "class=\"better\"", "Worst moves"].map(count),
        [1; 5]
    );
}
