//! The `plyforge` command, which the binary and the Python package both run.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod commands;
mod console;
mod games_file;
mod input;
mod ray;
mod read_ahead;
mod rules_files;
mod show;
#[cfg(unix)]
mod termination;
mod usage;
mod wildcards;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use plyforge_cluster::Connect;
use plyforge_core::{Error, InputError};
use plyforge_files::text::TextEncoding;
use plyforge_registry::catch_rules_failure;

use crate::commands::*;
use crate::console::{Console, Status};
pub use crate::rules_files::OpenRules;

/// As many as Linux allows by default.
const OPEN_FILES: u64 = 1024;

/// Plays, analyses and solves board games.
///
/// Games and players are written name:key=value,key=value. `plyforge games` lists them.
#[derive(Parser)]
#[command(name = "plyforge", version, after_help = "Try: plyforge serve, or plyforge play connect4")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Write JSON Lines to standard output
    #[arg(long, global = true)]
    json: bool,
    /// Seed the random choices, so that a run can be repeated
    #[arg(long, global = true, value_name = "N", value_parser = plyforge_api::parse::seed)]
    seed: Option<u64>,
    /// The encoding of the input files, such as utf-8 or windows-1251 [default: guessed]
    #[arg(long, global = true, value_name = "NAME", value_parser = TextEncoding::named)]
    encoding: Option<TextEncoding>,
    /// A game that is written in Python, for a command that has no GAME, such as report
    #[arg(long, global = true, value_name = "FILE.py")]
    rules: Vec<String>,
}

#[derive(Subcommand)]
enum Command {
    /// List the games, their options and evaluations, and the players
    Games,
    /// Open the page, to play, analyse, learn and run tournaments; plyforge alone does the same
    Serve {
        /// A game that is written in Python, to offer beside the others
        #[arg(value_name = "FILE.py", value_parser = rules_files::parse)]
        game: Option<String>,
        #[command(flatten)]
        arguments: serve::Arguments,
    },
    /// Play in the terminal
    Play(play::Arguments),
    /// Show a position and its legal moves
    Moves(input::Positions),
    /// Count the positions at a depth
    Perft(perft::Arguments),
    /// Choose a move and explain it
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Find exact values
    Solve(solve::Arguments),
    /// Measure what each depth of search costs, and what it is worth
    Depths(depths::Arguments),
    /// Play games between programs, in every seating
    Match(tournament::Arguments),
    /// Play a round robin or a gauntlet, and rate the players
    Tournament(tournament::TournamentArguments),
    /// Fit a player's numeric options by games against itself (SPSA)
    Tune(tune::Arguments),
    /// Show the standings, charts and games of a results file
    Report(report::Arguments),
    /// Put the results files of a tournament's shards together
    Merge(merge::Arguments),
    /// Rate anybody's results, from a table or a file of games
    Rate(rate::Arguments),
    /// Check a file of games, or convert it
    Replay(replay::Arguments),
    /// Find the games that reach a position, or that a player is in
    Find(find::Arguments),
    /// Show the moves that games made in a position, with their scores and the engine's values
    Explore(explore::Arguments),
    /// Show what each move of a game lost
    Review(review::Arguments),
    /// Make an opening book, or look into one
    #[command(subcommand)]
    Book(book::Arguments),
    /// Build, list or check the large endgame tables of draughts, and the solution of Kimble for two
    #[command(subcommand)]
    Tables(tables::Arguments),
    /// Learn a player from the rules alone
    #[cfg(feature = "train")]
    Train(Box<train::Arguments>),
    /// Be an engine for another program
    Engine(engine::Arguments),
    /// Write a Python bot to start from
    NewBot(new_bot::Arguments),
    /// Time fixed work, and print its node-count signature
    Bench,
    /// Write the script with which a shell completes these commands
    Completions { shell: clap_complete::Shell },
}

