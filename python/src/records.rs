//! Files of games.

use std::path::PathBuf;
use std::sync::Arc;

use plyforge_analysis::{Expected, GameFile, Replayed, SavedGame};
use plyforge_api::collection;
use plyforge_api::records::Conversion;
use plyforge_core::{InputError, Result, bail};
use plyforge_files::text::{Lines, TextEncoding};
use plyforge_records::{Annotations, Comment, Line, MOST_LEVELS, Mark, Node, Record};
use pyo3::prelude::*;

use crate::errors::{OrRaise, guarded};
use crate::game::{Game, State};
use crate::options::Keywords;
use crate::task::BackgroundTask;

type Tags = Vec<(String, String)>;
/// The last state, the players, the payoffs, the tags, the tree as JSON, the warnings and the error.
type ReadGame = (State, Vec<String>, Option<Vec<f64>>, Tags, Option<String>, Vec<String>, Option<String>);
/// The last state, the players, the payoffs, any other tags, and the tree.
pub type PlayedGame = (Py<State>, Vec<String>, Option<Vec<f64>>, Tags, Option<Tree>);

/// A `Line` of `plyforge._tree`.
pub struct Tree(Line);

impl FromPyObject<'_, '_> for Tree {
    type Error = PyErr;

    fn extract(line: Borrowed<PyAny>) -> PyResult<Tree> {
        read_line(&line, 0).map(Tree)
    }
}

fn read_line(line: &Bound<PyAny>, level: usize) -> PyResult<Line> {
    if level > MOST_LEVELS {
        return Err(InputError::new(format!("variations nest more than {MOST_LEVELS} deep"))).or_raise();
    }
    let node = |node: PyResult<Bound<PyAny>>| {
        let node = node?;
        let (annotations, is_unplayable) =
            (read_annotations(&node, level)?, node.getattr("unplayable")?.extract()?);
        Ok(Node { annotations, is_unplayable, ..Node::new(node.getattr("move")?.extract::<String>()?) })
    };
    let moves = line.getattr("moves")?.try_iter()?.map(node).collect::<PyResult<_>>()?;
    Ok(Line { before: read_annotations(line, level)?, moves, after: read_comments(&line.getattr("after")?)? })
}

fn read_comments(texts: &Bound<PyAny>) -> PyResult<Vec<Comment>> {
    let comments = texts.extract::<Vec<String>>()?.into_iter().map(Comment::from);
    Ok(comments.filter(|comment| !comment.text().is_empty()).collect())
}

fn read_annotations(owner: &Bound<PyAny>, level: usize) -> PyResult<Annotations> {
    let marks = owner.getattr("marks")?.extract::<Vec<String>>()?.into_iter().map(Mark::try_from);
    let variations = owner.getattr("variations")?.try_iter()?.map(|line| read_line(&line?, level + 1));
    Ok(Annotations {
        marks: marks.collect::<Result<_>>().or_raise()?,
        comments: read_comments(&owner.getattr("comments")?)?,
        variations: variations.collect::<PyResult<_>>()?,
    })
}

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
        let file = match path {
            Some(path) => collection::open(&path, Expected::Game(&any), encoding)?,
            None => GameFile::of_lines(Lines::of(text)?, Expected::Game(&any))?,
        };
        // A tree without annotations says no more than the position does.
        let trim = |mut replayed: Replayed| {
            let moves = std::mem::take(&mut replayed.record.moves);
            (replayed, moves.is_annotated().then(|| serde_json::json!(moves).to_string()))
        };
        Ok(Vec::from_iter(file.replayed().take_while(|_| !watch.is_stopped()).map(trim)))
    };
    let convert = |(replayed, tree): (Replayed, Option<String>)| {
        let names = replayed.names().into_iter().map(str::to_owned).collect();
        let payoffs = replayed.payoffs().map(|payoffs| payoffs.as_slice().to_vec());
        let Replayed { game: rules, position, record, error } = replayed;
        let game =
            if rules == game.get().any { game.clone_ref(py) } else { Py::new(py, Game { any: rules })? };
        let error = error.map(|error| error.to_string());
        Ok((State { game, position }, names, payoffs, record.tags, tree, record.warnings, error))
    };
    let games = task.run(py, read, |_| Ok(()))?;
    guarded(|| games.into_iter().map(convert).collect())
}

/// Games as the text of a file, and a warning about what its format has left out.
#[pyfunction]
pub fn write_records(games: Vec<PlayedGame>, format: &str) -> PyResult<(String, Option<String>)> {
    let Some(first) = games.first() else { return Ok((String::new(), None)) };
    let mut conversion = Conversion::new(first.0.get().rules(), format).or_raise()?;
    let mut text = String::new();
    for (played, number) in games.into_iter().zip(1..) {
        let known = played.0.get().rules().format_named(format);
        let written = guarded(|| Ok(known.and_then(|_| conversion.write(&record_of(played)?))))?;
        text += &written.map_err(|error| error.at(format!("game {number}"))).or_raise()?;
    }
    Ok((text, conversion.warning()))
}

/// The record of a game.
pub fn record_of((state, players, payoffs, tags, tree): PlayedGame) -> Result<Record> {
    let state = state.get();
    let game = state.rules();
    if payoffs.as_ref().is_some_and(|it| it.len() != game.seats() || !it.iter().all(|it| it.is_finite())) {
        bail!("payoffs are a number for each seat");
    }
    let tags = payoffs.map(|payoffs| Record::payoffs_tag(&payoffs)).into_iter().chain(tags).collect::<Tags>();
    // A name that the tags have already is no player's spec.
    let given = Record { tags, ..Record::default() };
    let is_named = players.iter().enumerate().all(|(seat, name)| given.player(seat).unwrap_or("?") == name);
    let saved = SavedGame {
        players: if is_named { Vec::new() } else { players },
        ..SavedGame::new(state.position.clone())
    };
    plyforge_api::records::record_of(game, &saved, given.tags, tree.map(|tree| tree.0).unwrap_or_default())
}
