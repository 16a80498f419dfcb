//! Opening a file of games, in whichever format it is.

use std::path::Path;

use plyforge_core::Result;
use plyforge_files::text::{Bytes, Lines, TextEncoding, head_of, open_bytes};
use plyforge_records::{Line, Neighbours, Record, Stream};
use plyforge_registry::AnyGame;

use crate::identify::{archive_of, game_of_text, named_rules};
use crate::{Expected, Replayed};

/// A game without tags is wrapped over no more lines than this.
const MOST_LINES: usize = 200;

/// The games of a file, as they are read.
///
/// ```
/// # use plyforge_analysis::{Expected, GameFile};
/// # use plyforge_files::text::Lines;
/// let file = GameFile::of_lines(Lines::of("1. e4 e5 2. Nf3 *")?, Expected::Any(None))?;
/// assert_eq!(file.game.spec(), "chess");
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub struct GameFile {
    /// The game that it holds. A record may name other options.
    pub game: AnyGame,
    /// Its games, whose moves have yet to be played.
    pub records: Stream,
    /// Whether each record may be of any game that it names.
    takes_any: bool,
}

impl GameFile {
    /// Opens a file, or standard input if the path is `-`.
    pub fn open(path: &Path, expected: Expected, encoding: Option<TextEncoding>) -> Result<GameFile> {
        let (bytes, name) = open_bytes(path)?;
        GameFile::read(bytes, &name, Neighbours::Of(path), expected, encoding)
    }

    /// Reads the bytes of a file that errors call `name`.
    pub fn read(
        bytes: Bytes,
        name: &str,
        neighbours: Neighbours,
        expected: Expected,
        encoding: Option<TextEncoding>,
    ) -> Result<GameFile> {
        let (head, bytes) = head_of(bytes, name)?;
        match archive_of(&head, neighbours.own_ending(), name, expected)? {
            Some((game, archive)) => {
                let records = (archive.read)(bytes, neighbours).map_err(|error| error.at(name))?;
                Ok(GameFile::new(game, records, expected))
            }
            None => GameFile::of_lines(Lines::new(bytes, name, encoding)?, expected),
        }
    }

    /// Reads a text.
    pub fn of_lines(lines: Lines, expected: Expected) -> Result<GameFile> {
        let mut lines = lines.with_whole_beginning()?;
        let game = game_of_text(&lines.beginning()?, lines.name(), expected)?;
        let records = unwrapped(&game, game.read_lines(lines)?);
        Ok(GameFile::new(game, records, expected))
    }

    /// A file of these records.
    pub fn new(game: AnyGame, records: Stream, expected: Expected) -> GameFile {
        GameFile { game, records, takes_any: matches!(expected, Expected::Any(_)) }
    }

    /// Plays each game.
    pub fn replayed(self) -> impl Iterator<Item = Replayed> + Send + use<> {
        let GameFile { game, records, takes_any } = self;
        records.map(move |record| {
            let named = record.as_ref().ok().filter(|it| takes_any && it.tag("Game") != Some(game.spec()));
            Replayed::new(named.and_then(named_rules).as_ref().unwrap_or(&game), record)
        })
    }
}

/// Without tags each line is a game, unless some line is none and all of them together are one.
fn unwrapped(game: &AnyGame, mut records: Stream) -> Stream {
    let first = Vec::from_iter(records.by_ref().take(MOST_LINES + 1));
    let lines = first.iter().map(|record| record.as_ref().ok().filter(|it| it.tags.is_empty()));
    let is_legal = |record: &Record| Replayed::main_line(game, Ok(record.clone())).error.is_none();
    if let Some(lines) = lines.collect::<Option<Vec<_>>>().filter(|it| (2..=MOST_LINES).contains(&it.len())) {
        let warning =
            format!("its {} lines are read as one game, since they are no games alone", lines.len());
        let moves = joined(lines.iter().map(|line| line.moves.clone()));
        let whole = Record { moves, line: lines[0].line, warnings: vec![warning], ..Record::default() };
        if is_legal(&whole) && !lines.into_iter().all(is_legal) {
            return Box::new(std::iter::once(Ok(whole)));
        }
    }
    Box::new(first.into_iter().chain(records))
}

/// The lines as one. A line break may be inside a move.
fn joined(lines: impl Iterator<Item = Line>) -> Line {
    let mut whole = Line::default();
    for line in lines {
        whole.last_annotations().append(line.before);
        for node in line.moves {
            match whole.moves.last_mut().filter(|last| last.annotations.is_empty()) {
                Some(last) => {
                    last.text.extend([" ", &node.text]);
                    last.annotations = node.annotations;
                }
                None => whole.moves.push(node),
            }
        }
    }
    whole
}
