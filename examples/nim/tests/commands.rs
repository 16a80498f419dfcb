//! A game that another crate registers has the commands, training and the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nim"));
    command.current_dir(folder).args(line.split(' ')).arg("--json");
    command
}

/// The last line of a command that succeeds.
fn answer(folder: &Path, line: &str) -> Value {
    let output = command(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_str(&output.stdout.lines().last().unwrap().unwrap()).unwrap()
}

#[test]
fn nim_is_listed_solved_played_stored_and_reviewed() {
    let folder = tempfile::tempdir().unwrap();
    let answer = |line| answer(folder.path(), line);
    assert_eq!(answer("games")["game"], "nim");
    assert_eq!(answer("perft nim 1")["nodes"], 12);
    assert_eq!(answer("solve nim")["move"], "a2");
    assert_eq!(answer("analyse nim --moves a2 -p best:depth=12")["outcome"], "loss");
    assert_eq!(answer("play nim best:depth=12 random --save game.txt")["payoffs"], json!([1, -1]));
    assert_eq!(answer("review nim game.txt --depth 12")["players"][0]["lost"], 0);
    assert_eq!(answer("match nim best:depth=12 random --games 10 --db nim.db")["games"], 10);
    assert_eq!(answer("report nim.db --export games.txt")["games"], 10);
    assert_eq!(answer("book build nim games.txt --out nim.book")["games"], 10);
    assert_eq!(answer("analyse nim -p random:book=nim.book")["source"], "book");
}

#[test]
fn a_network_learns_nim() {
    let folder = tempfile::tempdir().unwrap();
    let last =
        answer(folder.path(), "train nim --games 1500 --seed 1 --out run --opponent random --trials 200");
    assert!(last["trials"][0]["score"].as_f64().unwrap() > 0.75, "{last}");
    assert_eq!(
        answer(folder.path(), "analyse nim --moves a3,b4 -p net:model=run/latest.safetensors")["move"],
        "c5"
    );
}

#[test]
fn the_page_is_given_a_board_whose_squares_make_the_moves() {
    let mut server =
        command(Path::new("."), "serve --port 0 --no-open").stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
    let (host, body) =
        (url.trim_start_matches("http://").trim_end_matches('/'), r#"{"game":"nim","picks":[3]}"#);
    let mut response = String::new();
    let asked = TcpStream::connect(host).and_then(|mut stream| {
        let head =
            format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "POST /api/v1/position HTTP/1.0\r\n{head}\r\n\r\n{body}")?;
        stream.read_to_string(&mut response)
    });
    server.kill().and_then(|()| server.wait()).and(asked).unwrap();
    let board: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!(board["scene"]["pieces"].as_array().unwrap().len(), 12);
    assert_eq!(board["made"][0]["move"], "a2");
}
