//! Files of games.

use std::path::PathBuf;
use std::sync::Arc;

use plyforge_analysis::{Replayed, SavedGame};
use plyforge_core::{Result, bail};
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_records::Record;
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::game::{Game, State};
use crate::options::Keywords;
use crate::task::BackgroundTask;

type Tags = Vec<(String, String)>;
/// The last state, the players, the payoffs, the tags, the warnings and the error.
type ReadGame = (State, Vec<String>, Option<Vec<f64>>, Tags, Vec<String>, Option<String>);
/// The last state, the players, the payoffs and any other tags.
pub type PlayedGame = (Py<State>, Vec<String>, Option<Vec<f64>>, Tags);

/// The games of a file or, without one, of a text.
#[pyfunction]
pub fn read_records(
    py: Python,
    game: Py<Game>,
    path: Option<PathBuf>,
    text: String,
    keywords: Keywords,
) -> PyResult<Vec<ReadGame>> {
    let encoding = keywords.parsed("encoding", TextEncoding::named)?;
    let (any, task) = (game.get().any.clone(), Arc::<BackgroundTask>::default());
    let watch = task.watch.clone();
    let read = move |_| {
        let goes_on = |_: &Replayed| !watch.is_stopped();
        Ok(match path {
            Some(path) => Vec::from_iter(Replayed::all(&any, &path, encoding)?.take_while(goes_on)),
            None => Vec::from_iter(Replayed::all_in(&any, Lines::of(text)?)?.take_while(goes_on)),
        })
    };
    let convert = |replayed: Replayed| {
        let names = replayed.names().into_iter().map(str::to_owned).collect();
        let payoffs = replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec());
        let Replayed { game: rules, position, record, error } = replayed;
        let game =
            if rules == game.get().any { game.clone_ref(py) } else { Py::new(py, Game { any: rules })? };
        let error = error.map(|error| error.to_string());
        Ok((State { game, position }, names, payoffs, record.tags, record.warnings, error))
    };
    task.run(py, read, |_| Ok(()))?.into_iter().map(convert).collect()
}

/// Games as the text of a file.
#[pyfunction]
pub fn write_records(games: Vec<PlayedGame>, format: &str) -> PyResult<String> {
    let Some(first) = games.first() else { return Ok(String::new()) };
    let mut write = (first.0.get().rules().format_named(format).or_raise()?.writer)();
    let mut text = String::new();
    for (played, number) in games.into_iter().zip(1..) {
        let known = played.0.get().rules().format_named(format);
        let written = known.and_then(|_| write(&record_of(played)?));
        text += &written.map_err(|error| error.at(format!("game {number}"))).or_raise()?;
    }
    Ok(text)
}

/// The record of a game.
pub fn record_of((state, players, payoffs, tags): PlayedGame) -> Result<Record> {
    let state = state.get();
    let game = state.rules();
    if payoffs.as_ref().is_some_and(|it| it.len() != game.seats() || !it.iter().all(|it| it.is_finite())) {
        bail!("payoffs are a number for each seat");
    }
    let is_word = |name: &str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    if let Some((name, _)) = tags.iter().find(|(name, _)| !is_word(name)) {
        bail!("a tag's name is a word, not {}", plyforge_core::quoted(name));
    }
    let mut record = Record::default();
    for (name, value) in payoffs.map(|payoffs| Record::payoffs_tag(&payoffs)).into_iter().chain(tags) {
        if record.tag(&name).is_none() {
            record.tags.push((name, value));
        }
    }
    Ok(SavedGame { players, ..SavedGame::new(state.position.clone()) }.record_with(game, record.tags))
}
