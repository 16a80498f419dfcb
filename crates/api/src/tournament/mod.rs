//! Matches and tournaments.

mod bots;
mod options;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use plyforge_analysis::read_openings;
use plyforge_arena::{Entrant, Format, ResultsFile, Settings, Standings, Tournament};
use plyforge_core::{InputError, Result, input_error};
use plyforge_files::{Outputs, is_standard_stream, quoted_path};
use plyforge_protocols::Log;
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::AnyPosition;

pub use self::bots::Bots;
pub use self::options::{TournamentOptions, USUAL_SPRT};
use crate::{Context, Error};

/// A match or a tournament to be played.
#[derive(Default)]
pub struct TournamentRequest {
    /// Who meets whom.
    pub format: Format,
    /// The players that are entered one by one.
    pub players: Vec<PlayerSpec>,
    /// Whether to leave out the trial handshake with bots among those. The warning for a failed one quotes the bot's output.
    pub skips_handshakes: bool,
    /// The bots that are entered by a pattern of files.
    pub bots: Bots,
    /// The positions that games begin from, in place of those that the options name.
    pub openings: Option<Vec<AnyPosition>>,
    /// The file that describes the tournament, which no output may replace.
    pub description: Option<PathBuf>,
    /// Everything else.
    pub options: TournamentOptions,
}

/// Plays the games that the results file, if there is one, does not have yet. There are no standings if it is
/// stopped while bots are still being entered.
pub fn tournament(
    game: &AnyGame,
    request: TournamentRequest,
    context: &Context,
) -> Result<Option<Standings>, Error> {
    let TournamentRequest { format, players, skips_handshakes, bots, openings: given, description, options } =
        request;
    let openings = if given.is_some() { given } else { openings(game, &options, context)? };
    let mut outputs =
        options.force.outputs().reading(description).reading(&options.openings).reading(bots.files()?);
    for spec in &players {
        outputs = outputs.reading(spec.files()?);
    }
    let file = options.db.as_deref().map(|path| ResultsFile::claim(&mut outputs, path)).transpose()?;
    let log = options.log.as_deref().map(|path| open_log(path, &mut outputs, context)).transpose()?;

    let start = openings.iter().flatten().next().cloned().unwrap_or_else(|| game.start());
    let found = bots.enter(&start, log.as_ref(), context)?;
    if context.watch.is_stopped() && !bots.patterns.is_empty() {
        return Ok(None);
    }
    let named = players.into_iter().map(|spec| Entrant::Spec(spec.into(), skips_handshakes));
    let entrants = named.chain(found.into_iter().map(|spec| Entrant::Spec(spec.into(), true))).collect();

    let TournamentOptions { games, random_plies, time, clock, threads, sprt, shard, replace, seed, .. } =
        options;
    let (cluster, watch) = (context.cluster.clone(), context.watch.clone());
    let settings = Settings {
        format,
        games,
        seed,
        random_plies,
        time,
        clock,
        threads,
        sprt,
        file,
        replace,
        shard,
        cluster,
        log,
        watch,
    };
    let tournament = Tournament { game: game.clone(), entrants, openings, settings };
    tournament.run(&|warning| context.warn(warning)).map(Some)
}

fn openings(
    game: &AnyGame,
    TournamentOptions { openings, position, .. }: &TournamentOptions,
    context: &Context,
) -> Result<Option<Vec<AnyPosition>>> {
    match openings.as_deref() {
        Some(path) if path != Path::new("none") && position.is_given() => {
            Err(InputError::new("give --openings or a position, not both"))
        }
        Some(path) if path != Path::new("none") => read_openings(game, path, context.encoding).map(Some),
        None if !position.is_given() => Ok(None),
        _ => Ok(Some(vec![position.read(game)?])),
    }
}

/// A log that cannot be written does not stop the games.
fn open_log(path: &Path, outputs: &mut Outputs, context: &Context) -> Result<Log> {
    if path == Path::new("-") {
        let context = context.clone();
        return Ok(Log::new(move |line| context.inform(line)));
    }
    let refusal = |error| input_error!("cannot log to {}: {error}", quoted_path(path));
    let has_log =
        outputs.claim(path, "a log of bots", |path| is_standard_stream(path) || Log::is_one(path))?;
    let file = File::options().create(true).append(true).open(path).map_err(refusal)?;
    if !has_log && path.is_file() {
        file.set_len(0).map_err(refusal)?;
    }
    Ok(Log::new(move |line| drop((&file).write_all(format!("{line}\n").as_bytes()))))
}
