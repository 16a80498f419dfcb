//! `plyforge review`.

use std::path::PathBuf;

use anyhow::Result;
use plyforge_api::outputs::Force;
use plyforge_api::review::{ReviewOptions, ReviewPage, review_record};
use plyforge_arena::report::{Cell, ReviewReport, Table};
use plyforge_core::printable;
use plyforge_registry::AnyGame;
use serde_json::json;

use crate::console::{Console, Status};
use crate::games_file::GamesFile;
use crate::show::table::table;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFile,
    #[command(flatten)]
    options: ReviewOptions,
    /// Also write the review, with a graph, as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(Arguments { games, options, html, force }: Arguments, console: &Console) -> Result<Status> {
    let game = AnyGame::new(&games.game)?;
    let (options, context) = (ReviewOptions { seed: console.seed, ..options }, console.context());
    let mut page = html.map(|path| ReviewPage::new(&path, &game, Some(&games.file), force)).transpose()?;
    let mut status = Status::Done;
    for (replayed, number) in games.read(&game, console)?.take_while(|_| !console.watch.is_stopped()) {
        if let Some(error) = &replayed.error {
            let message = format!("game {number}, {error}");
            match console.json {
                true => console.print(&json!({ "number": number, "error": message }).to_string())?,
                false => console.tell(&printable(&format!("error: {message}"))),
            }
            status = Status::BadInput;
            continue;
        }
        let review = console
            .working(&format!("game {number}"), || review_record(&replayed, number, &options, &context))?;
        if !console.watch.is_stopped() {
            console.answer(&review, || as_text(&review.report))?;
            page.iter_mut().for_each(|page| page.add(&replayed, &review));
        }
    }
    page.map_or(Ok(()), ReviewPage::finish)?;
    Ok(status.max(console.finish()))
}

fn as_text(reviewed: &ReviewReport) -> String {
    let show = |sides, it: Table| {
        table(sides, it.rows.iter().map(|row| row.iter().map(Cell::text).map(str::to_owned).collect()))
    };
    let (moves, players) = (show("><<><>><", reviewed.moves()), show("<", reviewed.players()));
    let turning_point = printable(&reviewed.turning_point());
    format!("{}\n{}\n\n{moves}\n\n{players}\n\n{turning_point}\n", reviewed.heading, reviewed.legend())
}
