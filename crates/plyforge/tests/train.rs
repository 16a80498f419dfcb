//! Training, from outside.

#[allow(dead_code)]
mod common;
#[path = "common/work_folder.rs"]
mod work_folder;

use std::collections::HashSet;
use std::io::{BufRead, BufReader};

use plyforge::{AnyGame, AnyPlayer, AnyPosition, Request, Seat, Turn};
use serde_json::Value;

use crate::work_folder::WorkFolder;

const TINY: &str = "--width 8 --sims 4 --trials 2 --opponent random";

/// The checkpoints of a run, which must succeed.
fn train(work: &WorkFolder, line: &str) -> Vec<Value> {
    let run = work.run(&format!("train {line} --json"));
    assert_eq!(run.status, Some(0), "{line}: {}", run.errors);
    run.json()
}

fn weights(work: &WorkFolder, folder: &str) -> Vec<u8> {
    std::fs::read(work.path(&format!("{folder}/latest.safetensors"))).unwrap()
}

/// The games that the player loses in this seat, against every line of play.
fn losses(
    player: &mut AnyPlayer,
    seat: Seat,
    position: &mut AnyPosition,
    seen: &mut HashSet<String>,
) -> usize {
    let moves = match position.turn() {
        _ if !seen.insert(position.text()) => return 0,
        Turn::Over(payoffs) => return usize::from(payoffs[seat] < 0.0),
        turn if turn == Turn::Seat(seat) => vec![player.choose(position, &Request::default()).unwrap().best],
        _ => position.legal_moves(),
    };
    let mut after = |name: &String| {
        position.play(name).unwrap();
        let lost = losses(player, seat, position, seen);
        position.undo();
        lost
    };
    moves.iter().map(&mut after).sum()
}

#[test]
fn each_method_learns_never_to_lose_tic_tac_toe() {
    let (work, game) = (WorkFolder::new(), AnyGame::new("tictactoe").unwrap());
    let lost = |method: &str, games: u32| {
        train(
            &work,
            &format!("tictactoe --method {method} --games {games} --seed 1 --trials 0 --out {method}{games}"),
        );
        let path = work.path(&format!("{method}{games}/latest.safetensors"));
        let mut player = game.player(&format!("net:model=\"{}\"", path.display())).unwrap();
        [Seat::FIRST, Seat::SECOND]
            .map(|seat| losses(&mut player, seat, &mut game.start(), &mut HashSet::new()))
    };
    for method in ["alphazero", "td"] {
        assert_ne!(lost(method, 1), [0, 0], "{method}");
        assert_eq!(lost(method, 15_000), [0, 0], "{method}");
    }
}

#[test]
fn a_long_search_makes_up_for_an_untrained_network() {
    let (work, game) = (WorkFolder::new(), AnyGame::new("tictactoe").unwrap());
    for method in ["alphazero", "td"] {
        train(&work, &format!("tictactoe --method {method} --games 1 --seed 1 --out {method} {TINY}"));
        let path = work.path(&format!("{method}/latest.safetensors"));
        let mut player = game.player(&format!("net:sims=5000,model=\"{}\"", path.display())).unwrap();
        for seat in [Seat::FIRST, Seat::SECOND] {
            assert_eq!(losses(&mut player, seat, &mut game.start(), &mut HashSet::new()), 0, "{method}");
        }
    }
}

#[test]
fn a_tiny_run_of_each_method_gives_a_player_of_every_game() {
    let draughts =
        ["international", "brazilian", "english", "russian", "pool"].map(|it| format!("draughts:rules={it}"));
    let games = "tictactoe connect4 connect4:width=9,height=9 othello othello:size=4,passes=no kimble kimble:players=3,mine=yes \
        kimble:players=2 backgammon chess";
    for game in games.split(' ').chain(draughts.iter().map(String::as_str)) {
        let (work, others) = (WorkFolder::new(), " random".repeat(AnyGame::new(game).unwrap().seats() - 1));
        for method in ["alphazero", "td"] {
            let last = train(
                &work,
                &format!("{game} --method {method} --games 4 --round 2 --seed 1 --out {method} {TINY}"),
            )
            .pop()
            .unwrap();
            assert!(last["games"] == 4 && last["value_loss"].as_f64() > Some(0.0), "{game}: {last}");
            assert_eq!(last["policy_loss"].is_number(), method == "alphazero", "{game}: {last}");
            for search in ["", ",sims=6"] {
                let player = format!("net:model={}{search}", last["model"].as_str().unwrap());
                assert_eq!(work.answer(&format!("match {game} {player}{others} --games 2"))["games"], 2);
            }
        }
    }
}

