//! `plyforge tables`.

use anyhow::Result;
use clap::Subcommand;
use indicatif::DecimalBytes;
use plyforge_api::tables::{self, TableListing, TableOptions};
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::show::numbers::count;
use crate::show::table::{headed, row};

#[derive(Subcommand)]
pub enum Arguments {
    /// Build a game's tables in the cache, going on from the parts that are there
    Build {
        /// The game, such as checkers or kimble:players=2
        game: String,
        #[command(flatten)]
        options: TableOptions,
        /// Only say how much time, disk and memory it would take
        #[arg(long)]
        estimate: bool,
    },
    /// List the tables in the cache
    List,
    /// Compare a table's positions with those after their moves; by default, in the largest table that is there
    Check {
        /// The game, such as checkers or kimble:players=2
        game: String,
        #[command(flatten)]
        options: TableOptions,
    },
}

pub fn run(arguments: &Arguments, console: &Console) -> Result<Status> {
    let context = console.context();
    match arguments {
        Arguments::Build { game, options, estimate: true } => {
            let estimate =
                console.working("", || tables::estimate(&AnyGame::new(game)?, options, &context))?;
            console.answer(&estimate, || estimate.to_string())?;
        }
        Arguments::Build { game, options, .. } => {
            show(
                &[console.working("", || tables::build(&AnyGame::new(game)?, options, &context))?],
                console,
            )?;
        }
        Arguments::List => show(&tables::list(), console)?,
        Arguments::Check { game, options } => {
            let found = console.working("", || tables::check(&AnyGame::new(game)?, options, &context))?;
            if !console.watch.is_stopped() {
                let [positions, wrong] = [found.positions, found.wrong].map(count);
                console.answer(&found, || format!("{positions} positions checked, {wrong} wrong"))?;
            }
            if found.wrong > 0 {
                return Ok(Status::Failed);
            }
        }
    }
    Ok(console.finish())
}

fn show(listings: &[TableListing], console: &Console) -> Result<()> {
    if console.json {
        return listings.iter().try_for_each(|listing| console.answer(listing, String::new));
    }
    let line = |it: &TableListing| {
        let pieces = it.pieces.map_or("-".to_owned(), |pieces| pieces.to_string());
        let parts = if it.missing > 0 {
            format!("{} of {}", it.parts, it.parts + it.missing)
        } else {
            it.parts.to_string()
        };
        let error =
            if it.error > 0.0 { format!("{:.5}", (it.error * 1e5).ceil() / 1e5) } else { "0".to_owned() };
        row![it.game, pieces, parts, count(it.positions), DecimalBytes(it.bytes), error, it.folder]
    };
    console.print(&match listings {
        [] => "The cache has no tables. `plyforge tables build GAME` makes them.".to_owned(),
        _ => headed(
            "<>>>>><",
            row!["game", "pieces", "parts", "positions", "size", "error", "folder"],
            listings.iter().map(line),
        ),
    })
}
