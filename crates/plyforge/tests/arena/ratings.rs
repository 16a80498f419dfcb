use serde_json::{Value, json};

use crate::common::{answer, answers};
use crate::{WorkFolder, column, timeless};

fn has_honest_ratings(standings: &Value) -> bool {
    let is_honest = |player: &Value| {
        ["rating_low", "rating", "rating_high"]
            .map(|field| player[field].as_f64().unwrap())
            .is_sorted_by(|a, b| a < b)
    };
    standings["players"].as_array().unwrap().iter().all(is_honest)
}

#[test]
fn ratings_are_numbers_when_all_games_are_drawn_all_pairs_split_or_a_player_is_unbeaten() {
    let work = WorkFolder::new();
    for (line, too_close) in [
        ("match tictactoe best best --games 20", true),
        ("match connect4 greedy greedy --moves 112233 --games 20", true),
        ("match connect4 alphabeta:depth=6 random --games 20 --openings none", false),
    ] {
        let standings = work.answer(&format!("{line} --seed 1"));
        assert!(
            has_honest_ratings(&standings)
                && standings["elo"]["low"].as_f64().unwrap() < standings["elo"]["high"].as_f64().unwrap()
        );
        assert_eq!(work.run(&format!("{line} --seed 1")).out.contains("cannot be told apart"), too_close);
    }
}

#[test]
fn a_sequential_test_ends_when_one_player_wins_every_game() {
    for (players, accepted) in [("alphabeta:depth=4 random", "H1"), ("random alphabeta:depth=4", "H0")] {
        let standings = WorkFolder::new().answer(&format!("match connect4 {players} --sprt --openings none"));
        assert!(standings["sprt"]["accepted"] == accepted && standings["games"].as_u64() < Some(1000));
    }
}

#[test]
fn a_sequential_test_ends_at_the_same_game_whatever_the_threads_and_stays_ended() {
    let (work, line) = (WorkFolder::new(), "match connect4 mcts:sims=40 mcts:sims=25 --sprt=-5,15 --seed 2");
    let alone = timeless(work.answer(&format!("{line} --threads 1")));
    work.answer(&format!("{line} --games 30 --db r.db"));
    for _ in 0..2 {
        assert_eq!(timeless(work.answer(&format!("{line} --threads 4 --db r.db"))), alone);
    }
    assert_eq!(work.answer("report r.db")["sprt"], alone["sprt"]);
}

#[test]
fn a_round_robin_ranks_its_players_and_a_gauntlet_has_only_its_first_players_tables() {
    let line = "tournament connect4 greedy random alphabeta:depth=5 --games 600 --seed 1";
    let standings = answer(&line.split(' ').collect::<Vec<_>>());
    let [greedy, random, deep] =
        [0, 1, 2].map(|player| standings["players"][player]["rating"].as_f64().unwrap());
    assert!(random < greedy && greedy < deep && (random + greedy + deep).abs() < 1e-6);
    assert_eq!(column(&standings, "games"), json!([400, 400, 400]));
    assert_eq!(
        column(&WorkFolder::new().answer(&format!("{line} --gauntlet")), "games"),
        json!([600, 300, 300])
    );
}

#[test]
fn uneven_games_and_repeated_games_are_warned_of() {
    let work = WorkFolder::new();
    assert!(
        work.run("tournament connect4 random random random --games 100").errors.contains("96 or 102 would")
    );
    assert!(
        work.run("match connect4 minimax:depth=1 minimax:depth=2 --openings none")
            .errors
            .contains("only 2 of the 100 games differ")
    );
    assert_eq!(work.run("match connect4 minimax:depth=1 minimax:depth=2 --seed 1").errors, "");
}

#[test]
fn a_time_or_a_clock_ends_searches_that_would_otherwise_never_end() {
    for control in ["--time 2ms", "--clock 100ms+1ms"] {
        let standings = WorkFolder::new()
            .answer(&format!("match othello mcts:sims=1e12 minimax:depth=60 --games 2 {control}"));
        assert_eq!(standings["games"], 2);
    }
}

#[test]
fn a_tournament_file_gives_what_its_arguments_give_and_its_paths_are_from_its_folder() {
    let work = WorkFolder::new();
    work.write("cup/openings.txt", "44\n12\n73\n");
    work.write("cup/t.toml", "game = 'connect4'\nplayers = ['random', 'greedy']\ngames = 6\nseed = 3\nopenings = 'openings.txt'\ndb = 'r.db'\n");
    let typed =
        work.answer("tournament connect4 random greedy --games 12 --seed 3 --openings cup/openings.txt");
    assert_eq!(timeless(work.answer("tournament cup/t.toml --games 12")), timeless(typed));
    assert!(work.path("cup/r.db").exists());
    work.write("bad.toml", "game = 'connect4'\nplayer = []\n");
    assert!(work.refusal("tournament bad.toml").contains("line 2: unknown field `player`"));
}

#[test]
fn rate_gives_elos_formula_without_a_prior() {
    let rated =
        &answers(&["rate", "-", "--prior", "0", "--header"], "winner,loser\nA,B\nA,B\nA=B\nB = A\n")[0];
    assert_eq!([column(rated, "name"), column(rated, "games")], [json!(["A", "B"]), json!([4, 4])]);
    assert!((rated["players"][0]["rating"].as_f64().unwrap() - 200.0 * 3f64.log10()).abs() < 1e-6);
}

#[test]
fn rate_keeps_an_unbeaten_player_finite_or_says_why_it_cannot() {
    let work = WorkFolder::new();
    work.write("r.csv", "A,B,C\nA,C,B\n");
    assert!(has_honest_ratings(&work.answer("rate r.csv")));
    assert!(work.refusal("rate r.csv --prior 0").contains("never matched or beat 'A'"));
    work.write("r.csv", "A,B\nA,A\nB,A\n");
    let run = work.run("rate r.csv --json");
    assert!(run.status == Some(2) && run.json()[0]["line"] == 2 && run.json()[1]["players"][0]["games"] == 2);
}