#[test]
fn patterns_learn_each_game_that_has_them() {
    let draughts =
        ["international", "brazilian", "english", "russian", "pool"].map(|it| format!("draughts:rules={it}"));
    for game in draughts.iter().map(String::as_str).chain(["othello", "chess"]) {
        let (work, options) =
            (WorkFolder::new(), "--games 300 --round 60 --depth 2 --exact 6 --trials 0 --seed 1");
        let last = train(&work, &format!("{game} --method patterns --out run {options}")).pop().unwrap();
        assert!(last["held_out_loss"].as_f64() > Some(0.0), "{game}: {last}");
        let player = "alphabeta:depth=2,eval=patterns,model=run/latest.safetensors";
        let found = work.answer(&format!("match {game} {player} random --games 100 --seed 1"));
        assert!(found["players"][0]["score"].as_f64() > Some(0.8), "{game}: {found}");
    }
}

#[test]
fn a_seed_repeats_patterns_and_they_serve_no_other_rules() {
    let work = WorkFolder::new();
    for threads in [1, 3] {
        let options = format!("--games 120 --round 60 --trials 0 --seed 1 --threads {threads}");
        train(&work, &format!("checkers --method patterns --out {threads} {options}"));
    }
    assert!(weights(&work, "1") == weights(&work, "3"));
    let refusal = work.refusal("analyse warcaby -p best:eval=patterns,model=1/latest.safetensors");
    assert!(refusal.contains("'1/latest.safetensors': the file is for the game"), "{refusal}");
    assert!(work.refusal("train connect4 --method patterns").contains("connect4 has no patterns"));
}

#[test]
fn an_nnue_learns_games_with_and_without_sums_that_follow_the_moves() {
    for (game, games) in [("chess", 300), ("connect4", 3000), ("checkers", 1500), ("othello", 600)] {
        let (work, options) =
            (WorkFolder::new(), "--method nnue --round 30 --depth 2 --batch 64 --trials 0 --seed 1");
        train(&work, &format!("{game} --out run --games {games} {options}"));
        train(&work, &format!("{game} --out raw --games 1 {options}"));
        let [trained, raw] =
            ["run", "raw"].map(|it| format!("alphabeta:depth=2,eval=nnue,model={it}/latest.safetensors"));
        let found = work.answer(&format!("match {game} {trained} {raw} --games 100 --seed 1"));
        assert!(found["players"][0]["score"].as_f64() > Some(0.65), "{game}: {found}");
    }
}

#[test]
fn a_seed_repeats_an_nnue_and_it_serves_no_other_game() {
    let work = WorkFolder::new();
    for threads in [1, 3] {
        train(
            &work,
            &format!(
                "chess --games 60 --round 30 --depth 1 --trials 0 --seed 1 --threads {threads} --out {threads}"
            ),
        );
    }
    assert!(weights(&work, "1") == weights(&work, "3"));
    let refusal = work.refusal("analyse othello -p best:eval=nnue,model=1/latest.safetensors");
    assert!(refusal.contains("'1/latest.safetensors': the file is for the game"), "{refusal}");
    assert!(work.refusal("train kimble --method nnue").contains("two players and no chance"));
}

#[test]
fn tables_learn_what_their_teacher_thinks_and_a_teacher_needs_scores() {
    let work = WorkFolder::new();
    // One teacher wants pieces, and the other wants to be rid of them.
    for (out, man) in [("greedy", 1), ("generous", -1)] {
        let teacher = format!("alphabeta:depth=1,eval=material,man={man}");
        train(
            &work,
            &format!(
                "checkers --method patterns --teacher {teacher} --games 200 --round 50 --trials 0 --seed 1 --out {out}"
            ),
        );
    }
    let [greedy, generous] = ["greedy", "generous"].map(|out| {
        let player = format!("greedy:model={out}/latest.safetensors");
        work.answer(&format!("analyse checkers --position B:W27-32:B1-12 -p {player}"))["score"]
            .as_f64()
            .unwrap()
    });
    assert!(greedy > generous + 0.1, "{greedy} and {generous}");
    assert!(
        work.run("train checkers --method patterns --teacher random --games 20")
            .errors
            .contains("gives no score")
    );
    assert!(work.refusal("train checkers --teacher best").contains("--teacher is for"));
}

