use serde_json::json;

use crate::{WorkFolder, column, timeless};

const THREE: &str = "tournament connect4 random greedy mcts:sims=20";

fn games_of(work: &WorkFolder, selection: &str) -> Vec<serde_json::Value> {
    work.answer(&format!("report r.db --export games.jsonl {selection}"));
    let game = |line| {
        serde_json::from_str::<serde_json::Value>(line)
            .map(|game| json!([game["moves"], game["think_seconds"]]))
    };
    work.read("games.jsonl").lines().flat_map(game).collect()
}

#[test]
fn more_games_go_on_from_the_file_with_its_seed() {
    let work = WorkFolder::new();
    let seed = work.answer(&format!("{THREE} --games 20 --db r.db"))["seed"].clone();
    let resumed = work.answer(&format!("{THREE} --games 60 --threads 3 --db r.db"));
    assert_eq!(
        timeless(resumed),
        timeless(work.answer(&format!("{THREE} --games 60 --threads 1 --seed {seed}")))
    );
}

#[test]
fn a_file_from_other_settings_is_refused_and_left_as_it_was() {
    let work = WorkFolder::new();
    work.write("weights.txt", "two = 1");
    let line = "match connect4 random greedy:name=g,file=weights.txt --db r.db";
    work.answer(&format!("{line} --seed 1"));
    let before = std::fs::read(work.path("r.db")).unwrap();
    for (other, message) in [
        (line.replace("connect4", "connect4:width=6"), "its game is 'connect4', not 'connect4:width=6'"),
        (format!("{line} --seed 2"), "its seed is '1', not '2'"),
        (format!("{line} --openings none"), "random plies"),
        (format!("{line} --moves 44"), "openings"),
        (format!("{line} --time 1s"), "its time is none"),
        (line.replace("random", "mcts"), "'random' has games in it and is not entered"),
        (line.replace("greedy", "minimax"), "'g' has changed: it was 'greedy:"),
        (format!("{line} --replace rando"), "did you mean 'random'?"),
    ] {
        assert!(work.refusal(&other).contains(message), "{other}");
    }
    work.write("weights.txt", "two = 2");
    assert!(work.refusal(line).contains("its files differ"));
    assert!(std::fs::read(work.path("r.db")).unwrap() == before && !work.path("r.db-lock").exists());
}

#[test]
fn a_file_that_is_not_ours_or_is_newer_or_damaged_is_refused_and_left_as_it_was() {
    let work = WorkFolder::new();
    work.answer("match connect4 random random --games 2000 --db r.db");
    let ours = std::fs::read(work.path("r.db")).unwrap();
    let with = |at: usize, byte: u8| [&ours[..at], &[byte], &ours[at + 1..]].concat();
    for (bytes, message) in [
        (b"x".to_vec(), "not a plyforge results file"),
        (b"my notes".repeat(100), "not a plyforge results file"),
        (with(68, 0), "not a plyforge results file"),
        (with(63, 2), "format 2, which needs a newer plyforge"),
        (ours[..ours.len() / 2].to_vec(), "damaged"),
    ] {
        std::fs::write(work.path("other.db"), &bytes).unwrap();
        for line in ["match connect4 random random --db other.db", "report other.db", "merge other.db r.db"] {
            assert!(work.refusal(line).contains(message), "{line}: {message}");
        }
        assert!(std::fs::read(work.path("other.db")).unwrap() == bytes);
    }
}

#[test]
fn a_late_entry_plays_only_the_new_tables_as_often_as_the_old_were_played() {
    let work = WorkFolder::new();
    work.answer(&format!("{THREE} --games 60 --db r.db"));
    let before = games_of(&work, "--name greedy --name random");
    for _ in 0..2 {
        let standings = work
            .answer("tournament connect4 minimax:depth=2 greedy mcts:sims=20 random --games 60 --db r.db");
        assert_eq!(
            column(&standings, "name"),
            json!(["minimax:depth=2", "greedy", "mcts:sims=20", "random"])
        );
        assert_eq!(column(&standings, "games"), json!([60, 60, 60, 60]));
    }
    assert!(before.len() == 20 && games_of(&work, "--name greedy --name random") == before);
}

#[test]
fn replace_replays_one_players_games_or_drops_a_player_that_is_not_entered() {
    let (work, line) = (WorkFolder::new(), |player| format!("{THREE} {player} --games 120 --seed 5"));
    work.answer(&format!("{} --db r.db", line("random:name=x")));
    let others = games_of(&work, "--name greedy --name random");
    let replaced = work.answer(&format!("{} --db r.db --replace x", line("greedy:name=x")));
    assert_eq!(timeless(replaced), timeless(work.answer(&line("greedy:name=x"))));
    assert_eq!(games_of(&work, "--name greedy --name random"), others);

    let dropped = work.answer(&format!("{THREE} --games 120 --db r.db --replace x"));
    assert_eq!(
        [column(&dropped, "games"), column(&work.answer("report r.db"), "games")],
        [json!([40, 40, 40]), json!([40, 40, 40])]
    );
}

#[test]
fn shards_merge_to_the_whole_and_no_game_is_counted_twice() {
    let (work, line) = (WorkFolder::new(), format!("{THREE} --games 100"));
    let games = (1..=3)
        .map(|shard| work.answer(&format!("{line} --shard {shard}/3 --db {shard}.db"))["games"].clone());
    assert_eq!(games.collect::<Vec<_>>(), [34, 34, 32]);
    assert_eq!(work.answer("merge r.db 1.db 2.db")["games"], 68);
    assert!(work.run("report r.db").errors.contains("68 of the 100"));
    assert_eq!(
        work.answer("merge r.db r.db 2.db 3.db"),
        json!({ "games": 100, "added": 32, "repeated": 34, "planned": 100 })
    );
    assert_eq!(timeless(work.answer("report r.db")), timeless(work.answer(&format!("{line} --seed 0"))));

    work.answer(&format!("{line} --seed 9 --db other.db"));
    assert!(
        work.refusal("merge new.db 1.db other.db").contains("its seed is '9', not '0'")
            && !work.path("new.db").exists()
    );
}

#[test]
fn a_late_entry_goes_by_the_games_that_were_played_and_a_report_by_the_player_that_was_tested() {
    let work = WorkFolder::new();
    work.answer("match connect4 random greedy --games 20 --db r.db");
    let tested = work.answer("match connect4 greedy random --sprt --db r.db");
    assert_eq!(work.answer("report r.db")["sprt"], tested["sprt"]);
    assert_eq!(work.answer(&format!("{THREE} --db r.db"))["games"], 3 * tested["games"].as_u64().unwrap());
}

#[test]
fn a_merge_refuses_other_results_for_the_same_games() {
    let work = WorkFolder::new();
    work.write("bot.py", &crate::bots::FAULTY.replace("sys.argv[1]", "os.environ.get('FAULT')"));
    let line = "match connect4 bot:cmd=bot.py random --games 2 --seed 1 --db";
    work.answer(&format!("{line} a.db"));
    crate::common::finish(work.command(&format!("{line} b.db")).env("FAULT", "crash"), "");
    assert!(work.refusal("merge a.db b.db").contains("other results"));
}
