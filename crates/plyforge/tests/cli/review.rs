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
