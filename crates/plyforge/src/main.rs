//! The `plyforge` command.

fn main() -> std::process::ExitCode {
    plyforge::run_command()
}
