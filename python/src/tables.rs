//! The jobs that build, list and check endgame tables.

use plyforge_api::parse;
use plyforge_api::tables::{self, TableOptions};
use pyo3::prelude::*;

use crate::game::Game;
use crate::jobs::Session;
use crate::options::Keywords;

fn options(keywords: &Keywords) -> PyResult<TableOptions> {
    Ok(TableOptions {
        pieces: keywords.parsed("pieces", parse::depth)?,
        threads: keywords.parsed("threads", parse::threads)?,
    })
}

#[pyfunction]
pub fn build_tables(session: Session, game: &Game, keywords: Keywords) -> PyResult<String> {
    let (game, options) = (game.any.clone(), options(&keywords)?);
    session.run(move |context, _| tables::build(&game, &options, context))
}

#[pyfunction]
pub fn estimate_tables(session: Session, game: &Game, keywords: Keywords) -> PyResult<String> {
    let (game, options) = (game.any.clone(), options(&keywords)?);
    session.run(move |context, _| Ok(tables::estimate(&game, &options, context)?))
}

#[pyfunction]
pub fn check_tables(session: Session, game: &Game, keywords: Keywords) -> PyResult<String> {
    let (game, options) = (game.any.clone(), options(&keywords)?);
    session.run(move |context, _| tables::check(&game, &options, context))
}

#[pyfunction]
pub fn list_tables(session: Session) -> PyResult<String> {
    session.run(|_, _| Ok(tables::list()))
}
