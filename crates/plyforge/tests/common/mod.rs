//! Running the command as a user does.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

/// What a run left behind.
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

/// The command with these arguments, its output piped. `PLYFORGE_BINARY` names another build, such as an emulated one.
pub fn plyforge(arguments: &[&str]) -> Command {
    let binary = std::env::var_os("PLYFORGE_BINARY");
    let mut command = Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_plyforge").into()));
    command.args(arguments).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs a command to its end, with `input` on its standard input.
pub fn finish(command: &mut Command, input: impl AsRef<[u8]> + Send) -> Run {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may end without reading.
        scope.spawn(move || stdin.write_all(input.as_ref()));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
}

impl Run {
    /// Its JSON Lines.
    pub fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The answers of a run with `--json`, which must succeed.
pub fn answers(arguments: &[&str], input: impl AsRef<[u8]> + Send) -> Vec<Value> {
    let run = finish(plyforge(arguments).arg("--json"), input);
    assert_eq!(run.status, Some(0), "{arguments:?}: {}{}", run.out, run.errors);
    run.json()
}

/// The only answer of such a run.
pub fn answer(arguments: &[&str]) -> Value {
    let [answer] = answers(arguments, "").try_into().unwrap();
    answer
}
