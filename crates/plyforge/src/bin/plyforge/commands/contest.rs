//! `plyforge match`.

use std::path::{Path, PathBuf};

use plyforge::{AnyGame, AnyPosition, InputError, Match, Playable, Rng, Standing, Standings, Turn, Watch};
use plyforge_core::quoted;
use plyforge_engine::{Entry, PositionFile, catalogue};
use plyforge_search::GameVisitor;
use serde_json::json;

use crate::console::{Console, Status};
use crate::input::Typed;
use crate::show::json::merged;
use crate::show::numbers::{count, time};
use crate::show::table::{row, table};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game, such as connect4 or othello:size=6
    game: String,
    /// A player for each seat
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// The number of games
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1 << 53))]
    games: u64,
    /// A file of positions to begin from, or none for the start [default: a few random moves]
    #[arg(long, value_name = "FILE|none")]
    openings: Option<PathBuf>,
    /// The number of random moves that begin each game
    #[arg(long, value_name = "N", value_parser = super::plies(0))]
    random_plies: Option<u32>,
    /// The number of games to play at once [default: enough to fill the cores]
    #[arg(long, value_name = "N", value_parser = super::threads())]
    threads: Option<usize>,
    #[command(flatten)]
    typed: Typed,
}

pub fn run(arguments: &Arguments, seed: Option<u64>, console: &Console) -> anyhow::Result<Status> {
    let (game, seed) = (AnyGame::new(&arguments.game)?, seed.unwrap_or_else(Rng::fresh_seed));
    let openings = match arguments.openings.as_deref() {
        Some(path) if path != Path::new("none") && arguments.typed.is_given() => {
            return Err(InputError::new("give --openings or a position, not both").into());
        }
        Some(path) if path != Path::new("none") => Some(read_openings(&game, path)?),
        None if !arguments.typed.is_given() => None,
        _ => Some(vec![arguments.typed.read(&game)?]),
    };
    let contest = Contest { arguments, openings, seed, watch: &console.watch };
    let standings = console.working("", || catalogue::visit(&arguments.game, contest))??;
    console.answer(|| merged([json!(standings), json!({ "seed": seed })]), || as_text(&standings, seed))?;

    if standings.games % game.seats() as u64 != 0 {
        console.tell(&format!(
            "warning: {} games do not give every player each seat equally often",
            standings.games
        ));
    }
    if standings.distinct_games * 2 < standings.games {
        let (distinct, games) = (count(standings.distinct_games), count(standings.games));
        console.tell(&format!(
            "warning: only {distinct} of the {games} games differ; more --random-plies vary them"
        ));
    }
    Ok(console.finish())
}

fn read_openings(game: &AnyGame, path: &Path) -> Result<Vec<AnyPosition>, InputError> {
    let name = quoted(&path.to_string_lossy());
    let read = |entry: Result<Entry, InputError>| {
        let Entry { line, position } = entry?;
        let unfinished = position.and_then(|position| match position.turn() {
            Turn::Over(_) => Err(InputError::new("the game is over")),
            _ => Ok(position),
        });
        unfinished.map_err(|error| error.at(format!("{name}, line {line}")))
    };
    let openings = PositionFile::open(game, path)?.map(read).collect::<Result<Vec<_>, _>>()?;
    if openings.is_empty() { Err(InputError::new(format!("{name} has no openings"))) } else { Ok(openings) }
}

/// The match, compiled for each game so that cheap players keep their speed.
struct Contest<'a> {
    arguments: &'a Arguments,
    openings: Option<Vec<AnyPosition>>,
    seed: u64,
    watch: &'a Watch,
}

impl GameVisitor for Contest<'_> {
    type Output = Result<Standings, InputError>;

    fn visit<G: Playable>(self, game: G) -> Self::Output {
        let Arguments { players, games, random_plies, threads, .. } = self.arguments;
        let mut contest = Match::new(game).games(*games).seed(self.seed).watch(self.watch);
        if let Some(openings) = self.openings {
            contest =
                contest.openings(openings.iter().filter_map(|position| position.typed().cloned()).collect());
        }
        contest = random_plies.iter().copied().fold(contest, Match::random_plies);
        contest = threads.iter().copied().fold(contest, Match::threads);
        players.iter().try_fold(contest, |contest, spec| contest.player(spec))?.run()
    }
}

fn as_text(standings: &Standings, seed: u64) -> String {
    let line = |player: &Standing| {
        let Standing { name, games, wins, draws, score, think_seconds, .. } = player;
        let (score, thinking) =
            (format!("{:.1}%", 100.0 * score), time(think_seconds / (*games).max(1) as f64));
        row![name, count(*wins), count(*draws), count(games - wins - draws), score, thinking]
    };
    let heading = row!["player", "wins", "draws", "losses", "score", "thinking a game"];
    let Standings { games, distinct_games, seconds, mean_length, players, .. } = standings;
    format!(
        "{}\n{} games, {} distinct, of {mean_length:.1} turns on average; {}; seed {seed}",
        table("<", [heading].into_iter().chain(players.iter().map(line))),
        count(*games),
        count(*distinct_games),
        time(*seconds),
    )
}
