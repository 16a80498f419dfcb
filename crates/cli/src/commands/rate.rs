//! `plyforge rate`.

use std::path::PathBuf;

use plyforge_api::rate::{RateAnswer, RateOptions, Rating, rate};
use plyforge_api::results_sheet;
use plyforge_arena::report::too_close;
use plyforge_core::printable;
use plyforge_files::quoted_path;

use crate::console::{Console, Status};
use crate::input::report;
use crate::show::table::{headed, row};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file of games, a White,Black,Result table, or rows of names in finishing order with a tie as A=B; - is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    #[command(flatten)]
    options: RateOptions,
    /// The first row is not a game
    #[arg(long)]
    header: bool,
}

pub fn run(Arguments { file, options, header }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let sheet = results_sheet::read(file, *header, &console.context())?;
    sheet.errors.iter().try_for_each(|(line, error)| report(console, *line, error))?;
    let source = quoted_path(file);
    let rated = console.working("rating", || rate(&sheet, &source, options, &console.context()))?;
    if console.watch.is_stopped() {
        return Ok(console.finish());
    }
    console.answer(&rated, || as_text(&rated))?;
    Ok(if sheet.errors.is_empty() { Status::Done } else { Status::BadInput })
}

fn as_text(rated: &RateAnswer) -> String {
    let mut players = Vec::from_iter(&rated.players);
    players.sort_by_key(|&player| (player.rank, &player.name));
    let line = |player: &Rating| {
        let [rating, low, high] =
            [player.rating, player.rating_low, player.rating_high].map(|it| it.round() + 0.0);
        row![player.rank, player.name, rating, low, high, player.games]
    };
    let heading = row!["rank", "player", "rating", "low", "high", "games"];
    let table = headed("><", heading, players.into_iter().map(line));
    let sentences = too_close(&rated.too_close).into_iter().map(|line| format!("\n{}", printable(&line)));
    format!("Ratings, with 95% intervals\n{table}{}", String::from_iter(sentences))
}