fn run(command: Option<Command>, console: &Console, open_rules: OpenRules) -> anyhow::Result<Status> {
    match command.unwrap_or_else(|| Command::Serve { game: None, arguments: serve::Arguments::default() }) {
        Command::Serve { arguments, .. } => serve::run(arguments, console),
        Command::Games => games::run(console),
        Command::Play(arguments) => play::run(arguments, console),
        Command::Moves(arguments) => moves::run(&arguments, console),
        Command::Perft(arguments) => perft::run(&arguments, console),
        Command::Analyse(arguments) => analyse::run(arguments, console),
        Command::Solve(arguments) => solve::run(&arguments, console),
        Command::Depths(arguments) => depths::run(&arguments, console),
        Command::Match(arguments) => tournament::run_match(arguments, console),
        Command::Tournament(arguments) => tournament::run_tournament(arguments, console, open_rules),
        Command::Tune(arguments) => tune::run(arguments, console),
        Command::Report(arguments) => report::run(&arguments, console),
        Command::Merge(arguments) => merge::run(&arguments, console),
        Command::Rate(arguments) => rate::run(&arguments, console),
        Command::Replay(arguments) => replay::run(&arguments, console),
        Command::Find(arguments) => find::run(&arguments, console),
        Command::Explore(arguments) => explore::run(arguments, console),
        Command::Review(arguments) => review::run(arguments, console),
        Command::Book(arguments) => book::run(&arguments, console),
        Command::Tables(arguments) => tables::run(&arguments, console),
        #[cfg(feature = "train")]
        Command::Train(arguments) => train::run(*arguments, console),
        Command::Engine(arguments) => engine::run(&arguments, console.seed),
        Command::NewBot(arguments) => new_bot::run(&arguments, console),
        Command::Bench => bench::run(console),
        Command::Completions { shell } => completions::run(shell, Arguments::command(), console),
    }
}

/// Runs the command that these words give, in the terminal, and returns its exit status.
pub fn main(words: impl IntoIterator<Item = OsString>, connect: Option<Connect>) -> u8 {
    main_with_rules(words, connect, &rules_files::without_python)
}

/// The same, in a program that can run a game's rules from their file.
pub fn main_with_rules(
    words: impl IntoIterator<Item = OsString>,
    connect: Option<Connect>,
    open_rules: OpenRules,
) -> u8 {
    let words = Vec::from_iter([OsString::from("plyforge")].into_iter().chain(words));
    let words = if cfg!(windows) { wildcards::expanded(Arguments::command(), words) } else { words };
    let matches = Arguments::command().try_get_matches_from(words);
    let game_file = matches.as_ref().ok().and_then(rules_files::game_file);
    let arguments = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        // A script that forgot its command should not be left waiting for a server.
        Ok(Arguments { command: None, .. }) if !(io::stdin().is_terminal() && io::stdout().is_terminal()) => {
            let _ = write!(io::stderr(), "{}", Arguments::command().render_help());
            return Status::BadInput as u8;
        }
        Ok(arguments) => arguments,
        Err(error) => return usage::report(&error) as u8,
    };
    #[cfg(unix)]
    let connect = connect.map(termination::keeping_handler);
    let console = Console::new(arguments.json, arguments.seed, arguments.encoding, connect);
    console.take_over_terminal();
    // macOS starts a process with 256, fewer than a server's connections or a large tournament's pipes.
    let _ = rlimit::increase_nofile_limit(OPEN_FILES);
    let open_and_run = || {
        arguments.rules.iter().chain(&game_file).try_for_each(|file| rules_files::open(file, open_rules))?;
        catch_rules_failure(|| run(arguments.command, &console, open_rules))?
    };
    let status = open_and_run().unwrap_or_else(|error| {
        // A reader that has had enough, such as `head`, is no failure.
        if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Status::Done;
        }
        console.tell(&format!("error: {error:#}"));
        let is_bad_input = error.is::<InputError>() || matches!(error.downcast_ref(), Some(Error::Input(_)));
        if is_bad_input { Status::BadInput } else { Status::Failed }
    });
    status as u8
}
