//! SIGTERM, SIGHUP and SIGKILL: what is finished is kept, and no temporary file is.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown, symlink};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::served::Served;
use crate::work_folder::WorkFolder;

fn send(signal: &str, child: &Child) {
    let kill = Command::new("sh").args(["-c", "kill -$0 $1", signal, &child.id().to_string()]).status();
    assert!(kill.unwrap().success());
}

fn entries(work: &WorkFolder) -> BTreeSet<String> {
    fs::read_dir(work.path("")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect()
}

/// Has a server play a tournament, and gives the name of its folder.
fn play(server: &Served, work: &WorkFolder) -> String {
    let before = entries(work);
    server.ask("tournament", json!({ "game": "tictactoe", "players": ["random", "greedy"], "games": 4 }));
    let [folder] = Vec::from_iter(&entries(work) - &before).try_into().unwrap();
    folder
}

/// The folder of a server that was killed.
fn abandoned_folder(work: &WorkFolder) -> String {
    play(&Served::new(work, ""), work)
}

/// The command, started by `env` with an option that says what becomes of a signal.
fn with_signals(work: &WorkFolder, option: &str, line: &str) -> Command {
    let mut command = Command::new("env");
    command.args([option, env!("CARGO_BIN_EXE_plyforge")]).args(line.split(' ')).current_dir(work.path(""));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

const SERVE: &str = "serve --port 0 --no-open --json";

#[test]
fn a_server_that_is_told_to_end_removes_its_temporary_files() {
    for signal in ["INT", "TERM", "HUP"] {
        let work = WorkFolder::new();
        let mut server = Served::start(&work, with_signals(&work, "--default-signal", SERVE));
        let folder = play(&server, &work);
        assert_eq!(work.path(&folder).metadata().unwrap().mode() & 0o077, 0);
        let endless = json!({ "game": "chess", "players": ["minimax:depth=40", "minimax:depth=41"] });
        let _running = server.begin("tournament", endless.to_string().as_bytes());
        assert_eq!(entries(&work).len(), 2);
        send(signal, &server.process);
        assert_eq!(server.process.wait().unwrap().code(), Some(0), "{signal}");
        assert_eq!(entries(&work), BTreeSet::new(), "{signal}");
    }
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let work = WorkFolder::new();
    let mut server = Served::start(&work, with_signals(&work, "--ignore-signal=HUP", SERVE));
    play(&server, &work);
    send("HUP", &server.process);
    // A server that took the signal would end long before this analysis does.
    assert_eq!(server.ask("analyse", json!({ "game": "chess", "time": 2 }))["done"], true);
    send("TERM", &server.process);
    assert_eq!(server.process.wait().unwrap().code(), Some(0));
}

#[test]
fn a_match_that_is_told_to_end_gives_and_stores_its_games_even_if_the_signal_comes_twice() {
    let line = "match connect4 mcts:sims=100 random --games 1000000000 --db m.db --json";
    let start = |signal| {
        let work = WorkFolder::new();
        let child = with_signals(&work, "--default-signal", line).spawn().unwrap();
        (signal, work, child)
    };
    for (signal, work, mut child) in ["TERM", "HUP"].map(start) {
        let mut errors = BufReader::new(child.stderr.take().unwrap());
        let mut progress = String::new();
        errors.read_line(&mut progress).unwrap();
        assert!(progress.contains(" s"), "{progress}");
        send(signal, &child);
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{signal}");
        let games = serde_json::from_slice::<Value>(&output.stdout).unwrap()["games"].as_u64();
        assert!(games > Some(0));
        assert_eq!(work.answer("report m.db")["games"].as_u64(), games);
    }
}

#[test]
fn the_next_server_removes_the_files_of_a_killed_one_and_no_others() {
    let work = WorkFolder::new();
    let running = Served::new(&work, "");
    let in_use = play(&running, &work);
    let killed = abandoned_folder(&work);
    let lock = work.read(&format!("{killed}/plyforge.lock"));
    work.write("plyforge-serve-notes/results.db", "mine");
    work.write("plyforge-serve-copy/plyforge.lock", &lock);
    work.write("linked/plyforge.lock", "plyforge-serve-link");
    symlink(work.path("linked"), work.path("plyforge-serve-link")).unwrap();
    // Only the superuser can give a folder away, or could remove another user's.
    work.write("plyforge-serve-other/plyforge.lock", "plyforge-serve-other");
    if chown(work.path("plyforge-serve-other"), Some(54_321), None).is_err() {
        fs::remove_dir_all(work.path("plyforge-serve-other")).unwrap();
    }

    let before = entries(&work);
    Served::new(&work, "").ask("catalogue", Value::Null);
    assert_eq!(&before - &entries(&work), BTreeSet::from([killed]));
    assert!(entries(&work).contains(&in_use) && work.path("linked/plyforge.lock").exists());
    assert_eq!(running.ask("results/1", Value::Null)["games"], 4);
}

#[test]
fn a_killed_servers_results_are_kept_while_another_server_shows_them() {
    let work = WorkFolder::new();
    let folder = abandoned_folder(&work);
    let showing = Served::new(&work, &format!("--db {folder}/results.db"));
    Served::new(&work, "").ask("catalogue", Value::Null);
    assert_eq!(showing.ask("results/1", Value::Null)["games"], 4);
}

#[test]
fn sigterm_ends_a_command_that_waits_for_input() {
    let work = WorkFolder::new();
    let mut command = with_signals(&work, "--default-signal", "book build tictactoe - --out new.book");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    let _open_input = child.stdin.take();
    // Its first report of progress shows that it is reading.
    BufReader::new(child.stderr.as_mut().unwrap()).lines().next();
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
