//! `plyforge review`.

use std::path::PathBuf;

use anyhow::Result;
use plyforge_api::collection::{Collection, Fault};
use plyforge_api::outputs::Force;
use plyforge_api::review::{ReviewOptions, ReviewPage, ReviewedGame, SummaryAnswer, no_totals, review_games};
use plyforge_arena::report::{Cell, ReviewReport, Table, TotalsReport};
use plyforge_core::printable;
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::games_file::{GamesFiles, Reporter};
use crate::show::table::table;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFiles,
    #[command(flatten)]
    options: ReviewOptions,
    /// Give only the totals: each player's loss by phase of the game, and their worst moves
    #[arg(long)]
    summary: bool,
    /// Write the games in this format, with the review as comments and variations: record, ggf, pdn, pgn or sgf
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["json", "summary"])]
    to: Option<String>,
    /// Also write the review as one page, with a graph and a board for each mistake
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(
    Arguments { games, options, summary, to, html, force }: Arguments,
    console: &Console,
) -> Result<Status> {
    let game = AnyGame::new(&games.game)?;
    let (options, context) = (ReviewOptions { seed: console.seed, ..options }, console.context());
    let mut reporter = Reporter::new(&game, to.as_deref(), console)?;
    let mut page =
        html.map(|path| ReviewPage::new(&path, &game, &games.selection.files, force)).transpose()?;
    let mut totals = no_totals(&game);
    let stored = Collection::new(&game, &games.selection, &context);
    let mut reviews = review_games(&game, stored, &options, &context);
    while let Some(reviewed) = console.working("", || reviews.next()) {
        match &reviewed {
            Err(fault) if summary => reporter.tell(fault),
            Err(fault) => reporter.fault(fault)?,
            Ok(reviewed @ ReviewedGame { place, replayed, review }) => {
                reporter.warn(place, replayed);
                review.add_to(&mut totals);
                page.iter_mut().for_each(|page| page.add(replayed, review));
                if to.is_some() {
                    match reviewed.annotated() {
                        Ok(record) => reporter.write(place, &record)?,
                        Err(error) => reporter.tell(&Fault::Game(place.clone(), error)),
                    }
                } else if !summary {
                    console.answer(review, || place.heading(&as_text(&review.report)))?;
                }
            }
        }
    }
    if summary && totals.games > 0 || totals.games > 1 && to.is_none() && !console.json {
        console.answer(SummaryAnswer::from(&totals), || totals_as_text(&TotalsReport(totals.clone())))?;
    }
    page.map_or(Ok(()), ReviewPage::finish)?;
    Ok(reporter.finish())
}

fn show(sides: &str, it: &Table) -> String {
    table(sides, it.rows.iter().map(|row| row.iter().map(Cell::text).map(str::to_owned).collect()))
}

fn as_text(reviewed: &ReviewReport) -> String {
    let (moves, players) = (show("><<><>><", &reviewed.moves()), show("<", &reviewed.players()));
    let turning_point = printable(&reviewed.turning_point());
    format!("{}\n{}\n\n{moves}\n\n{players}\n\n{turning_point}\n", reviewed.heading, reviewed.legend())
}

fn totals_as_text(totals: &TotalsReport) -> String {
    let tables = totals.tables().into_iter().zip(["<", "<<", "<<>><<><"]).filter(|it| it.0.rows.len() > 1);
    totals.legend()
        + &String::from_iter(tables.map(|(it, sides)| format!("\n\n{}\n{}", it.title, show(sides, &it))))
}
