//! The `plyforge` command.

fn main() -> std::process::ExitCode {
    plyforge_cli::main(std::env::args_os().skip(1), None).into()
}
