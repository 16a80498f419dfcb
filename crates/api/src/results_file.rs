//! A results file as a file of games.

use std::path::Path;
use std::sync::mpsc::sync_channel;

use plyforge_analysis::{Expected, GameFile};
use plyforge_arena::report::{Archive, Selection};
use plyforge_core::{Error, InputError, Result};
use plyforge_search::Watch;

/// The games that are read before their turn.
const AHEAD: usize = 64;

/// Opens a file that errors call `name`.
pub(crate) fn open(path: &Path, name: &str, expected: Expected) -> Result<GameFile> {
    let as_input = |error: Error| InputError::new(error.to_string());
    let game = expected.accept(Archive::open(path).map_err(as_input)?.game, name)?;
    let (path, (sender, records)) = (path.to_owned(), sync_channel(AHEAD));
    // A results file shows its games to a visitor, so a thread hands them over. It ends when they are no longer taken.
    let hand_over = move || {
        let send = |record| sender.send(record).map_err(|_| Error::Failed(String::new()));
        let (all, watch) = (Selection::default(), Watch::default());
        let read =
            Archive::open(&path).and_then(|it| it.read(&all, &watch, &mut |game| send(Ok(game.to_record()))));
        read.map(drop).or_else(|error| send(Err(as_input(error))))
    };
    std::thread::Builder::new().spawn(hand_over).map_err(|error| as_input(error.into()))?;
    Ok(GameFile::new(game, Box::new(records.into_iter()), expected))
}
