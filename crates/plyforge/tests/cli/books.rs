//! Opening books.

use std::collections::HashSet;

use plyforge::{AnyGame, Request, Seat, Turn};
use serde_json::{Value, json};

use crate::work_folder::WorkFolder;

/// Each move of a page with its games, score and name.
fn rows(page: &Value) -> Vec<Value> {
    let row = |it: &Value| json!([it["move"], it["games"], it["score"], it["name"]]);
    page["moves"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_book_of_records_folds_symmetries() {
    let work = WorkFolder::new();
    work.write("games.txt", "f5d6 40-24\nd3c5 32-32\nc4c3 10-54\ne6f4 24-40\nc4e3\n");
    assert_eq!(work.answer("book build othello games.txt --out book")["games"], 5);
    assert_eq!(
        rows(&work.answer("book show othello book --moves f5")),
        [json!(["d6", 4, 0.5, "Perpendicular"]), json!(["f6", 1, 1, "Diagonal"])]
    );
    assert_eq!(work.answer("book show othello book --moves d3c5f6")["name"], "Perpendicular");
    work.answer("book build othello games.txt --out book --min-games 2");
    assert_eq!(rows(&work.answer("book show othello book --moves f5")).len(), 1);
}

#[test]
fn transpositions_meet_and_a_player_follows_the_book_until_it_ends() {
    let work = WorkFolder::new();
    work.write("games.txt", "1 2 3 3\n3 2 1 3\n");
    work.answer("book build connect4 games.txt --out book");
    assert_eq!(rows(&work.answer("book show connect4 book --moves 321")), [json!(["3", 2, null, null])]);
    let analyse =
        |moves| work.answer(&format!("analyse connect4 -p alphabeta:depth=2,book=book --moves {moves}"));
    assert_eq!([&analyse("765")["move"], &analyse("765")["source"]], ["5", "book"]);
    assert_eq!(analyse("7655")["source"], "search");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_counted() {
    let work = WorkFolder::new();
    work.write("games.txt", "f5d6\nf5f5\nf5f6\n");
    let run = work.run("book build othello games.txt --out book --json");
    assert!(run.status == Some(2) && run.errors.contains("'games.txt', game 2"), "{}", run.errors);
    assert_eq!([&run.json()[0]["games"], &run.json()[0]["skipped"]], [2, 1]);
}

#[test]
fn a_book_from_a_search_has_the_true_values_of_a_small_game() {
    let work = WorkFolder::new();
    work.answer("book build tictactoe --player alphabeta:depth=2 --positions 1000 --out book");
    let page = rows(&work.answer("book show tictactoe book --moves a1"));
    assert_eq!((page.len(), &page[0]), (8, &json!(["b2", null, 0, null])));
    assert_eq!(page[1][2], -1);
}

#[test]
fn othello_s_own_book_varies_the_openings_of_best() {
    let work = WorkFolder::new();
    let replies = HashSet::<String>::from_iter((1..=12).map(|seed| {
        let found = work.answer(&format!("analyse othello --moves f5d6 -p best --seed {seed}"));
        assert_eq!(found["source"], "book");
        found["move"].as_str().unwrap().to_owned()
    }));
    assert!(replies.len() > 1 && !replies.contains("c7"), "{replies:?}");
    for player in ["best:depth=2,book=no", "best:level=5"] {
        assert_eq!(work.answer(&format!("analyse othello -p {player}"))["source"], "search");
    }
}

#[test]
fn a_book_for_another_game_or_a_damaged_one_is_refused_by_name_and_no_other_file_is_overwritten() {
    let work = WorkFolder::new();
    work.write("games.txt", "f5d6\n");
    work.answer("book build othello games.txt --out book");
    let file = std::fs::read(work.path("book")).unwrap();
    std::fs::write(work.path("short"), &file[..file.len() - 1]).unwrap();
    let version = file.windows(11).position(|it| it == b"\"version\":\"").unwrap() + 11;
    std::fs::write(work.path("newer"), [&file[..version], b"9", &file[version + 1..]].concat()).unwrap();
    for (line, message) in [
        ("book show connect4 book", "'book': the file is for the game 'othello', not 'connect4'"),
        ("analyse othello -p best:book=short", "'short': the file is cut short"),
        ("book show othello newer", "'newer': the file is of format '9'"),
        ("book build othello games.txt --out games.txt", "is read by this command"),
        ("book build kimble --out dice", "two players and no chance"),
    ] {
        let refusal = work.refusal(line);
        assert!(refusal.contains(message), "{refusal}");
    }
    assert!(work.read("games.txt") == "f5d6\n" && !work.path("dice").exists());
}

#[test]
fn a_book_from_the_solver_goes_on_from_its_file_and_replaces_no_other_kind() {
    let (work, build) = (WorkFolder::new(), "book build connect4:width=5,height=4 --solve --out book");
    assert!(work.answer(build)["positions"].as_u64() > Some(4));
    let first = std::fs::read(work.path("book")).unwrap();
    work.answer(build);
    assert!(std::fs::read(work.path("book")).unwrap() == first);
    let found = work.answer("analyse connect4:width=5,height=4 --moves 1 -p random:book=book");
    let solved = work.answer("solve connect4:width=5,height=4 --moves 1");
    assert_eq!(
        [&found["source"], &found["exact"], &found["score"]],
        [&json!("book"), &json!(true), &solved["score"]]
    );

    assert!(work.refusal("book build tictactoe --solve --out book").contains("--force"));
    assert!(work.refusal("book build chess --solve --out new").contains("cannot be solved"));
    work.write("games.txt", "1 2 3 3\n");
    work.answer("book build connect4 games.txt --out counted");
    assert!(work.refusal("book build connect4 --solve --out counted").contains("solver"));
}

#[test]
fn a_complete_book_has_every_move_of_every_early_position_as_the_solver_finds_it() {
    const GAME: &str = "connect4:width=5,height=4";
    let (work, build) = (WorkFolder::new(), format!("book build {GAME} --solve --out book"));
    work.answer(&format!("{build} --plies 8"));
    let by_move = |found: &Value| {
        let score = |row: &Value| (row["move"].to_string(), row["score"].as_f64().unwrap() as i32);
        std::collections::BTreeMap::from_iter(found["moves"].as_array().unwrap().iter().map(score))
    };
    for moves in ["1", "55", "1111", "2413", "121212", "5432154"] {
        let solved = work.answer(&format!("solve {GAME} --moves {moves} --all-moves"));
        let analysed =
            work.answer(&format!("analyse {GAME} --moves {moves} --all-moves -p random:book=book"));
        assert_eq!(
            by_move(&work.answer(&format!("book show {GAME} book --moves {moves}"))),
            by_move(&solved)
        );
        assert_eq!((by_move(&analysed), &analysed["score"]), (by_move(&solved), &solved["score"]));
    }
    assert!(rows(&work.answer(&format!("book show {GAME} book --moves 54321543"))).is_empty());
    for other in ["", " --plies 7"] {
        assert!(work.refusal(&format!("{build}{other}")).contains("--force"));
    }
    assert!(work.refusal("book build othello --solve --plies 2 --out new").contains("cannot have a book"));
}

#[test]
fn best_keeps_connect_fours_win_with_every_move_from_its_book_and_its_solver() {
    let game = AnyGame::new("connect4").unwrap();
    let [mut best, mut other] =
        ["best:nodes=10000000", "alphabeta:depth=6"].map(|spec| game.player(spec).unwrap());
    for seed in 0..6 {
        let (mut position, mut least, mut rng) = (game.start(), 1.0, plyforge::Rng::new(seed));
        while position.turn() == Turn::Seat(Seat::FIRST) {
            let found = best.choose(&position, &Request::default()).unwrap();
            let verdict = found.verdict.unwrap();
            assert!(verdict.exact && verdict.score >= least, "{}: {verdict:?}", position.text());
            least = verdict.score;
            position.play(&found.best).unwrap();
            if position.turn() == Turn::Seat(Seat::SECOND) {
                let moves = position.legal_moves();
                let chosen = other.choose(&position, &Request::default()).unwrap().best;
                position
                    .play(if rng.below(4) == 0 { &moves[rng.below(moves.len())] } else { &chosen })
                    .unwrap();
            }
        }
        assert!(matches!(position.turn(), Turn::Over(payoffs) if payoffs[Seat::FIRST] > 0.0));
    }
}

#[test]
fn connect_fours_book_has_every_column_of_any_opening_as_the_solver_finds_it() {
    let (work, game) = (WorkFolder::new(), AnyGame::new("connect4").unwrap());
    let openings = (0..12).map(|seed| {
        let mut position = game.start();
        position.play_randomly(9, &mut plyforge::Rng::new(seed));
        position
    });
    for position in openings.filter(|it| matches!(it.turn(), Turn::Seat(_))) {
        let line = format!("solve connect4 --moves {} --all-moves", position.move_names().concat());
        let [book, solver] =
            ["", " --no-book --threads 1"].map(|option| work.answer(&format!("{line}{option}")));
        assert_eq!((&book["moves"], &book["nodes"]), (&solver["moves"], &json!(0)), "{line}");
    }
    // These follow from all the others by minimax, and are the published values of the first move.
    let first = work.answer("book show connect4");
    let mut scores =
        Vec::from_iter(rows(&first).iter().map(|row| (row[0].to_string(), row[2].as_f64().unwrap())));
    scores.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(Vec::from_iter(scores.into_iter().map(|it| it.1)), [-2.0, -1.0, 0.0, 1.0, 0.0, -1.0, -2.0]);
}

#[test]
fn scoring_every_move_does_not_lose_the_books_proof() {
    let found = WorkFolder::new().answer("analyse connect4 --moves 45 --all-moves -p best:depth=4");
    let proven = WorkFolder::new().answer("solve connect4 --moves 45");
    assert_eq!([&found["score"], &found["moves"][0]["score"]], [&proven["score"]; 2]);
    assert!(
        found["moves"][0]["move"] == found["move"] && found["moves"][6].is_object() && found["exact"] == true
    );
}

#[test]
fn records_lead_a_search_down_a_bad_line_that_it_would_not_follow_alone() {
    let (work, search) = (WorkFolder::new(), "-p alphabeta:depth=3 --positions 12 --out book");
    work.write("games.txt", &"f5 f4 g3 g6 d3\n".repeat(2));
    let moves_after_the_line = || rows(&work.answer("book show othello book --moves f5f4g3g6d3")).len();
    work.answer(&format!("book build othello {search}"));
    assert_eq!(moves_after_the_line(), 0);
    assert_eq!(work.answer(&format!("book build othello games.txt {search}"))["games"], 2);
    assert_eq!(
        moves_after_the_line(),
        work.answer("moves othello --moves f5f4g3g6d3")["moves"].as_array().unwrap().len()
    );
    assert_eq!(work.answer("book show othello book")["origin"], "search");
}

#[test]
fn a_side_gives_up_at_most_two_discs_in_all_by_its_moves_from_othello_s_own_book() {
    let game = AnyGame::new("othello").unwrap();
    let (mut player, work, mut most) = (game.player("best:depth=1").unwrap(), WorkFolder::new(), 0.0_f64);
    for seed in 0..4 {
        let (mut position, mut line, mut given_up) = (game.start(), String::new(), [0.0; 2]);
        player.new_game(seed);
        for ply in 0..12 {
            let page = rows(&work.answer(&format!("book show othello --moves={line}")));
            let Some(best) = page.first() else { break };
            let mv = player.choose(&position, &Request::default()).unwrap().best;
            given_up[ply % 2] += best[2].as_f64().unwrap()
                - page.iter().find(|row| row[0] == mv).unwrap()[2].as_f64().unwrap();
            position.play(&mv).unwrap();
            line += &mv;
        }
        most = most.max(given_up[0]).max(given_up[1]);
    }
    assert!(0.0 < most && most <= 2.001, "{most}");
}
