//! The jobs over many files of games. Each gives its answer as JSON.

use std::path::PathBuf;

use plyforge_analysis::PositionFile;
use plyforge_api::collection::{Collection, Fault, GameSelection};
use plyforge_api::explore::Opponent;
use plyforge_api::find::ReadPosition;
use plyforge_api::outputs::Force;
use plyforge_api::records::Conversion;
use plyforge_api::review::{ReviewOptions, ReviewPage, SummaryAnswer, no_totals, review_games};
use plyforge_api::{Context, parse};
use plyforge_core::{InputError, Result};
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::OrRaise;
use crate::game::{Game, State};
use crate::jobs::Session;
use crate::options::Keywords;

fn selection(keywords: &Keywords) -> PyResult<GameSelection> {
    let files: Vec<PathBuf> = keywords.value("files")?.unwrap_or_default();
    if files.is_empty() {
        return Err(InputError::new("name a file of games")).or_raise();
    }
    let (numbers, names) = (keywords.value("numbers")?, keywords.value("names")?);
    Ok(GameSelection { files, numbers: numbers.unwrap_or_default(), names: names.unwrap_or_default() })
}

fn engine(keywords: &Keywords) -> PyResult<ReviewOptions> {
    Ok(ReviewOptions {
        time: keywords.parsed("time", parse::time)?,
        depth: keywords.parsed("depth", parse::depth)?,
        threads: keywords.parsed("threads", parse::threads)?,
        hash: None,
        seed: keywords.parsed("seed", parse::seed)?,
    })
}

/// A position as it was asked for: a state or a text, and then some moves.
struct Asked {
    state: Option<AnyPosition>,
    text: Option<String>,
    moves: Option<String>,
}

impl Asked {
    fn new(keywords: &Keywords) -> PyResult<Asked> {
        let state = keywords.value::<Py<State>>("state")?.map(|state| state.get().position.clone());
        Ok(Asked { state, text: keywords.value("position")?, moves: keywords.value("moves")? })
    }

    fn is_given(&self) -> bool {
        self.state.is_some() || self.text.is_some() || self.moves.is_some()
    }

    fn read(&self, rules: &AnyGame) -> Result<AnyPosition> {
        let mut position = match (&self.state, &self.text) {
            (Some(state), _) if state.game_spec() == rules.spec() => state.clone(),
            (Some(_), _) => return Err(plyforge_search::another_game()),
            (_, Some(text)) => PositionFile::read_one(rules, text)?,
            _ => rules.start(),
        };
        position.play_text(self.moves.as_deref().unwrap_or_default()).map(|()| position)
    }
}

/// A damaged game is a warning, and any other fault ends the job.
fn pass_over(fault: Fault, context: &Context) -> Result<()> {
    match fault {
        Fault::Input(error) => return Err(error),
        damaged => context.warn(&damaged.to_string()),
    }
    Ok(())
}

#[pyfunction]
pub fn find(session: Session, game: &Game, keywords: Keywords) -> PyResult<String> {
    let (game, selection, asked) = (game.any.clone(), selection(&keywords)?, Asked::new(&keywords)?);
    let format: Option<String> = keywords.value("to")?;
    session.run(move |context, _| {
        let mut conversion = format.map(|format| Conversion::new(&game, &format)).transpose()?;
        let position: ReadPosition = &|rules| asked.read(rules);
        let (stored, mut games, mut text) =
            (Collection::new(&game, &selection, context), Vec::new(), String::new());
        for found in plyforge_api::find::find(&game, stored, asked.is_given().then_some(position)) {
            let Some(found) = found.map(Some).or_else(|fault| pass_over(fault, context).map(|()| None))?
            else {
                continue;
            };
            games.push(json!(found.listing(asked.is_given())));
            if let Some(conversion) = &mut conversion {
                text += &conversion
                    .write(&found.replayed.with_tree().record)
                    .map_err(|error| error.at(&found.place))?;
            }
        }
        conversion.as_ref().and_then(Conversion::warning).inspect(|warning| context.warn(warning));
        Ok(json!({ "games": games, "text": conversion.and(Some(text)) }))
    })
}

#[pyfunction]
pub fn explore(session: Session, game: &Game, keywords: Keywords) -> PyResult<String> {
    let (game, selection, asked) = (game.any.clone(), selection(&keywords)?, Asked::new(&keywords)?);
    let opponent = Opponent { name: selection.names.first().cloned(), side: keywords.value("side")? };
    let engine = engine(&keywords)?;
    session.run(move |context, _| {
        let (stored, on_fault) =
            (Collection::new(&game, &selection, context), &mut |fault| pass_over(fault, context));
        let explored = plyforge_api::explore::explore(
            &game,
            stored,
            &|it| asked.read(it),
            &opponent,
            context,
            on_fault,
        )?;
        Ok(explored.with_engine(&engine, context)?)
    })
}

#[pyfunction]
pub fn review_files(session: Session, game: &Game, keywords: Keywords) -> PyResult<String> {
    let (game, selection, options) = (game.any.clone(), selection(&keywords)?, engine(&keywords)?);
    let (html, force) = (keywords.value::<PathBuf>("html")?, Force { force: keywords.flag("force")? });
    let format: Option<String> = keywords.value("to")?;
    session.run(move |context, _| {
        let mut conversion = format.map(|format| Conversion::new(&game, &format)).transpose()?;
        let mut page = html.map(|path| ReviewPage::new(&path, &game, &selection.files, force)).transpose()?;
        let (mut totals, mut reviews, mut text) = (no_totals(&game), Vec::new(), String::new());
        for reviewed in review_games(&game, Collection::new(&game, &selection, context), &options, context) {
            let Some(it) = reviewed.map(Some).or_else(|fault| pass_over(fault, context).map(|()| None))? else { continue };
            it.review.add_to(&mut totals);
            page.iter_mut().for_each(|page| page.add(&it.replayed, &it.review));
            reviews.push(json!({ "file": it.place.file, "number": it.place.number, "review": it.review }));
            if let Some(conversion) = &mut conversion {
                text += &conversion.write(&it.annotated()?).map_err(|error| error.at(&it.place))?;
            }
        }
        conversion.as_ref().and_then(Conversion::warning).inspect(|warning| context.warn(warning));
        if !context.watch.is_stopped() {
            page.map_or(Ok(()), ReviewPage::finish)?;
        }
        Ok(json!({ "summary": SummaryAnswer::from(&totals), "games": reviews, "text": conversion.and(Some(text)) }))
    })
}
