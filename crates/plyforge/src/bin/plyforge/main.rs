//! The `plyforge` command.

mod commands;
mod console;
mod input;
mod show;
mod usage;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use plyforge::InputError;

use crate::commands::{analyse, bench, contest, games, moves, perft, play, solve};
use crate::console::{Console, Status};

/// Plays, analyses and solves board games.
///
/// Games and players are written name:key=value,key=value. `plyforge games` lists them.
#[derive(Parser)]
#[command(version, after_help = "Try: plyforge play connect4")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Write JSON Lines to standard output
    #[arg(long, global = true)]
    json: bool,
    /// Seed the random choices, so that a run can be repeated
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// List the games, their options and evaluations, and the players
    Games,
    /// Play in the terminal
    Play(play::Arguments),
    /// Show a position and its legal moves
    Moves(moves::Arguments),
    /// Count the positions at a depth
    Perft(perft::Arguments),
    /// Choose a move and explain it
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Find exact values
    Solve(solve::Arguments),
    /// Play games between programs, with seats rotated
    Match(contest::Arguments),
    /// Time fixed work, and print its node-count signature
    Bench,
}

fn run(Arguments { command, seed, .. }: Arguments, console: &Console) -> anyhow::Result<Status> {
    match command {
        Command::Games => games::run(console),
        Command::Play(arguments) => play::run(arguments, seed, console),
        Command::Moves(arguments) => moves::run(&arguments, console),
        Command::Perft(arguments) => perft::run(&arguments, console),
        Command::Analyse(arguments) => analyse::run(&arguments, seed.unwrap_or(0), console),
        Command::Solve(arguments) => solve::run(&arguments, console),
        Command::Match(arguments) => contest::run(&arguments, seed, console),
        Command::Bench => bench::run(console),
    }
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return usage::report(&error).into(),
    };
    let console = Console::new(arguments.json);
    let status = run(arguments, &console).unwrap_or_else(|error| {
        // A reader that has had enough, such as `head`, is no failure.
        if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Status::Done;
        }
        console.tell(&format!("error: {error:#}"));
        if error.is::<InputError>() { Status::BadInput } else { Status::Failed }
    });
    status.into()
}
