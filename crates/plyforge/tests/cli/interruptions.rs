//! Ctrl-C, and readers that go away.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};

use serde_json::Value;

use crate::common::plyforge;
use crate::words;

/// Starts endless work, and presses Ctrl-C when its progress shows.
fn interrupted(line: &str) -> (Option<i32>, Value) {
    let mut child = start(plyforge(&words(line)).arg("--json"));
    let mut progress = String::new();
    let mut errors = BufReader::new(child.stderr.take().unwrap());
    errors.read_line(&mut progress).unwrap();
    assert!(progress.contains(" s"), "{progress}");
    press_ctrl_c(&child);
    let output = child.wait_with_output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

/// On Windows, Ctrl-C goes to every process of a console, so the command gets a hidden one of its own.
fn start(command: &mut Command) -> Child {
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
    command.spawn().unwrap()
}

fn press_ctrl_c(child: &Child) {
    const IN_ITS_CONSOLE: &str = "import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
assert kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)";
    let (program, script) = if cfg!(windows) { ("python", IN_ITS_CONSOLE) } else { ("sh", "kill -INT $0") };
    let pressed = Command::new(program).args(["-c", script, &child.id().to_string()]).output().unwrap();
    assert!(pressed.status.success(), "{pressed:?}");
}

#[test]
fn an_interrupted_analysis_gives_its_best_move_so_far() {
    let (status, found) = interrupted("analyse othello -p alphabeta:depth=60");
    assert!(status == Some(0) && found["move"].is_string() && found["depth"].as_u64() > Some(1));
}

#[test]
fn an_interrupted_solve_gives_bounds_and_no_score() {
    let (status, found) = interrupted("solve connect4:width=9,height=9");
    assert!(
        status == Some(1) && found["score"].is_null() && found["lower"].as_i64() < found["upper"].as_i64()
    );
}

#[test]
fn an_interrupted_match_gives_the_games_that_were_finished() {
    let (status, found) = interrupted("match connect4 mcts:sims=100 random --games 1000000000");
    assert!(status == Some(1) && found["games"].as_u64() > Some(0));
}

#[test]
fn an_interrupted_tuning_run_gives_the_values_that_it_has_reached() {
    let (status, found) = interrupted("tune tictactoe mcts:sims=10 --option c=1.4:0..4 --games 1000000000");
    assert!(status == Some(1) && found["games"].as_u64() > Some(0) && found["player"].is_string());
}

#[test]
fn ctrl_c_at_the_prompt_prints_the_moves() {
    let mut child = start(&mut plyforge(&words("play connect4 --moves 45")));
    let (_keyboard, mut out) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
    out.skip_until(b'>').unwrap();
    press_ctrl_c(&child);
    let mut rest = String::new();
    out.read_to_string(&mut rest).unwrap();
    assert!(child.wait().unwrap().code() == Some(1) && rest.contains("Moves played: 4, 5"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for line in ["games", "--help", "analyse othello -p alphabeta:depth=60", "play connect4 random random"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = plyforge(&words(line)).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
    }
}