#[test]
fn td_learns_a_teachers_payoffs_whatever_the_games_results_are() {
    let work = WorkFolder::new();
    // One teacher wants pieces out of the base, and the other wants them in it.
    let [eager, reluctant] = [100, -100].map(|out| {
        let teacher = format!("expectimax:depth=1,out={out}");
        let settings = format!("--teacher {teacher} --games 400 --trials 0 --seed 1 --out=run{out}");
        train(&work, &format!("kimble:players=2 --method td {settings}"));
        let player = format!("net:model=run{out}/latest.safetensors");
        let found =
            work.answer(&format!("analyse kimble:players=2 --position 3,9/-~red~rolled=1 -p {player}"));
        found["score"].as_f64().unwrap()
    });
    assert!(eager > reluctant + 0.5, "{eager} and {reluctant}");
    let refused = work.run("train backgammon --method td --teacher greedy --games 4").errors;
    assert!(refused.contains("every win counts the same"), "{refused}");
}

#[test]
fn a_seed_repeats_a_run_whatever_the_threads() {
    let work = WorkFolder::new();
    for (out, options) in [("a", "--seed 1 --threads 1"), ("b", "--seed 1 --threads 3"), ("c", "--seed 2")] {
        train(
            &work,
            &format!("kimble --method alphazero --games 40 --round 10 --out {out} {options} {TINY}"),
        );
    }
    assert!(weights(&work, "a") == weights(&work, "b") && weights(&work, "a") != weights(&work, "c"));
}

#[test]
fn a_killed_run_goes_on_from_its_last_checkpoint_and_no_other_run_gets_in() {
    let (work, line) = (WorkFolder::new(), "tictactoe --games 20000 --out run");
    let mut child = work.command(&format!("train {line} --json")).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(work.refusal(&format!("train {line}")).contains("another run"));
    child.kill().and_then(|()| child.wait()).unwrap();

    let saved: Value = serde_json::from_str(work.read("run/log.jsonl").lines().last().unwrap()).unwrap();
    let rest = train(&work, "tictactoe --out run");
    assert!(first.contains("\"games\":2") && saved["games"].as_u64() < Some(20_000));
    assert!(rest[0]["games"].as_u64() > saved["games"].as_u64() && rest.last().unwrap()["games"] == 20_000);
    assert!(work.read("run/curves.svg").contains("alphabeta:depth=9"));

    let finished = weights(&work, "run");
    assert_eq!(train(&work, line).len(), 1);
    assert!(weights(&work, "run") == finished);
    assert_eq!(train(&work, "tictactoe --out run --games 20100").last().unwrap()["games"], 20_100);
}

#[test]
fn shards_carry_games_from_one_process_to_another() {
    let work = WorkFolder::new();
    for seed in [1, 2] {
        let written = work.answer(&format!(
            "train tictactoe --out run --games 1500 --seed {seed} --write-shard {seed}.shard"
        ));
        assert!(written["games"] == 1500 && written["examples"].as_u64() > Some(3000), "{written}");
    }
    assert!(!work.path("run").exists());
    let last = train(&work, "tictactoe --out run --shards 1.shard 2.shard --trials 1000 --opponent random")
        .pop()
        .unwrap();
    assert!(last["games"] == 3000 && last["trials"][0]["score_low"].as_f64() > Some(0.75), "{last}");
    for (line, message) in [
        ("connect4 --shards 1.shard", "'1.shard': the file is for the game 'tictactoe', not 'connect4'"),
        ("tictactoe --method td --shards 1.shard", "for the method 'alphazero', not 'td'"),
        ("tictactoe --out run --shards run/latest.safetensors", "is not a shard"),
        ("tictactoe --games 1 --write-shard 1.shard", "exists"),
    ] {
        let run = work.run(&format!("train {line}"));
        assert!(run.status == Some(2) && run.errors.contains(message), "{}", run.errors);
    }
    assert!(!work.path("runs").exists());
}

