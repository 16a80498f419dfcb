//! Runs that are killed, on any system.

use std::io::Read;
use std::net::TcpListener;
use std::time::Duration;

use crate::bots::FAULTY;
use crate::{WorkFolder, column, timeless};

pub const TOURNAMENT: &str = "tournament connect4 random greedy mcts:sims=10 --games 60000 --seed 7";

pub fn wait_until(condition: impl Fn() -> bool) {
    let met = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(met);
}

#[test]
fn a_run_killed_at_any_point_resumes_to_the_standings_of_an_unbroken_one() {
    let (work, line) = (WorkFolder::new(), format!("{TOURNAMENT} --db r.db"));
    for millis in (0..12).chain([30, 100, 250, 260, 270, 280, 300, 400, 520]) {
        let mut run = work.command(&line).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(millis));
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    let unbroken = timeless(work.answer(TOURNAMENT));
    assert_eq!(timeless(work.answer(&line)), unbroken);
    assert_eq!(timeless(work.answer("report r.db")), unbroken);
}

#[test]
fn a_second_run_is_kept_off_a_file_and_a_report_is_not() {
    let (work, line) =
        (WorkFolder::new(), "match connect4 mcts:sims=500 random --games 1000000 --threads 1 --db r.db");
    let mut first = work.command(line).spawn().unwrap();
    wait_until(|| work.run("report r.db --json").json().first().is_some_and(|report| report["games"] != 0));
    let second = work.refusal(line);
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(second.contains("another run is writing"));
}

/// Windows does not delete a program while there is a process of it, even one that has yet to run.
#[cfg(windows)]
#[test]
fn a_run_killed_while_it_starts_a_bot_leaves_no_process() {
    let work = WorkFolder::new();
    std::fs::copy(env!("CARGO_BIN_EXE_plyforge"), work.path("bot.exe")).unwrap();
    let bot = "bot:cmd=./bot.exe~engine~tictactoe~--player~random";
    for millis in (0..40).map(|round| 500 + 13 * round) {
        let mut run = work.command(&format!("match tictactoe {bot} random --games 1000000")).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(millis));
        assert!(run.try_wait().unwrap().is_none());
        run.kill().and_then(|()| run.wait()).unwrap();
    }
    wait_until(|| std::fs::remove_file(work.path("bot.exe")).is_ok());
}

/// It starts a process that would go on for ever. Both hold a connection to the test for as long as they live.
const PARENT: &str = r#"
import os, runpy, socket, subprocess, sys, time
held = socket.create_connection(("127.0.0.1", int(os.environ["TEST_PORT"])))
if sys.argv[1:] == ["child"]:
    print(flush=True)
    time.sleep(600)
else:
    apart = {"creationflags": subprocess.DETACHED_PROCESS} if os.name == "nt" else {"start_new_session": sys.platform == "linux"}
    subprocess.Popen([sys.executable, __file__, "child"], stdout=subprocess.PIPE, **apart).stdout.readline()
    sys.argv.append("none")
    runpy.run_path("bot.py", run_name="__main__")
"#;

#[test]
fn a_killed_tournament_of_bots_leaves_no_process_and_loses_no_game() {
    let (work, listener) = (WorkFolder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    work.write("bot.py", FAULTY);
    work.write("parent.py", PARENT);
    let native = format!("\"{}\"~engine~connect4~--player~mcts:sims=3000", env!("CARGO_BIN_EXE_plyforge"));
    let players = format!("bot:time=20s,cmd=parent.py bot:time=20s,cmd={native} greedy");
    let line = format!("tournament connect4 {players} --games 120 --threads 1 --db r.db --json");
    let port = listener.local_addr().unwrap().port().to_string();
    let start = || work.command(&line).env("TEST_PORT", &port).spawn().unwrap();
    let stored =
        || work.run("report r.db --json").json().first().map_or(0, |it| it["games"].as_u64().unwrap());
    listener.set_nonblocking(true).unwrap();
    let mut before = 0;
    for _ in 0..2 {
        let mut run = start();
        wait_until(|| stored() >= before + 6);
        before = stored();
        run.kill().and_then(|()| run.wait()).unwrap();
        let held = Vec::from_iter(listener.incoming().map_while(Result::ok));
        assert!(held.len() >= 2);
        for mut connection in held {
            connection.set_nonblocking(false).unwrap();
            connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
            let ended = connection.read(&mut [0]).map_err(|error| error.kind());
            assert!(matches!(ended, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{ended:?}");
        }
        assert!((before..120).contains(&stored()));
    }
    let mut run = start();
    while run.try_wait().unwrap().is_none() {
        // A bot would wait for ever once the queue of connections was full.
        listener.incoming().map_while(Result::ok).for_each(drop);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(run.wait().unwrap().success());
    let report = work.answer("report r.db");
    assert_eq!((&report["games"], column(&report, "forfeits")), (&120.into(), [0, 0, 0].into()));
}
