//! Played games: describing those of a file, and writing one.

use plyforge_analysis::{Replayed, SavedGame};
use plyforge_core::{InputError, Result, ensure};
use plyforge_files::text::Lines;
use plyforge_records::{Format, RECORDS, Record};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::{Deserialize, Serialize};

use crate::Context;

/// What every account of a replayed game has. `docs/commands.md` explains the fields.
#[derive(Serialize)]
struct Played {
    game: String,
    players: Vec<String>,
    moves: Vec<String>,
    payoffs: Option<Vec<f64>>,
    warnings: Vec<String>,
    error: Option<String>,
}

impl Played {
    fn new(replayed: &Replayed, error: Option<String>) -> Played {
        Played {
            game: replayed.position.game_spec(),
            players: replayed.names().into_iter().map(str::to_owned).collect(),
            moves: replayed.position.move_names(),
            payoffs: replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec()),
            warnings: replayed.record.warnings.clone(),
            error,
        }
    }
}

/// A game of a file, as `replay` gives it.
#[derive(Serialize)]
pub struct ReplayAnswer {
    number: u64,
    #[serde(flatten)]
    played: Played,
    position: String,
    over: bool,
    tags: serde_json::Value,
}

/// Describes the game with this number in its file.
pub fn replay(replayed: &Replayed, number: u64) -> ReplayAnswer {
    let played =
        Played::new(replayed, replayed.error.as_ref().map(|error| format!("game {number}, {error}")));
    let tags = replayed.record.tags.iter().cloned().collect();
    ReplayAnswer { number, position: replayed.position.text(), over: played.payoffs.is_some(), tags, played }
}

/// A game of a file, with all that is needed to open it on a board and to export it again.
#[derive(Serialize)]
struct ImportedGame {
    #[serde(flatten)]
    played: Played,
    start: String,
    opening_plies: usize,
    unclaimed: bool,
}

/// The number of games in a file, and the first of them.
#[derive(Serialize)]
pub struct ImportAnswer {
    count: usize,
    games: Vec<ImportedGame>,
}

/// Counts the games of a text, and plays no more than the first `most`. `lines` is asked for the text twice.
pub fn import(
    game: &AnyGame,
    lines: impl Fn() -> Result<Lines>,
    most: usize,
    context: &Context,
) -> Result<ImportAnswer> {
    let count = Replayed::count_in(game, lines()?)?;
    ensure!(count != 0, "there is no game in it");
    let describe = |replayed: Replayed| ImportedGame {
        played: Played::new(&replayed, replayed.error.as_ref().map(InputError::to_string)),
        start: replayed.position.first().text(),
        opening_plies: replayed.record.opening_plies(),
        unclaimed: replayed.is_draw_unclaimed(),
    };
    let games = Replayed::all_in(game, lines()?)?.take(most).take_while(|_| !context.watch.is_stopped());
    Ok(ImportAnswer { count, games: games.map(describe).collect() })
}

/// What a game's record holds besides its moves.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ExportOptions {
    players: Vec<String>,
    payoffs: Option<Vec<f64>>,
    /// Whether a draw by rule at its end was left unclaimed.
    unclaimed: bool,
    /// One for each move, or none.
    comments: Vec<Option<String>>,
    opening_plies: usize,
}

/// The text of a file, and the name of its format.
#[derive(Serialize)]
pub struct ExportAnswer {
    format: &'static str,
    text: String,
}

/// Writes a game in its usual format or, if that cannot hold it, in our own.
pub fn export(game: &AnyGame, position: AnyPosition, options: ExportOptions) -> Result<ExportAnswer> {
    let ExportOptions { players, payoffs, unclaimed, comments, opening_plies } = options;
    let mut tags = Vec::from_iter((1..=game.seats()).map(|seat| format!("Name{seat}")).zip(players));
    tags.extend(payoffs.filter(|payoffs| payoffs.len() == game.seats()).as_deref().map(Record::payoffs_tag));
    tags.extend(unclaimed.then(Record::no_result_tag));
    tags.extend(Record::opening_tag(opening_plies));
    let mut record = SavedGame::new(position).record_with(game, tags);
    record.comments = comments.into_iter().enumerate().filter_map(|it| Some((it.0, it.1?))).collect();
    let write =
        |format: Format| (format.writer)()(&record).map(|text| ExportAnswer { format: format.name, text });
    write(game.usual_format()).or_else(|_| write(RECORDS))
}
