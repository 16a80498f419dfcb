//! Tuning a player's options.

use std::time::Duration;

use serde_json::Value;

use crate::WorkFolder;

const MCTS: &str = "tune tictactoe mcts --option c=1.4:0.1..4 --option sims=5:1..40";

fn timeless(mut answer: Value) -> Value {
    answer["seconds"].take();
    answer
}

fn engine(game: &str, protocol: &str) -> String {
    let program = env!("CARGO_BIN_EXE_plyforge");
    format!(
        "bot:protocol={protocol},depth=1,cmd=\"{program}\"~engine~{game}~--protocol~{protocol}~-p~best:hash=1"
    )
}

#[test]
fn bad_values_move_the_right_way_and_the_last_line_is_a_player() {
    let work = WorkFolder::new();
    let answer = work.answer("tune tictactoe mcts --option sims=3:1..60 --games 600 --seed 1");
    let sims = answer["options"][0]["value"].as_u64().unwrap();
    assert!(sims > 10 && answer["player"] == format!("mcts:sims={sims}"), "{answer}");

    let run =
        work.run("tune connect4 greedy:eval=lines --option three=-20.0:-100..100:40 --games 300 --seed 1");
    let spec = run.out.lines().last().unwrap();
    let standings = work.answer(&format!("match connect4 {spec} greedy:eval=lines,three=-20 --seed 1"));
    assert!(standings["players"][0]["score"].as_f64() > Some(0.6), "{spec}: {standings}");
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one_does_whatever_the_threads() {
    let (work, line) = (WorkFolder::new(), format!("{MCTS} --games 6000 --seed 7"));
    let state = || std::fs::read_to_string(work.path("run.json")).unwrap_or_default();
    let steps =
        || serde_json::from_str::<Value>(&state()).map_or(0, |it| it["progress"]["steps"].as_u64().unwrap());
    for threads in [1, 3] {
        let mut run = work.command(&format!("{line} --state run.json --threads {threads}")).spawn().unwrap();
        let before = steps();
        while steps() == before && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    assert!(steps() > 0);
    let resumed = work.answer(&format!("{MCTS} --state run.json --threads 2"));
    assert_eq!(timeless(resumed.clone()), timeless(work.answer(&format!("{line} --threads 1"))));
    assert_eq!(work.answer(&format!("{line} --state run.json")), resumed);
}

#[test]
fn a_state_file_from_other_settings_is_refused_even_by_force_and_left_as_it_was() {
    let (work, line) = (WorkFolder::new(), format!("{MCTS} --state run.json --force"));
    work.answer(&format!("{line} --games 20 --seed 1"));
    let before = work.read("run.json");
    for (other, message) in [
        (line.replace("tictactoe", "connect4"), "its game is 'tictactoe', not 'connect4'"),
        (line.replace("mcts", "mcts:solver=no"), "its player is"),
        (line.replace("1..40", "1..41"), "its option 2 is 'sims=5:1..40:3.9', not 'sims=5:1..41:4'"),
        (format!("{line} --games 40"), "its number of games is '20', not '40'"),
        (format!("{line} --seed 2"), "its seed"),
        (format!("{line} --rate 0.5"), "its rate"),
        (format!("{line} --time 1s"), "its time"),
        (format!("{line} --moves b2"), "openings"),
        (format!("{line} --adjudicate-win 0.9,2"), "its win adjudication"),
    ] {
        assert!(work.refusal(&other).contains(message), "{other}");
    }
    assert!(work.read("run.json") == before && !work.path("run.json-lock").exists());

    for (text, message) in [
        (before[..before.len() / 2].to_owned(), "is damaged"),
        (before.replace("\"steps\":10", "\"steps\":11"), "is damaged"),
        (before.replace("state\":1", "state\":2"), "format 2, which needs a newer plyforge"),
    ] {
        work.write("run.json", &text);
        assert!(work.refusal(&line).contains(message) && work.read("run.json") == text, "{text}");
    }
}

#[test]
fn a_file_of_the_users_is_replaced_only_by_force_and_never_if_the_player_reads_it() {
    let work = WorkFolder::new();
    work.write("mine.txt", "two = 1");
    let line = format!("{MCTS} --games 10 --state mine.txt");
    assert!(work.refusal(&line).contains("is not the state of a tuning run"));
    let reader = "tune connect4 greedy:file=mine.txt --option one=2:0..9 --games 2 --force --state";
    assert!(work.refusal(&format!("{reader} mine.txt")).contains("is read by this command"));
    work.answer(&format!("{reader} run.json"));
    work.write("mine.txt", "two = 2");
    assert!(work.refusal(&format!("{reader} run.json")).contains("hash of files"));
    assert_eq!(work.answer(&format!("{line} --force"))["games"], 10);
}

#[test]
fn bad_options_and_ranges_are_refused_before_any_game() {
    let work = WorkFolder::new();
    let (uci, hub) = (engine("chess", "uci"), engine("draughts", "hub"));
    for (line, message) in [
        ("connect4 mcts", "--option"),
        ("connect4 mcts --option c=1.4", "NAME=START:MIN..MAX"),
        ("connect4 mcts --option simms=9:1..99", "did you mean 'sims'?"),
        ("connect4 mcts --option c=1.4:-1..4", "c must be a number from 0 to 1000, not '-1'"),
        ("connect4 mcts --option sims=9.0:1..99", "sims must be a whole number"),
        ("connect4 mcts --option c=1:0..4 --option C=2:0..4", "is given twice"),
        ("connect4 mcts --option c=1:0..4 --rate 0", "a rate is above 0"),
        ("kimble:players=4 mcts --option c=1:0..4", "two seats"),
        (&format!("chess {uci} --option Levle=3:1..10"), "did you mean 'Level'?"),
        (
            &format!("chess {uci} --option level=3:1..11"),
            "'Level' must be a whole number from 1 to 10, not '11'",
        ),
        (&format!("draughts {hub} --option level=3.0:1..10"), "'level' must be a whole number"),
        (&format!("othello {uci} --option level=3:1..10"), "is for chess"),
    ] {
        let refusal = work.refusal(&format!("tune {line} --state run.json"));
        assert!(refusal.contains(message) && !work.path("run.json").exists(), "{line}: {refusal}");
    }
}

#[test]
fn an_engine_is_sent_both_candidates_and_its_games_may_be_adjudicated() {
    let work = WorkFolder::new();
    let options = "--option Hash=3:1..5:1 --games 2 --adjudicate-draw 1000,1,0 --threads 1 --log log.txt";
    let answer = work.answer(&format!("tune chess {} {options}", engine("chess", "uci")));
    assert_eq!([&answer["games"], &answer["adjudicated"], &answer["forfeits"]], [2, 2, 0]);
    assert!(answer["player"].as_str().unwrap().contains("options=Hash=3,"), "{answer}");
    let log = work.read("log.txt");
    let is_sent =
        |size| log.lines().any(|it| it.contains("[round 1") && it.ends_with(&format!("Hash value {size}")));
    assert!(is_sent(2) && is_sent(4) && !is_sent(3), "{log}");
}

#[test]
fn options_without_an_effect_are_pointed_out() {
    let run = WorkFolder::new().run("tune tictactoe alphabeta:depth=2 --option hash=1:1..3 --games 20");
    assert!(run.status == Some(0) && run.errors.contains("the options may have no effect"), "{}", run.errors);
}
