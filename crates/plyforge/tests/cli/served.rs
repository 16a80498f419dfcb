//! A running server, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

use serde_json::Value;

use crate::work_folder::WorkFolder;

/// A server on a port of its own.
pub struct Served {
    pub process: Child,
    pub host: String,
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

impl Served {
    pub fn new(work: &WorkFolder, options: &str) -> Served {
        Served::start(work, work.command(format!("serve --port 0 --no-open --json {options}").trim()))
    }

    /// Runs a command that serves with `--json`. Its temporary files and tournaments go into the test's folder.
    pub fn start(work: &WorkFolder, mut command: Command) -> Served {
        command
            .env("XDG_DATA_HOME", work.path("data"))
            .env("APPDATA", work.path("data"))
            .env("TMP", work.path(""));
        let (mut process, mut line) = (command.env("TMPDIR", work.path("")).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        let url = url.replace("[::ffff:127.0.0.1]", "127.0.0.1");
        assert!(url.starts_with("http://127.0.0.1:"));
        Served { process, host: url["http://".len()..url.len() - 1].to_owned() }
    }

    /// Sends a request, a GET if it has no body, and reads the answer as far as its own body.
    pub fn send(&self, path: &str, headers: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        let (mut stream, method) =
            (TcpStream::connect(&self.host).unwrap(), if body.is_empty() { "GET" } else { "POST" });
        write!(stream, "{method} {path} HTTP/1.0\r\nContent-Length: {}\r\n{headers}\r\n\r\n", body.len())
            .unwrap();
        stream.write_all(body).unwrap();
        let mut answer = BufReader::new(stream);
        let head =
            Vec::from_iter(answer.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), answer)
    }

    pub fn begin(&self, route: &str, body: &[u8]) -> (u16, BufReader<TcpStream>) {
        self.send(&format!("/api/v1/{route}"), &format!("Host: {}", self.host), body)
    }

    /// The status, and the last line of the answer.
    pub fn upload(&self, route: &str, body: &[u8]) -> (u16, Value) {
        let (status, answer) = self.begin(route, body);
        (status, serde_json::from_str(&answer.lines().last().unwrap().unwrap()).unwrap())
    }

    pub fn ask(&self, route: &str, body: Value) -> Value {
        let (status, answer) =
            self.upload(route, if body.is_null() { String::new() } else { body.to_string() }.as_bytes());
        assert!(status == 200 && answer.get("error").is_none(), "{route}: {answer}");
        answer
    }

    pub fn refusal(&self, route: &str, body: Value) -> String {
        let (status, answer) = self.upload(route, body.to_string().as_bytes());
        assert_eq!(status, 400, "{route}: {answer}");
        answer["error"].as_str().unwrap().to_owned()
    }
}
