//! `plyforge find`.

use std::time::{Duration, Instant};

use anyhow::Result;
use plyforge_api::collection::Collection;
use plyforge_api::find::{ReadPosition, find};
use plyforge_api::position::PositionOptions;
use plyforge_registry::AnyGame;

use crate::console::{Console, Status};
use crate::games_file::{GamesFiles, Reporter};
use crate::show::numbers::count;

/// Lines that come faster than this are written together.
const WRITE_PERIOD: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    games: GamesFiles,
    #[command(flatten)]
    typed: PositionOptions,
    /// Write the games in this format: record, or the game's own ggf, transcript, pdn, pgn, mat or sgf
    #[arg(long, value_name = "FORMAT", conflicts_with = "json")]
    to: Option<String>,
}

pub fn run(Arguments { games, typed, to }: &Arguments, console: &Console) -> Result<Status> {
    let (game, context) = (AnyGame::new(&games.game)?, console.context());
    let mut reporter = Reporter::new(&game, to.as_deref(), console)?;
    typed.warning(&game).inspect(|warning| console.warn(warning));
    let position: ReadPosition = &|rules| typed.read(rules);
    let stored = Collection::new(&game, &games.selection, &context);
    let (mut total, mut has_failed) = (0, false);
    let (mut lines, mut written) = (String::new(), None::<Instant>);
    console.working("", || -> Result<()> {
        for found in find(&game, stored, typed.is_given().then_some(position)) {
            let found = match found {
                Ok(found) => found,
                Err(fault) => {
                    has_failed = true;
                    console.write(&std::mem::take(&mut lines))?;
                    reporter.fault(&fault)?;
                    continue;
                }
            };
            total += 1;
            if to.is_some() {
                let replayed = found.replayed.with_tree();
                reporter.warn(&found.place, &replayed);
                reporter.write(&found.place, &replayed.record)?;
                continue;
            }
            reporter.warn(&found.place, &found.replayed);
            let listing = found.listing(typed.is_given());
            let line = if console.json { listing.to_json()? } else { listing.to_text() };
            lines.extend([&line, "\n"]);
            if written.is_none_or(|last| last.elapsed() > WRITE_PERIOD) {
                console.write(&std::mem::take(&mut lines))?;
                written = Some(Instant::now());
            }
        }
        console.write(&lines)
    })?;
    // The count goes to standard error, so that the output has a line for each game and no other.
    if total > 0 && to.is_none() && !console.json || total == 0 && !has_failed {
        console.tell(&format!("{} game{} found", count(total), if total == 1 { "" } else { "s" }));
    }
    Ok(reporter.finish())
}
