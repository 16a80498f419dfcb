//! What a tournament's figures rest on, and what its players are held to account for.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::{WorkFolder, column};

fn exported(work: &WorkFolder, db: &str) -> Vec<Value> {
    work.answer(&format!("report {db} --export games.json"));
    work.read("games.json").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_match_of_three_or_four_plays_every_seating() {
    for (seats, seatings) in [(3, 6), (4, 24)] {
        let work = WorkFolder::new();
        let line = format!("match kimble:players={seats}{} --db m.db --games", " random".repeat(seats));
        work.answer(&format!("{line} {seats}"));
        let first_seats: HashSet<_> =
            exported(&work, "m.db").iter().map(|game| game["players"][0].clone()).collect();
        assert_eq!(first_seats.len(), seats);
        work.answer(&format!("{line} {seatings}"));
        let played: HashSet<_> = exported(&work, "m.db").iter().map(|game| game["players"].clone()).collect();
        assert_eq!(played.len(), seatings);
    }
}

#[test]
fn no_verdict_or_interval_rests_on_games_that_repeat() {
    let work = WorkFolder::new();
    let line = "connect4 alphabeta:depth=2 alphabeta:depth=5 --random-plies 0";
    let tested = work.answer(&format!("match {line} --sprt --db m.db"));
    assert_eq!([&tested["distinct_games"], &tested["sprt"]["accepted"]], [&json!(2), &Value::Null]);
    assert!(work.run("report m.db").out.contains("the games only repeat"));
    let [short, long] = [2, 200].map(|games| work.answer(&format!("match {line} --games {games}")));
    assert!(long["elo"]["low"].as_f64() < Some(0.0) && long["elo"]["high"].as_f64() > Some(0.0));
    for field in ["rating", "rating_low", "rating_high"] {
        let [short, long] = [&short, &long].map(|it| it["players"][0][field].as_f64().unwrap());
        assert!((short - long).abs() < 1e-6, "{field}: {short} and {long}");
    }
}

#[test]
fn in_a_tournament_only_the_table_that_repeats_counts_for_less() {
    let line =
        "tournament connect4 alphabeta:depth=1 alphabeta:depth=2 random --random-plies 0 --seed 1 --games";
    let standings = WorkFolder::new().answer(&format!("{line} 600"));
    let rating = |player: usize, field: &str| standings["players"][player][field].as_f64().unwrap();
    assert!(rating(2, "rating_high") < rating(0, "rating_low").min(rating(1, "rating_low")), "{standings}");
    assert!(rating(0, "rating_high") - rating(0, "rating_low") > 150.0, "{standings}");
}

#[test]
fn a_report_of_one_player_s_games_keeps_the_tournament_s_ranks_and_ratings() {
    let work = WorkFolder::new();
    let whole = work
        .answer("tournament connect4 random greedy mcts:sims=20 mcts:sims=60 --games 120 --seed 1 --db t.db");
    let part = work.answer("report t.db --name greedy");
    assert_eq!(part["games"], 60);
    for field in ["rank", "rating", "rating_low", "rating_high"] {
        assert_eq!(column(&part, field), column(&whole, field));
    }
    let leading = |line: &str| {
        Vec::from_iter(work.run(line).out.lines().map(|row| Vec::from_iter(row.split(',').take(5)).join(",")))
    };
    assert_eq!(leading("report t.db --name greedy --name random --csv").len(), 3);
    assert!(
        leading("report t.db --name greedy --name random --csv")
            .iter()
            .all(|row| leading("report t.db --csv").contains(row))
    );
}

#[test]
fn tied_players_share_a_rank_and_stand_in_the_order_of_their_names() {
    let work = WorkFolder::new();
    let standings =
        work.answer("tournament tictactoe best:name=Cy best:name=Ann best:name=Bo --games 12 --db t.db");
    assert_eq!(column(&standings, "rank"), json!([1, 1, 1]));
    assert_eq!(standings["too_close"], json!([["Ann", "Bo"], ["Bo", "Cy"]]));
    for table in ["standings", "cross"] {
        let rows = work.run(&format!("report t.db --csv {table}")).out;
        let rows = Vec::from_iter(rows.lines().skip(1));
        assert!(
            rows[0].starts_with("1,Ann,") && rows[1].starts_with("1,Bo,") && rows[2].starts_with("1,Cy,"),
            "{rows:?}"
        );
    }
}

#[test]
fn nobody_is_blamed_for_the_opening_of_an_exported_game() {
    for (game, ending, plies) in [
        ("connect4", "txt", 4),
        ("othello", "ggf", 6),
        ("othello", "pgn", 6),
        ("checkers", "pdn", 4),
        ("chess", "pgn", 4),
    ] {
        let work = WorkFolder::new();
        work.answer(&format!("match {game} random greedy --games 2 --seed 1 --db m.db"));
        work.answer(&format!("report m.db --export games.{ending}"));
        let review = work.answer(&format!("review {game} games.{ending} --game 2 --depth 1"));
        let first = review["moves"][0]["ply"].as_u64().unwrap();
        assert!((plies + 1..plies + 4).contains(&first), "{game} {ending}: {first}");
    }
}

#[test]
fn the_moves_of_a_file_of_openings_are_marked_with_the_random_ones() {
    let work = WorkFolder::new();
    work.write("openings.txt", "1\n23\n456\n7777\n");
    work.answer("tournament connect4 random greedy random --games 24 --openings openings.txt --random-plies 1 --db t.db");
    for game in exported(&work, "t.db") {
        let given = ["1", "2", "4", "7"].iter().position(|column| game["moves"][0] == *column).unwrap() + 1;
        assert_eq!(game["opening_plies"], given + 1, "{game}");
    }
}

#[test]
fn the_page_to_be_posted_tells_the_cause_of_a_forfeit_and_nothing_that_the_bot_wrote() {
    let work = WorkFolder::new();
    let hello = "import sys\nsys.stdin.readline()\nprint('{\"protocol\": 1}')\nsys.stdin.readline()\n";
    work.write("class/crasher.py", &format!("{hello}my_private_trick = 7 / 0\n"));
    work.write(
        "class/talker.py",
        &format!("{hello}print('my_private_trick', __file__)\nsys.stdin.readline()\n"),
    );
    work.write("private/weights.txt", "two = 5\n");
    work.answer(
        "tournament tictactoe greedy:file=private/weights.txt --bots class/* --gauntlet --games 4 --db t.db",
    );
    assert_eq!(
        work.answer("report t.db --html page.html").to_string().matches("my_private_trick").count(),
        2
    );
    let page = work.read("page.html");
    assert!(page.contains("<td>crash</td>") && page.contains("<td>rubbish</td>"));
    assert!(!page.contains("private") && !page.contains(".py") && !page.contains("Traceback"));
    work.answer("report t.db --export games.txt");
    work.answer("review tictactoe games.txt --game 1 --depth 1 --html review.html");
    assert!(
        work.read("review.html").contains("weights.txt") && !work.read("review.html").contains("private")
    );
}

#[test]
fn a_count_towards_a_draw_that_an_opening_gives_is_kept_with_its_games() {
    let work = WorkFolder::new();
    work.write("openings.txt", "W:WK30,K31:BK1,K2:H77:F90\n");
    work.answer("match checkers random random --games 2 --openings openings.txt --db m.db");
    work.answer("report m.db --export games.pdn");
    assert_eq!(work.read("games.pdn").matches("[FEN \"W:WK30,K31:BK1,K2:H77\"]").count(), 2);
    work.write("longer.pdn", "[FEN \"W:WK30,K31:BK1,K2:H77:F90\"]\n1... 30-26 2. 1-6 31-27 *\n");
    assert!(work.answer("replay checkers games.pdn --game 1")["payoffs"] == json!([0, 0]));
    assert!(work.run("replay checkers longer.pdn --to pdn").out.contains(":H77"));
}

#[test]
fn a_bot_whose_data_in_a_folder_has_changed_is_not_rated_with_its_old_games() {
    let work = WorkFolder::new();
    work.answer("new-bot tictactoe");
    work.write(
        "bot.py",
        &format!("import os\nopen(os.path.join('data', 'table.txt')).read()\n{}", work.read("bot.py")),
    );
    work.write("data/table.txt", "1");
    work.answer("match tictactoe bot:cmd=bot.py random --games 2 --db m.db");
    work.write("data/table.txt", "2");
    assert!(
        work.refusal("match tictactoe bot:cmd=bot.py random --games 4 --db m.db").contains("has changed")
    );
}