#[test]
fn an_evaluation_learns_from_a_shard_that_another_method_wrote_if_the_labels_agree() {
    let work = WorkFolder::new();
    let teacher = "--teacher alphabeta:depth=2,eval=patterns --seed 1";
    work.answer(&format!("train checkers --method patterns {teacher} --games 1010 --write-shard a"));
    let last =
        train(&work, "checkers --method nnue --out run --games 1010 --batch 64 --shards a --trials 0").pop();
    assert_eq!(last.unwrap()["games"], 1010);
    let found = work.answer("match checkers alphabeta:depth=2,eval=nnue,model=run/latest.safetensors alphabeta:depth=2,eval=material --games 200 --seed 1");
    assert!(found["players"][0]["score"].as_f64() > Some(0.65), "{found}");
    work.answer("train othello --method patterns --depth 1 --games 1 --write-shard b");
    for (line, message) in [
        ("warcaby --method nnue --shards a", "'a': the file is for the game"),
        ("othello --method nnue --shards b", "its labels are 'scores', and this method learns payoffs"),
        ("checkers --shards a", "but a 'shard of positions'"),
    ] {
        let refusal = work.refusal(&format!("train {line}"));
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_shard_that_ends_the_budget_is_learned_in_full_and_the_next_is_refused() {
    let work = WorkFolder::new();
    work.answer("train tictactoe --games 1500 --seed 1 --write-shard a");
    let last = train(&work, "tictactoe --out run --games 1500 --shards a --seed 1 --trials 0").pop().unwrap();
    assert!(last["value_loss"].as_f64().unwrap() < 0.9, "{last}");
    assert!(work.refusal("train tictactoe --out run --shards a").contains("spent its budget"));
}

#[test]
fn a_folder_without_its_log_plays_with_its_latest_weights() {
    let work = WorkFolder::new();
    train(&work, &format!("tictactoe --games 200 --seed 1 --against random --out run {TINY}"));
    let shard = |name: &str| {
        work.answer(&format!(
            "train tictactoe --out run --against self --games 20 --seed 1 --write-shard {name}"
        ));
        std::fs::read(work.path(name)).unwrap()
    };
    std::fs::remove_file(work.path("run/log.jsonl")).unwrap();
    let trained = shard("a");
    std::fs::remove_file(work.path("run/latest.safetensors")).unwrap();
    assert!(trained != shard("b"));
}

#[test]
fn a_network_learns_to_exploit_a_fixed_opponent() {
    for method in ["alphazero", "td"] {
        let line = format!(
            "tictactoe --method {method} --against random --games 4000 --seed 1 --trials 1000 --opponent random"
        );
        let last = train(&WorkFolder::new(), &line).pop().unwrap();
        assert!(last["trials"][0]["score_low"].as_f64() > Some(0.88), "{last}");
    }
}

#[test]
fn a_network_for_another_game_or_a_damaged_one_is_refused_by_name() {
    let work = WorkFolder::new();
    train(&work, &format!("othello:size=4 --games 1 --out run {TINY}"));
    let mut file = weights(&work, "run");
    std::fs::write(work.path("short"), &file[..file.len() - 1]).unwrap();
    *file.last_mut().unwrap() ^= 1;
    std::fs::write(work.path("changed"), file).unwrap();
    for (line, message) in [
        (
            "othello -p net:model=run/latest.safetensors",
            "latest.safetensors': the file is for the game 'othello:size=4', not 'othello'",
        ),
        ("othello:size=4 -p net:model=short", "'short': the file is cut short"),
        ("othello:size=4 -p alphabeta:eval=net,model=changed", "'changed': the file is damaged"),
        ("othello:size=4 -p net:model=run", "'run': it is a folder"),
        ("othello:size=4 -p net", "no network comes with othello:size=4"),
        ("tree -p net", "no network can learn tree"),
    ] {
        assert!(work.refusal(&format!("analyse {line}")).contains(message), "{line}");
    }
}

#[test]
fn bad_settings_are_refused_and_change_nothing() {
    let work = WorkFolder::new();
    train(&work, &format!("tictactoe --games 1 --out run {TINY}"));
    work.write("notes/mine.txt", "mine");
    work.write(
        "foreign/settings.toml",
        &(work.read("run/settings.toml") + "against = \"bot:cmd=touch ran\"\n"),
    );
    let before = work.read("run/settings.toml");
    for (line, message) in [
        ("tictactoe --out run --width 9", "the run's width is 8, not 9"),
        ("connect4 --out run", "the run's game is \"tictactoe\""),
        ("tictactoe --out notes", "neither a run's folder nor an empty one"),
        ("tictactoe --out foreign", "a folder cannot start a program"),
        ("tictactoe --out run --lambda 2", "lambda must be from 0 to 1"),
        ("tictactoe --time 10", "must have its unit"),
        ("kimble --against alphabeta", "expectimax and mcts suit this game"),
        ("tree", "no network can learn tree"),
    ] {
        assert!(work.refusal(&format!("train {line}")).contains(message), "{line}");
    }
    assert!(work.read("run/settings.toml") == before && !work.path("runs").exists());
}
