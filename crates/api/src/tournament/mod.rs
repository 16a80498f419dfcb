//! Matches and tournaments.

mod admission;
mod bots;
mod options;

use std::collections::BTreeMap;
use std::path::PathBuf;

use plyforge_arena::{
    Entrant, Format, ResultsFile, Settings, Standings, Submission, Tournament, roster_names,
};
use plyforge_core::Error;
use plyforge_registry::{AnyGame, PlayerSpec};
use plyforge_search::AnyPosition;

pub use self::bots::Bots;
pub use self::options::{TournamentOptions, USUAL_SPRT};
use crate::Context;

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
    let conditions = &options.conditions;
    let openings = if given.is_some() { given } else { conditions.read_openings(game, context)? };
    let mut outputs =
        options.force.outputs().reading(description).reading(&conditions.openings).reading(bots.files()?);
    for spec in &players {
        outputs = outputs.reading(spec.files()?);
    }
    let file = options.db.as_deref().map(|path| ResultsFile::claim(&mut outputs, path)).transpose()?;
    let settings = conditions.settings(&mut outputs, context)?;

    let start = openings.iter().flatten().next().cloned().unwrap_or_else(|| game.start());
    let mut stored = match &file {
        Some(file) if !bots.patterns.is_empty() => file.specs()?,
        _ => BTreeMap::new(),
    };
    stored.retain(|name, _| !options.replace.contains(name));
    let (found, mut submissions) = bots.enter(&start, &settings, &stored, context)?;
    if context.watch.is_stopped() && !bots.patterns.is_empty() {
        return Ok(None);
    }
    let named = players.iter().cloned().map(|spec| Entrant::Spec(spec.into(), skips_handshakes));
    let entrants =
        Vec::from_iter(named.chain(found.into_iter().map(|spec| Entrant::Spec(spec.into(), true))));
    // Feedback finds a player's submission by its name, which is another in the roster if two players share it.
    let mut names = roster_names(&entrants);
    let playing = submissions.iter_mut().filter(|it| it.failures.is_empty());
    playing.zip(names.split_off(players.len())).for_each(|(submission, name)| submission.name = name);
    submissions.extend(players.iter().zip(names).filter_map(|(spec, name)| submission(spec, name)));

    let TournamentOptions { games, sprt, shard, replace, seed, .. } = options;
    let cluster = context.cluster.clone();
    let settings =
        Settings { format, games, seed, sprt, file, replace, shard, cluster, submissions, ..settings };
    let tournament = Tournament { game: game.clone(), entrants, openings, settings };
    tournament.run(&|warning| context.warn(warning)).map(Some)
}

/// A script that is entered by its spec is somebody's work too, whose lines nobody else's feedback may show.
fn submission(spec: &PlayerSpec, name: String) -> Option<Submission> {
    let path = bots::path_in_tracebacks(&spec.bot()?.script()?);
    Some(Submission { name, path, failures: Vec::new() })
}
