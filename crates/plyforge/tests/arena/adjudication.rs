//! Games that end when their players' scores agree.

use serde_json::{Value, json};

use crate::{WorkFolder, column, timeless};

const OTHELLO: &str =
    "match othello:size=6 alphabeta:depth=3 alphabeta:depth=1 --seed 1 --adjudicate-win 4,2";

fn exported(work: &WorkFolder, file: &str) -> Vec<Value> {
    work.answer(&format!("report {file} --export games.jsonl"));
    work.read("games.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn an_adjudicated_game_is_the_beginning_of_the_whole_one_and_no_forfeit() {
    let work = WorkFolder::new();
    let standings = work.answer(&format!("{OTHELLO} --games 10 --db short.db"));
    work.answer(&format!("{} --games 10 --db whole.db", OTHELLO.split(" --adjudicate").next().unwrap()));
    let (short, whole) = (exported(&work, "short.db"), exported(&work, "whole.db"));
    for (short, whole) in short.iter().zip(&whole) {
        let [moves, all] = [short, whole].map(|game| game["moves"].as_array().unwrap());
        assert!(all.starts_with(moves) && short["forfeit"].is_null() && whole["adjudicated"] == false);
        assert_eq!(short["adjudicated"], moves.len() < all.len());
    }
    let adjudicated = short.iter().filter(|game| game["adjudicated"] == true).count();
    assert!(adjudicated > 5 && standings["adjudicated_wins"] == adjudicated, "{standings}");
    assert!(standings["players"][0]["score"].as_f64() > Some(0.6), "{standings}");
    assert_eq!(column(&standings, "forfeits"), json!([0, 0]));
}

#[test]
fn adjudicated_games_resume_and_merge_only_under_the_same_rule() {
    let work = WorkFolder::new();
    let unbroken = timeless(work.answer(&format!("{OTHELLO} --games 8")));
    work.answer(&format!("{OTHELLO} --games 4 --db r.db"));
    assert_eq!(timeless(work.answer(&format!("{OTHELLO} --games 8 --db r.db"))), unbroken);
    for shard in 1..=2 {
        work.answer(&format!("{OTHELLO} --games 8 --shard {shard}/2 --db {shard}.db"));
    }
    work.answer("merge all.db 1.db 2.db");
    assert_eq!(timeless(work.answer("report all.db")), unbroken);

    let other = OTHELLO.replace("4,2", "5,2");
    assert!(work.refusal(&format!("{other} --db r.db")).contains("its win adjudication is '4,2', not '5,2'"));
    let refusal = work.refusal(&format!("{OTHELLO} --adjudicate-draw 0,5,5 --db r.db"));
    assert!(refusal.contains("its draw adjudication is none"));
    work.answer(&format!("{other} --games 2 --db other.db"));
    assert!(work.refusal("merge all.db other.db").contains("win adjudication"));
}

#[test]
fn every_export_says_that_a_game_was_adjudicated_and_replays_to_its_result() {
    let work = WorkFolder::new();
    for (game, rule, formats) in [
        ("chess", "--adjudicate-draw 100,2,5", ["pgn", "txt"]),
        ("checkers", "--adjudicate-draw 100,2,5", ["pdn", "txt"]),
        ("othello", "--adjudicate-win 0.01,1", ["pgn", "ggf"]),
    ] {
        let players = "alphabeta:depth=2 alphabeta:depth=1";
        work.answer(&format!("match {game} {players} {rule} --games 2 --seed 1 --db {game}.db"));
        let shown = work.run(&format!("report {game}.db --game 1")).out;
        assert!(shown.ends_with("It was adjudicated.\n") && !shown.contains("forfeit"), "{shown}");
        assert!(work.run(&format!("report {game}.db")).out.contains("Adjudication ended 2 of them"));
        let stored = work.answer(&format!("report {game}.db --game 1 --export {game}.csv"));
        assert!(work.read(&format!("{game}.csv")).contains(",yes,plyforge export"));
        for format in formats {
            let file = format!("{game}.{format}");
            work.answer(&format!("report {game}.db --game 1 --export {file}"));
            assert!(work.read(&file).contains("Termination \"adjudication\""), "{file}");
            let replayed = work.run(&format!("replay {game} {file}"));
            assert!(replayed.out.contains("It was adjudicated.") && replayed.errors.is_empty(), "{file}");
            let payoffs = &work.answer(&format!("replay {game} {file}"))["payoffs"];
            assert_eq!(*payoffs, stored["records"][0]["payoffs"], "{file}");
        }
    }
}

#[test]
fn a_draw_comes_no_sooner_than_its_move_number() {
    let work = WorkFolder::new();
    let text =
        "game = 'connect4'\nplayers = ['minimax:depth=1', 'minimax:depth=1']\nadjudicate-draw = '1e6,2,1'";
    work.write("cup.toml", text);
    let standings = work.answer("tournament cup.toml --games 2 --openings none");
    assert_eq!([&standings["adjudicated_draws"], &standings["mean_length"]], [2, 6]);
}

#[test]
fn a_bot_is_adjudicated_by_the_scores_of_its_protocol_as_the_player_behind_it_is() {
    let work = WorkFolder::new();
    // The protocols round scores to hundredths, so each limit lies between two of those.
    for (game, protocol, rule) in [
        ("chess", "uci", "2.005,2"),
        ("checkers", "hub", "1.005,2"),
        ("othello", "nboard", "6.005,2"),
        ("othello", "plyforge", "6,2"),
    ] {
        let (program, player) = (env!("CARGO_BIN_EXE_plyforge"), "minimax:depth=2");
        let bot = format!(
            "bot:protocol={protocol},cmd=\"{program}\"~engine~{game}~--protocol~{protocol}~-p~{player}"
        );
        let [outside, inside] = [&bot, player].map(|player| {
            work.answer(&format!(
                "match {game} {player} minimax:depth=1 --games 4 --seed 1 --adjudicate-win {rule}"
            ))
        });
        assert!(outside["adjudicated_wins"].as_u64() > Some(0), "{protocol}");
        assert_eq!(outside["lengths"], inside["lengths"], "{protocol}");
    }
}

#[test]
fn a_player_without_scores_plays_to_the_end_and_an_unsuitable_game_is_refused() {
    let work = WorkFolder::new();
    let rules = "--adjudicate-win 0.001,1 --adjudicate-draw 1000,1,0 --games 6";
    let standings = work.answer(&format!("match connect4 alphabeta:depth=2 random {rules}"));
    assert_eq!([&standings["adjudicated_wins"], &standings["adjudicated_draws"]], [0, 0]);
    for (line, message) in [
        (format!("kimble:players=3 random random random {rules}"), "needs a game of two seats"),
        (format!("backgammon greedy greedy {rules}"), "needs a game without chance"),
        ("chess greedy greedy --adjudicate-win 5".to_owned(), "SCORE,MOVES"),
    ] {
        assert!(work.refusal(&format!("match {line} --db r.db")).contains(message), "{line}");
    }
    assert!(!work.path("r.db").exists());
}
