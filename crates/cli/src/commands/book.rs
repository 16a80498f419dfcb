//! `plyforge book`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Subcommand;
use plyforge_api::book::{self, BookOptions};
use plyforge_api::position::PositionOptions;
use plyforge_core::{InputError, printable};
use plyforge_records::book::Origin;
use plyforge_registry::AnyGame;
use plyforge_registry::book::{BookMove, Page};

use crate::console::{Console, Status};
use crate::show::numbers::{count, signed};
use crate::show::table::{headed, row};

#[derive(Subcommand)]
pub enum Arguments {
    /// Make a book from files of games or, without any, from a player's search or the solver
    Build {
        /// The game, such as othello
        game: String,
        #[command(flatten)]
        options: BookOptions,
    },
    /// Show a book's moves in a position
    Show {
        /// The game, such as othello
        game: String,
        /// The book's file [default: the book that comes with the game]
        book: Option<PathBuf>,
        #[command(flatten)]
        typed: PositionOptions,
    },
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Status> {
    match arguments {
        Arguments::Build { game, options } => build(&AnyGame::new(game)?, options, console),
        Arguments::Show { game, book, typed } => show(game, book.as_deref(), typed, console),
    }
}

fn build(game: &AnyGame, options: &BookOptions, console: &Console) -> Result<Status> {
    let on_error = |error: InputError| console.tell(&format!("error: {error}"));
    let built = console.working("", || book::build(game, options, &console.context(), &on_error))?;
    let Some(built) = built else { return Ok(console.finish()) };
    let from = built.games.map(|games| format!(" from {} games", count(games))).unwrap_or_default();
    let text = format!("{} positions{from}, in {}", count(built.positions as u64), built.book);
    console.answer(&built, || printable(&text))?;
    Ok(if built.skipped > 0 { Status::BadInput } else { console.finish() })
}

fn show(game: &str, book: Option<&Path>, typed: &PositionOptions, console: &Console) -> Result<Status> {
    let game = &AnyGame::new(game)?;
    let position = typed.read(game)?;
    let answer = book::show(game, book, &position)?;
    let Page { origin, opening, ref moves } = answer.page;
    let as_text = || {
        let score = |score: f64| match origin {
            Some(Origin::Records) | None => format!("{:.1}%", 100.0 * score),
            Some(Origin::Search) => format!("{score:+.2}"),
            Some(Origin::Solver) => signed(score),
        };
        let line = |it: &BookMove| {
            let games = it.games.map_or("-".to_owned(), |games| count(games.into()));
            let outcome = if origin == Some(Origin::Solver) { None } else { it.outcome };
            let score = outcome.map(|outcome| outcome.name().to_owned()).or(it.score.map(score));
            row![it.mv, games, score.as_deref().unwrap_or("-"), it.opening.unwrap_or_default()]
        };
        let heading =
            row!["move", "games", format!("score for {}", game.seat_name(position.viewpoint())), "name"];
        let rows = match moves.is_empty() {
            true => "The book has no move here.".to_owned(),
            false => headed("<>><", heading, moves.iter().map(line)),
        };
        opening.map(|name| format!("Opening: {name}\n")).unwrap_or_default() + &rows
    };
    console.answer(&answer, as_text).map(|()| Status::Done)
}
