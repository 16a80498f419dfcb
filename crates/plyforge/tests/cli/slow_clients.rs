//! Clients that stop half way or never read. The server lets go of them, and meanwhile serves the others.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::served::Served;
use crate::work_folder::WorkFolder;

/// Far above every timeout of the server's. It only keeps a failing test from hanging.
const PATIENCE: Duration = Duration::from_secs(150);
const CATALOGUE: &str = "GET /api/v1/catalogue HTTP/1.1\r\nHost: localhost\r\n\r\n";

/// The tests that open hundreds of connections take turns, as a process may have only 1,024 files.
static MANY_CONNECTIONS: Mutex<()> = Mutex::new(());

fn connect(server: &Served, sent: &str) -> TcpStream {
    let mut stream = TcpStream::connect(&server.host).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.set_write_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(sent.as_bytes()).unwrap();
    stream
}

fn upload_head(length: usize) -> String {
    format!(
        "POST /api/v1/import?game=connect4 HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
    )
}

fn is_hung_up(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe)
}

/// All that the server sends before it closes the connection, which it must do.
fn until_closed(mut stream: &TcpStream) -> String {
    let mut sent = Vec::new();
    if let Err(error) = stream.read_to_end(&mut sent) {
        assert!(is_hung_up(&error), "the connection stayed open: {error}");
    }
    String::from_utf8(sent).unwrap()
}

/// Fifty clients do this at once.
fn class(pupil: impl Fn() + Sync) {
    thread::scope(|scope| (0..50).for_each(|_| drop(scope.spawn(&pupil))));
}

fn ask_for_a_move(server: &Served) {
    assert!(server.ask("move", json!({ "game": "connect4", "player": "greedy" }))["move"].is_string());
}

#[test]
fn bodies_that_stop_half_way_are_timed_out_and_only_a_few_are_kept_in_memory() {
    let _turn = MANY_CONNECTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let half = vec![b' '; 2 << 20];
    let streams = Vec::from_iter((0..300).map(|_| connect(&server, &upload_head(2 * half.len()))));
    let stall = |mut stream: &TcpStream| {
        if let Err(error) = stream.write_all(&half) {
            assert!(is_hung_up(&error), "{error}");
        }
        until_closed(stream)
    };
    let answers = thread::scope(|scope| {
        let stalled = Vec::from_iter(streams.iter().map(|stream| scope.spawn(|| stall(stream))));
        class(|| ask_for_a_move(&server));
        Vec::from_iter(stalled.into_iter().map(|client| client.join().unwrap()))
    });
    // Sixteen are read at a time, for ten seconds each, and the others give up after thirty.
    let read = answers.iter().filter(|answer| answer.starts_with("HTTP/1.1 408")).count();
    assert!((16..150).contains(&read), "{read} were read");
    assert!(answers.iter().any(|answer| answer.starts_with("HTTP/1.1 503")));

    // More than the whole budget, from clients that do send all of it.
    let file = format!(r#"{{"game": "connect4"{}}}"#, " ".repeat(2 << 20));
    class(|| assert_eq!(server.upload("position", file.as_bytes()).0, 200));
}

#[test]
fn silent_connections_half_headers_and_trickling_bodies_are_closed() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let silent = connect(&server, "");
    let half_head = connect(&server, &CATALOGUE[..40]);
    let idle = connect(&server, CATALOGUE);
    let no_body = connect(&server, &upload_head(100));
    let chunked = connect(
        &server,
        &(upload_head(0).replace("Content-Length: 0", "Transfer-Encoding: chunked") + "1\r\n4"),
    );
    let mut trickling =
        vec![connect(&server, &upload_head(10_000)), connect(&server, "GET / HTTP/1.1\r\nCookie: ")];
    for _ in 0..PATIENCE.as_secs() {
        trickling.retain_mut(|stream| stream.write_all(b"4").is_ok());
        if trickling.is_empty() {
            break;
        }
        thread::sleep(Duration::from_secs(1));
    }
    assert!(trickling.is_empty());
    assert_eq!([until_closed(&silent), until_closed(&half_head)], ["", ""]);
    assert!(until_closed(&idle).starts_with("HTTP/1.1 200"));
    for stream in [no_body, chunked] {
        let answer = until_closed(&stream);
        assert!(answer.starts_with("HTTP/1.1 408") && answer.contains(r#"{"error":"#), "{answer}");
    }
}

#[test]
fn a_client_that_never_reads_is_disconnected() {
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let mut stream = connect(&server, "");
    // The server stops reading when it cannot write, so these writes block until it hangs up.
    let request =
        format!("GET /styles/base.css HTTP/1.1\r\nHost: localhost\r\nCookie: {}\r\n\r\n", "x".repeat(8000));
    let error = (0..20_000).find_map(|_| stream.write_all(request.as_bytes()).err()).unwrap();
    assert!(is_hung_up(&error), "{error}");
    ask_for_a_move(&server);
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_that_starts_with_as_few_open_files_as_on_macos_gets_enough_for_its_connections() {
    let work = WorkFolder::new();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -Sn 256; exec \"$0\" serve --port 0 --no-open --json"]);
    shell.arg(work.command("serve").get_program()).stdout(std::process::Stdio::piped());
    let server = Served::start(&work, shell);
    let limits = std::fs::read_to_string(format!("/proc/{}/limits", server.process.id())).unwrap();
    let line = limits.lines().find_map(|line| line.strip_prefix("Max open files")).unwrap();
    assert_eq!(line.split_whitespace().next(), Some("1024"));
}

#[test]
fn a_connection_above_the_limit_waits_until_another_is_closed() {
    let _turn = MANY_CONNECTIONS.lock().unwrap_or_else(PoisonError::into_inner);
    let work = WorkFolder::new();
    let server = Served::new(&work, "");
    let silent = Vec::from_iter((0..512).map(|_| connect(&server, "")));
    let mut status = String::new();
    BufReader::new(connect(&server, CATALOGUE)).read_line(&mut status).unwrap();
    assert!(status.starts_with("HTTP/1.1 200"));
    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        matches!(stream.read(&mut [0]), Ok(0))
    };
    assert!(silent.iter().any(is_closed));
}
