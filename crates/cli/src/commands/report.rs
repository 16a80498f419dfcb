//! `plyforge report`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use plyforge_arena::Error;
use plyforge_arena::report::{Archive, Export, GameRecord, Selection, TABLES, html};
use plyforge_core::Seat;
use plyforge_core::text::printable;
use plyforge_engine::AnyGame;
use plyforge_files::Mark;

use crate::console::{Console, Status};
use crate::outputs::{Force, marked_draft};
use crate::show::{board, standings};

#[derive(clap::Args)]
pub struct Arguments {
    /// A results file
    db: PathBuf,
    /// Write the report, with charts, as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games: as rows to a .csv, as JSON Lines to a .json or .jsonl, in the game's format to a .ggf, .transcript, .pdn, .pgn or .mat, and otherwise as records
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Print one table as CSV
    #[arg(long, value_name = "TABLE", num_args = 0..=1, default_missing_value = "standings", conflicts_with = "json",
        value_parser = PossibleValuesParser::new(TABLES.map(|table| table.0)))]
    csv: Option<String>,
    /// Only this game, counted from 1, which is shown in full
    #[arg(long = "game", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Vec<u64>,
    /// Only this player's games
    #[arg(long = "name", value_name = "PLAYER")]
    names: Vec<String>,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: &Arguments, console: &Console) -> anyhow::Result<Status> {
    let archive = Archive::open(&arguments.db)?;
    let mut outputs = arguments.force.outputs().reading([&arguments.db]);
    let [page_mark, export_mark] = ["report", "export"].map(|kind| Mark::new(kind, archive.game.spec()));
    let page = arguments
        .html
        .as_deref()
        .map(|path| marked_draft(&mut outputs, path, "page", &page_mark, ""))
        .transpose()?;
    let mut export = None;
    if let Some(path) = &arguments.export {
        let format = Export::new(path, &archive.game, export_mark.text())?;
        let heading = format.heading(&archive.game);
        let mut draft = marked_draft(&mut outputs, path, "file", &export_mark, &heading)?;
        draft.write(heading)?;
        export = Some((format, draft));
    }

    let (selection, mut shown) =
        (Selection { numbers: arguments.games.clone(), names: arguments.names.clone() }, Vec::new());
    let visit = &mut |game: &GameRecord| {
        shown.extend((!selection.numbers.is_empty()).then(|| (game.to_json(), in_full(&archive.game, game))));
        let Some((format, draft)) = &mut export else { return Ok(()) };
        draft.write(&format.write(game)?).map_err(|error| Error::Failed(error.to_string()))
    };
    let result = console.working("", || archive.read(&selection, &console.watch, visit))?;
    export.map_or(Ok(()), |(_, draft)| draft.finish())?;
    if let Some(mut page) = page {
        let title =
            format!("{}: {}", arguments.db.file_stem().unwrap_or_default().display(), archive.game.spec());
        page.write(html(&title, &page_mark.text(), &result, &archive.settings()))?;
        page.finish()?;
    }

    let is_whole = selection.numbers.is_empty() && selection.names.is_empty();
    if let Some(planned) = archive.planned().filter(|&planned| is_whole && result.games < planned) {
        console.warn(&format!("the file has {} of the {planned} games that were planned", result.games));
    }
    match TABLES.iter().find(|table| Some(table.0) == arguments.csv.as_deref()) {
        Some((_, build)) => console.write(&build(&result).to_csv())?,
        None if selection.numbers.is_empty() => {
            standings::print(console, &result, &TABLES.map(|table| table.0))?
        }
        None => {
            let (records, texts): (Vec<_>, Vec<_>) = shown.into_iter().unzip();
            let as_json = || {
                plyforge_engine::json::merged([
                    serde_json::json!(result),
                    serde_json::json!({ "records": records }),
                ])
            };
            console.answer(as_json, || texts.join("\n\n"))?;
        }
    }
    Ok(Status::Done)
}

fn in_full(game: &AnyGame, record: &GameRecord) -> String {
    let seats = record
        .players()
        .into_iter()
        .enumerate()
        .map(|(seat, name)| format!("{}: {name}", game.seat_name(Seat::new(seat))));
    let mut lines = vec![
        printable(&format!("Game {}. {}", record.number(), seats.collect::<Vec<_>>().join(", "))),
        format!("Moves: {}", record.position.move_names().join(", ")),
        board::position(game, record.position),
    ];
    if let Some((seat, fault)) = record.forfeit() {
        lines.push(printable(&format!(
            "{} forfeits ({}): {}",
            game.seat_name(*seat),
            fault.cause.name(),
            fault.detail
        )));
        lines.extend(fault.errors.lines().map(|line| format!("  {}", printable(line))));
    }
    lines.join("\n")
}
