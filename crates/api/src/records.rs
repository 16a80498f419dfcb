//! Played games: describing those of a file, and writing them.

use plyforge_analysis::{GameFile, Replayed, SavedGame};
use plyforge_core::{InputError, Result, ensure, quoted};
use plyforge_records::{Comment, Format, Line, RECORDS, Record, Writer};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::collection::GamePlace;

/// What every account of a replayed game has. `docs/commands.md` explains the fields.
#[derive(Serialize)]
struct Played {
    game: String,
    players: Vec<String>,
    moves: Vec<String>,
    payoffs: Option<Vec<f64>>,
    tags: serde_json::Value,
    /// Only a game with annotations has it.
    tree: Option<Line>,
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
            tags: replayed.record.tags.iter().cloned().collect(),
            tree: replayed.record.moves.is_annotated().then(|| replayed.record.moves.clone()),
            warnings: replayed.record.warnings.clone(),
            error,
        }
    }
}

/// A game of a file, as `replay` gives it.
#[derive(Serialize)]
pub struct ReplayAnswer {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    number: u64,
    #[serde(flatten)]
    played: Played,
    position: String,
    over: bool,
}

/// Describes a game.
pub fn replay(replayed: &Replayed, place: &GamePlace) -> ReplayAnswer {
    let played = Played::new(replayed, replayed.error.as_ref().map(|error| format!("{place}, {error}")));
    let (file, number) = (place.needed_file(), place.number);
    ReplayAnswer { file, number, position: replayed.position.text(), over: played.payoffs.is_some(), played }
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

/// Counts the games of a file, and plays no more than the first `most`. `open` is asked for the file twice.
pub fn import(open: impl Fn() -> Result<GameFile>, most: usize, context: &Context) -> Result<ImportAnswer> {
    let count = open()?.records.count();
    ensure!(count != 0, "there is no game in it");
    let describe = |replayed: Replayed| ImportedGame {
        played: Played::new(&replayed, replayed.error.as_ref().map(InputError::to_string)),
        start: replayed.position.first().text(),
        opening_plies: replayed.record.opening_plies(),
        unclaimed: replayed.is_draw_unclaimed(),
    };
    let games = open()?.replayed().take(most).take_while(|_| !context.watch.is_stopped());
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
    /// Other tags. Those that the options above stand for give way to them.
    tags: serde_json::Map<String, serde_json::Value>,
    /// The annotations, which are kept as far as its main line has the game's moves.
    tree: Line,
}

/// The text of a file, and the name of its format.
#[derive(Serialize)]
pub struct ExportAnswer {
    format: &'static str,
    text: String,
    /// What the format could not hold.
    left_out: Vec<String>,
}

/// The record of the moves that led to a position, with these tags, and with the annotations of a tree as far as that
/// has the same moves. The first of two tags with one name counts.
pub fn record_of(
    game: &AnyGame,
    saved: &SavedGame,
    tags: Vec<(String, String)>,
    tree: Line,
) -> Result<Record> {
    let mut given = Record::default();
    for (name, value) in tags {
        let is_word =
            !name.trim().is_empty() && !name.contains(|it: char| it.is_control() || "[]\"".contains(it));
        ensure!(is_word, "a tag's name is a word, not {}", quoted(&name));
        ensure!(given.tags.len() < MOST_TAGS, "a game has at most {MOST_TAGS} tags");
        if given.tag(&name).is_none() {
            given.tags.push((name, value));
        }
    }
    let mut record = saved.record_with(game, given.tags);
    record.moves.annotate_like(tree);
    (record.moves, _) = game.plugin.records.check(&saved.position, record.moves)?;
    Ok(record)
}

/// Writes a game in its usual format or, if that cannot hold it, in our own.
pub fn export(game: &AnyGame, position: AnyPosition, options: ExportOptions) -> Result<ExportAnswer> {
    let ExportOptions { players, payoffs, unclaimed, comments, opening_plies, tags: others, tree } = options;
    let mut tags = Vec::from_iter((1..=game.seats()).map(|seat| format!("Name{seat}")).zip(players));
    tags.extend(payoffs.filter(|payoffs| payoffs.len() == game.seats()).as_deref().map(Record::payoffs_tag));
    tags.extend(unclaimed.then(Record::no_result_tag));
    tags.extend(Record::opening_tag(opening_plies));
    for (name, value) in others {
        tags.push((name, value.as_str().ok_or(InputError::new("a tag's value is a string"))?.to_owned()));
    }
    let mut record = record_of(game, &SavedGame::new(position), tags, tree)?;
    for (node, comment) in record.moves.moves.iter_mut().zip(comments) {
        let text = comment.map(|text| text.replace(|it: char| it.is_control() || "{}".contains(it), " "));
        node.annotations.comments.extend(text.map(Comment::from).filter(|it| !it.text().is_empty()));
    }
    let write = |format: Format| {
        let text = (format.writer)()(&record)?;
        Ok::<_, InputError>(ExportAnswer { format: format.name, text, left_out: (format.left_out)(&record) })
    };
    write(game.usual_format()).or_else(|_| write(RECORDS))
}

/// A conversion names no more kinds of thing that it left out.
const MOST_LEFT_OUT: usize = 20;
/// As many as a file of games may give a game, with our own.
const MOST_TAGS: usize = 300;

/// What a format has left out of some games.
#[derive(Default)]
pub(crate) struct LeftOut {
    /// Each kind of thing, with the number of games that had it.
    kinds: Vec<(String, u64)>,
    has_more: bool,
}

impl LeftOut {
    /// Notes the parts of one game.
    pub fn add(&mut self, mut parts: Vec<String>) {
        parts.dedup();
        for part in parts {
            match self.kinds.iter().position(|known| known.0 == part) {
                Some(index) => self.kinds[index].1 += 1,
                None if self.kinds.len() < MOST_LEFT_OUT => self.kinds.push((part, 1)),
                None => self.has_more = true,
            }
        }
    }

    /// The warning that says what the format of this name has left out, if it has left out anything.
    pub fn warning(&self, format: &str) -> Option<String> {
        let describe = |(part, games): &(String, u64)| {
            format!("{part} ({games} game{})", if *games == 1 { "" } else { "s" })
        };
        let parts = Vec::from_iter(
            self.kinds.iter().map(describe).chain(self.has_more.then(|| "and more".to_owned())),
        );
        (!parts.is_empty())
            .then(|| format!("left out, since {format} cannot hold them: {}", parts.join(", ")))
    }
}

/// Writes games as one file, and notes what its format cannot hold.
pub struct Conversion {
    format: Format,
    writer: Writer,
    left_out: LeftOut,
}

impl Conversion {
    /// One to the game's format of this name.
    pub fn new(game: &AnyGame, format: &str) -> Result<Conversion> {
        let format = game.format_named(format)?;
        Ok(Conversion { format, writer: (format.writer)(), left_out: LeftOut::default() })
    }

    /// The text of the next game, whose tree has been checked.
    pub fn write(&mut self, record: &Record) -> Result<String> {
        let text = (self.writer)(record)?;
        self.left_out.add((self.format.left_out)(record));
        Ok(text)
    }

    /// The warning that says what has been left out, if anything has.
    pub fn warning(&self) -> Option<String> {
        self.left_out.warning(self.format.name)
    }
}
