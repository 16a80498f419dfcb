//! `plyforge match` and `plyforge tournament`.

mod bots;
mod file;
mod options;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use plyforge_arena::{AnyTournament, Format, ResultsFile, Settings};
use plyforge_core::{InputError, quoted};
use plyforge_engine::{AnyGame, AnyPosition, read_openings};
use plyforge_files::{Outputs, is_standard_stream};
use plyforge_protocols::Log;

pub use self::bots::Bots;
use self::options::Options;
pub use self::options::time;
use crate::console::{Console, Status};

use crate::show::standings;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// A player for each seat
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct TournamentArguments {
    /// The game, or a file that describes the whole tournament
    #[arg(value_name = "GAME|FILE.toml")]
    game: String,
    /// The players
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    bots: Bots,
    /// Play only the tables that have the first player
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run_match(
    Arguments { game, players, options }: Arguments,
    seed: Option<u64>,
    console: &Console,
) -> anyhow::Result<Status> {
    let arguments = TournamentArguments { game, players, bots: Bots::default(), gauntlet: false, options };
    run(&arguments, Format::Match, None, seed, console)
}

pub fn run_tournament(
    mut arguments: TournamentArguments,
    mut seed: Option<u64>,
    console: &Console,
) -> anyhow::Result<Status> {
    let description =
        arguments.game.to_lowercase().ends_with(".toml").then(|| PathBuf::from(&arguments.game));
    if description.is_some() {
        file::apply(&mut arguments, &mut seed)?;
    }
    let format = if arguments.gauntlet { Format::Gauntlet } else { Format::RoundRobin };
    run(&arguments, format, description, seed, console)
}

/// `description` is the file that the tournament was read from.
fn run(
    arguments: &TournamentArguments,
    format: Format,
    description: Option<PathBuf>,
    seed: Option<u64>,
    console: &Console,
) -> anyhow::Result<Status> {
    let (game, options) = (AnyGame::new(&arguments.game)?, &arguments.options);
    let openings =
        console.caller.positions.clone().map_or_else(|| openings(&game, options), |given| Ok(Some(given)))?;
    let named = arguments.players.iter().map(|spec| Ok((console.caller.guests.player(spec)?, false)));
    let mut players = named.collect::<Result<Vec<_>, InputError>>()?;
    let mut outputs = options
        .force
        .outputs()
        .reading(description)
        .reading(&options.openings)
        .reading(arguments.bots.files()?);
    for (spec, _) in &players {
        outputs = outputs.reading(spec.files()?);
    }
    let file = options.db.as_deref().map(|path| ResultsFile::claim(&mut outputs, path)).transpose()?;
    let log = options.log.as_deref().map(|path| open_log(path, &mut outputs, console)).transpose()?;

    let start = openings.iter().flatten().next().cloned().unwrap_or_else(|| game.start());
    let found = console.working("shaking hands", || arguments.bots.enter(&start, log.as_ref(), console))?;
    players.extend(found.into_iter().map(|spec| (spec, true)));
    if console.watch.is_stopped() {
        return Ok(console.finish());
    }

    let cluster = options.ray.cluster(&console.caller)?;
    let settings =
        Settings { format, seed, file, cluster, log, watch: console.watch.clone(), ..options.settings() };
    let tournament = AnyTournament { players, openings, settings };
    let result = console.working("", || tournament.run(&game, &|warning| console.warn(warning)))?;
    let tables: &[&str] = if result.players.len() > 2 {
        &["standings", "cross", "forfeits"]
    } else {
        &["standings", "forfeits"]
    };
    standings::print(console, &result, tables)?;
    Ok(console.finish())
}

fn openings(
    game: &AnyGame,
    Options { openings, typed, .. }: &Options,
) -> Result<Option<Vec<AnyPosition>>, InputError> {
    match openings.as_deref() {
        Some(path) if path != Path::new("none") && typed.is_given() => {
            Err(InputError::new("give --openings or a position, not both"))
        }
        Some(path) if path != Path::new("none") => read_openings(game, path).map(Some),
        None if !typed.is_given() => Ok(None),
        _ => Ok(Some(vec![typed.read(game)?])),
    }
}

/// A log that cannot be written does not stop the games.
fn open_log(path: &Path, outputs: &mut Outputs, console: &Console) -> Result<Log, InputError> {
    if path == Path::new("-") {
        let console = console.clone();
        return Ok(Log::new(move |line| console.tell(line)));
    }
    let refusal =
        |error| InputError::new(format!("cannot log to {}: {error}", quoted(&path.to_string_lossy())));
    let has_log =
        outputs.claim(path, "a log of bots", |path| is_standard_stream(path) || Log::is_one(path))?;
    let file = File::options().create(true).append(true).open(path).map_err(refusal)?;
    if !has_log && path.is_file() {
        file.set_len(0).map_err(refusal)?;
    }
    Ok(Log::new(move |line| drop((&file).write_all(format!("{line}\n").as_bytes()))))
}
