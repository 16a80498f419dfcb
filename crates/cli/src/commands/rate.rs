//! `plyforge rate`.

use std::path::PathBuf;

use plyforge_arena::ratings::{Ratings, Sheet, USUAL_PRIOR};
use plyforge_arena::report::too_close;
use plyforge_core::{InputError, quoted, text};
use serde_json::{Value, json};

use crate::console::{Console, Status};
use crate::input::report;
use crate::show::table::{row, table};

#[derive(clap::Args)]
pub struct Arguments {
    /// A game a row: names in finishing order, and a tie as A=B; - is standard input
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// The draws against an average player that each is taken to have had; 0 is plain maximum likelihood
    #[arg(long, value_name = "X", default_value_t = USUAL_PRIOR, value_parser = prior, allow_negative_numbers = true)]
    prior: f64,
    /// The first row is not a game
    #[arg(long)]
    header: bool,
}

fn prior(text: &str) -> Result<f64, InputError> {
    let prior = text.parse().ok().filter(|prior| *prior == 0.0 || (1e-4..=1e6).contains(prior));
    prior.ok_or_else(|| InputError::new("a prior is 0, or from 0.0001 to 1000000"))
}

pub fn run(Arguments { file, prior, header }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let Sheet { names, results, errors, warnings, .. } = match &console.caller.results {
        Some(games) => Sheet::of_games(games)?,
        None => Sheet::read(text::Lines::open(file)?, *header)?,
    };
    errors.iter().try_for_each(|(line, error)| report(console, *line, error))?;
    if names.is_empty() {
        return Err(InputError::new(format!("{} holds no games", quoted(&file.to_string_lossy()))).into());
    }
    if let Some((a, b)) = results.unlinked(names.len(), false).filter(|_| *prior == 0.0) {
        let (a, b) = (quoted(&names[a]), quoted(&names[b]));
        let why = format!("{a} never matched or beat {b}, even through others");
        return Err(InputError::new(format!(
            "without a prior the ratings are not finite: {why}; leave out --prior 0"
        ))
        .into());
    }
    warnings.iter().for_each(|warning| console.warn(warning));

    let ratings = console.working("rating", || Ratings::fit(&results, &names, *prior, &console.watch));
    if console.watch.is_stopped() {
        return Ok(console.finish());
    }
    let games = results.games(names.len());
    let close: Vec<(String, String)> =
        ratings.too_close().into_iter().map(|(a, b)| (names[a].clone(), names[b].clone())).collect();
    let as_json = || {
        let player = |player: usize| {
            let [rating, low, high] = ratings.of(player);
            json!({ "name": names[player], "rank": ratings.rank(player), "games": games[player], "rating": rating, "rating_low": low, "rating_high": high })
        };
        json!({ "players": (0..names.len()).map(player).collect::<Value>(), "too_close": close })
    };
    let as_text = || {
        let line = |&player: &usize| {
            let [rating, low, high] = ratings.of(player).map(|rating| rating.round() + 0.0);
            row![ratings.rank(player), names[player], rating, low, high, games[player]]
        };
        let rows = [row!["rank", "player", "rating", "low", "high", "games"]]
            .into_iter()
            .chain(ratings.ranking().iter().map(line));
        let sentences: String =
            too_close(&close).iter().map(|line| format!("\n{}", text::printable(line))).collect();
        format!("Ratings, with 95% intervals\n{}{sentences}", table("><", rows))
    };
    console.answer(as_json, as_text)?;
    Ok(if errors.is_empty() { Status::Done } else { Status::BadInput })
}
