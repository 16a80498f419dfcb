//! `plyforge report`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use plyforge_analysis::words;
use plyforge_api::drawing;
use plyforge_api::json::merged;
use plyforge_api::report::{ReportOptions, report};
use plyforge_arena::report::{GameRecord, TABLES};
use plyforge_core::{Turn, printable};
use plyforge_registry::AnyGame;
use serde_json::json;

use crate::console::{Console, Status};
use crate::show::standings;

#[derive(clap::Args)]
pub struct Arguments {
    /// A results file
    db: PathBuf,
    /// Print one table as CSV
    #[arg(long, value_name = "TABLE", num_args = 0..=1, default_missing_value = "standings", conflicts_with = "json",
        value_parser = PossibleValuesParser::new(TABLES.map(|table| table.0)))]
    csv: Option<String>,
    #[command(flatten)]
    options: ReportOptions,
}

pub fn run(Arguments { db, csv, options }: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let shows_games = !options.numbers.is_empty();
    let (mut records, mut texts) = (Vec::new(), Vec::new());
    let mut keep = |game: &AnyGame, record: &GameRecord| {
        if shows_games {
            records.push(record.to_json());
            texts.push(in_full(game, record));
        }
    };
    let result = console.working("", || report(db, options, &console.context(), &mut keep))?;
    match TABLES.iter().find(|table| Some(table.0) == csv.as_deref()) {
        Some((_, build)) => console.write(&build(&result).to_csv())?,
        None if shows_games => {
            console.answer(merged([json!(result), json!({ "records": records })]), || texts.join("\n\n"))?
        }
        None => standings::print(console, &result, &TABLES.map(|table| table.0))?,
    }
    Ok(console.finish())
}

fn in_full(game: &AnyGame, record: &GameRecord) -> String {
    let seats = game.seat_names().into_iter().zip(record.players());
    let seats = seats.map(|(seat, name)| format!("{seat}: {name}"));
    let mut lines = vec![
        printable(&format!("Game {}. {}", record.number(), seats.collect::<Vec<_>>().join(", "))),
        format!("Moves: {}", record.position.move_names().join(", ")),
        drawing::position(game, record.position),
    ];
    if let Some((seat, fault)) = record.forfeit() {
        let side = game.seat_name(*seat);
        lines.push(printable(&format!("{side} forfeits ({}): {}", fault.cause.name(), fault.detail)));
        lines.extend(fault.errors.lines().map(|line| format!("  {}", printable(line))));
    }
    if let Some(payoffs) = record.adjudication() {
        lines.push(format!("{} It was adjudicated.", words::turn(game, Turn::Over(payoffs))));
    }
    lines.join("\n")
}
