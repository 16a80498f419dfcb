//! Runs that get signals or run out of disk.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::bots::FAULTY;
use crate::common::finish;
use crate::killed::{TOURNAMENT, wait_until};
use crate::{WorkFolder, timeless};

#[test]
fn a_run_that_runs_out_of_space_says_so_and_resumes() {
    let (work, line) = (WorkFolder::new(), format!("{TOURNAMENT} --db r.db"));
    for blocks in ["0", "10", "100", "3000"] {
        let mut limited = Command::new("sh");
        limited.args([
            "-c",
            "trap '' XFSZ; ulimit -f $0; exec \"$@\"",
            blocks,
            env!("CARGO_BIN_EXE_plyforge"),
        ]);
        let run = limited.args(line.split(' ')).current_dir(work.path(".")).output().unwrap();
        assert!(
            run.status.code() == Some(1)
                && String::from_utf8_lossy(&run.stderr).contains("error: cannot use 'r.db'"),
            "{run:?}"
        );
    }
    assert_eq!(timeless(work.answer(&line)), timeless(work.answer(TOURNAMENT)));
}

#[test]
fn a_run_that_is_suspended_charges_no_player_for_the_pause() {
    let work = WorkFolder::new();
    let run = work
        .command("match connect4 alphabeta random --clock 2s --games 4 --db r.db --json")
        .spawn()
        .unwrap();
    let signal =
        |name: &str| Command::new("sh").args(["-c", "kill -$0 $1", name, &run.id().to_string()]).status();
    wait_until(|| work.run("report r.db").status == Some(0));
    assert!(signal("STOP").unwrap().success());
    // Longer than a whole clock.
    std::thread::sleep(Duration::from_secs(3));
    assert!(signal("CONT").unwrap().success());
    assert!(run.wait_with_output().unwrap().status.success());
    let report = work.answer("report r.db");
    assert_eq!((&report["games"], crate::column(&report, "forfeits")), (&4.into(), [0, 0].into()));
}

#[test]
fn no_process_outlives_a_run_however_it_ends() {
    for signal in [None, Some("-INT"), Some("-TERM"), Some("-KILL")] {
        let work = WorkFolder::new();
        work.write("faulty.py", FAULTY);
        let pids = || std::fs::read_to_string(work.path("pids")).unwrap_or_default();
        let any_runs = || pids().lines().any(|pid| Path::new("/proc").join(pid).exists());
        let line = |fault| format!("match tictactoe bot:time=1m,cmd=faulty.py~{fault} random --games 1");
        if let Some(signal) = signal {
            let mut run = work.command(&line("spawn-and-hang")).spawn().unwrap();
            wait_until(|| pids().lines().count() == 2);
            assert!(any_runs());
            Command::new("sh").args(["-c", "kill $0 $1", signal, &run.id().to_string()]).status().unwrap();
            run.wait().unwrap();
            wait_until(|| !any_runs());
        } else {
            assert_eq!(finish(&mut work.command(&line("spawn")), "").status, Some(0));
            assert!(!pids().is_empty() && !any_runs());
        }
    }
}

#[test]
fn a_bot_is_not_charged_for_the_time_that_the_run_was_suspended() {
    let work = WorkFolder::new();
    work.write("bot.py", &FAULTY.replace("    if fault == \"crash\":", "    os.system('touch asked; while [ ! -e go ]; do sleep 0.01; done')\n    if fault == \"crash\":"));
    let run =
        work.command("match tictactoe bot:time=2s,cmd=bot.py~none random --games 1 --json").spawn().unwrap();
    wait_until(|| work.path("asked").exists());
    let script = "kill -STOP $0; touch go; sleep 3; kill -CONT $0";
    Command::new("sh")
        .args(["-c", script, &run.id().to_string()])
        .current_dir(work.path("."))
        .status()
        .unwrap();
    let standings: serde_json::Value =
        serde_json::from_slice(&run.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(standings["players"][0]["forfeits"], 0);
}
