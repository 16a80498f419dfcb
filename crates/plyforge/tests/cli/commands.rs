use plyforge_core::simd::Level;
use serde_json::{Value, json};

use crate::common::{answer, answers, finish, plyforge};
use crate::{text, words};

/// A change to any search changes this. A refactoring must not.
const SIGNATURE: u64 = 358_582_045;

#[test]
fn games_lists_games_options_evaluations_and_players() {
    let listed = text(&["games"], "");
    assert!(["connect4", "passes=", "eval=mobility", "mcts"].iter().all(|word| listed.contains(word)));
    assert_eq!(answers(&["games"], "")[2]["aliases"]["reversi"], "othello");
}

#[test]
fn each_move_leads_to_the_position_that_playing_it_gives() {
    for (game, moves) in [("connect4", "44"), ("othello:size=6", "e4"), ("tictactoe", "b2"), ("tree", "2")] {
        let shown = answer(&["moves", game, "--moves", moves]);
        let (position, last) =
            (shown["position"].as_str().unwrap(), shown["moves"].as_array().unwrap().last().unwrap());
        let next =
            answer(&["moves", game, "--position", position, "--moves", last["move"].as_str().unwrap()]);
        assert_eq!(next["position"], last["position"]);
    }
}

#[test]
fn a_chance_node_has_probabilities_and_nobody_to_move() {
    let shown = answer(&words(r#"moves tree --position {"chance":[[0.25,1],[0.75,[2,3]]]}"#));
    assert_eq!([&shown["to_move"], &shown["moves"][1]["probability"]], [&json!(null), &json!(0.75)]);
}

#[test]
fn perft_counts_positions_at_exactly_the_depth() {
    let nodes = |game, depth| answer(&["perft", game, depth])["nodes"].as_u64().unwrap();
    assert_eq!([nodes("tictactoe", "0"), nodes("tictactoe", "9"), nodes("tictactoe", "10")], [1, 127_872, 0]);
    assert_eq!([nodes("connect4", "8"), nodes("othello", "9")], [5_673_234, 3_005_288]);
}

#[test]
fn small_games_are_solved_from_their_start() {
    for (game, score) in
        [("tictactoe", 0), ("othello:size=4", -10), ("connect4:width=6,height=4", -1), ("tree", 3)]
    {
        assert_eq!(answer(&["solve", game])["score"], score, "{game}");
    }
}

#[test]
fn a_file_may_be_utf_16_with_any_line_ends() {
    let bytes: Vec<u8> = "\u{feff}112233 18\r\n7171717\r".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scores: Value =
        answers(&words("solve connect4 -"), bytes).iter().map(|it| it["score"].clone()).collect();
    assert_eq!(scores, json!([18, -18]));
}

#[test]
fn a_seeded_match_repeats_whatever_the_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let line = format!(
            "match othello:size=6 mcts:sims=30 best:level=3,name=B --games 30 --seed 4 --threads {threads}"
        );
        answer(&words(&line))
    });
    for field in
        ["/games", "/distinct_games", "/mean_length", "/legal_moves", "/players/0/wins", "/players/1/score"]
    {
        assert_eq!(one.pointer(field).unwrap(), three.pointer(field).unwrap());
    }
    assert!(one["players"][1]["name"] == "B" && one["legal_moves"][0].as_f64() > Some(0.0));
}

#[test]
fn perfect_tic_tac_toe_is_always_drawn_in_nine_turns() {
    let found = answer(&words("match tictactoe best minimax:depth=9 --games 20"));
    assert_eq!([&found["players"][0]["draws"], &found["mean_length"]], [&json!(20), &json!(9)]);
}

#[test]
fn a_match_takes_its_openings_from_a_file() {
    // Whoever moves first wins at once, so each player wins the games in which it has that seat.
    let found =
        &answers(&words("match connect4 greedy greedy --games 8 --openings -"), "112233\n776655\n")[0];
    assert_eq!([&found["distinct_games"], &found["mean_length"], &found["players"][0]["wins"]], [4, 7, 4]);
}

#[test]
fn each_level_of_best_beats_the_one_two_below() {
    for (game, level) in
        ["connect4", "othello"].into_iter().flat_map(|game| [(game, 3), (game, 5), (game, 7)])
    {
        let line = format!("match {game} best:level={level} best:level={} --games 60 --seed 1", level - 2);
        assert!(answer(&words(&line))["players"][0]["score"].as_f64() > Some(0.6), "{line}");
    }
}

#[test]
fn the_signature_is_the_same_on_every_vector_path() {
    // The command may be an emulated one, whose paths are not this processor's.
    let on = |path: &str| finish(plyforge(&words("bench --json")).env("PLYFORGE_SIMD", path), "");
    let runs = ["portable", "avx2", "avx512", "neon"].map(|path| (path, on(path)));
    let runs = Vec::from_iter(runs.into_iter().filter(|(_, run)| !run.errors.contains("cannot run")));
    assert_eq!(
        runs.len(),
        if std::env::var_os("PLYFORGE_BINARY").is_some() {
            runs.len().max(2)
        } else {
            Level::available().len()
        }
    );
    for (path, run) in runs {
        let found = &run.json()[0];
        assert_eq!([&found["simd"], &found["signature"]], [&json!(path), &json!(SIGNATURE)]);
    }
}

#[test]
fn each_shell_gets_a_script_that_completes_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = text(&["completions", shell], "");
        assert!(script.contains("tournament") && script.contains("no-book"), "{shell}");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_the_name_of_a_game() {
    let ask = "COMP_WORDS=(plyforge solve oth); COMP_CWORD=2; _plyforge plyforge oth solve; echo $COMPREPLY";
    let script = text(&["completions", "bash"], "") + ask;
    let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "othello\n");
}

#[test]
fn without_python_a_cluster_is_refused_with_the_way_to_get_one() {
    let run = finish(&mut plyforge(&words("match connect4 random random --ray auto")), "");
    assert_eq!((run.status, run.errors.contains("Python package")), (Some(2), true), "{}", run.errors);
}
