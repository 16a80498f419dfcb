//! The results that a file gives to rate: it is a table, or any file of games.

use std::path::Path;

use plyforge_analysis::words::split_line;
use plyforge_analysis::{Expected, GameFile, Replayed, holds_games, is_archive};
use plyforge_arena::ratings::Sheet;
use plyforge_core::{Payoffs, Result};
use plyforge_files::kind;
use plyforge_files::text::{Lines, head_of, open_bytes};
use plyforge_records::{Neighbours, Record};
use plyforge_registry::AnyGame;

use crate::{Context, collection};

/// Reads a file. With `header`, the first row of a table is not a game.
pub fn read(path: &Path, header: bool, context: &Context) -> Result<Sheet> {
    let (expected, (bytes, name)) = (Expected::Any(None), open_bytes(path)?);
    let (head, bytes) = head_of(bytes, &name)?;
    if kind::is_database(&head) && path.is_file() {
        return of_games(collection::open(path, expected, context.encoding)?, context);
    }
    if is_archive(&head) {
        return of_games(
            GameFile::read(bytes, &name, Neighbours::Of(path), expected, context.encoding)?,
            context,
        );
    }
    let mut lines = Lines::new(bytes, &name, context.encoding)?.with_whole_beginning()?;
    let beginning = lines.beginning()?;
    if Sheet::has_result_column(&beginning) || !holds_games(&beginning) {
        return Sheet::read(lines, header);
    }
    of_games(GameFile::of_lines(lines, expected)?, context)
}

fn of_games(file: GameFile, context: &Context) -> Result<Sheet> {
    let (mut sheet, mut passed_over) = (Sheet::default(), 0);
    for (record, number) in file.records.zip(1..).take_while(|_| !context.watch.is_stopped()) {
        let line = record.as_ref().map_or(0, |record| record.line);
        let added = match result_of(&file.game, record) {
            Ok(Some((names, payoffs))) => sheet.add_game(&names, payoffs.as_slice()),
            Ok(None) => {
                passed_over += 1;
                continue;
            }
            Err(error) => Err(error),
        };
        if let Err(error) = added {
            let (named, error) = split_line(error);
            sheet.add_error(named.unwrap_or(line), error.at(format!("game {number}")))?;
        }
    }
    if passed_over > 0 {
        sheet.warnings.push(format!(
            "games without a result or without two different players are passed over: {passed_over}"
        ));
    }
    sheet.warn(0);
    Ok(sheet)
}

/// A game's players and its result, if it has both. A recorded result counts, whatever the moves are.
fn result_of(game: &AnyGame, record: Result<Record>) -> Result<Option<(Vec<String>, Payoffs)>> {
    let record = record?;
    let names = Vec::from_iter(record.players().map(str::to_owned));
    let payoffs = match record.payoffs().filter(|payoffs| payoffs.len() == names.len()) {
        Some(payoffs) => Some(Payoffs::new(&payoffs)),
        None => {
            let replayed = Replayed::main_line(game, Ok(record));
            replayed.error.clone().map_or(Ok(replayed.payoffs()), Err)?
        }
    };
    let are_different =
        names.iter().enumerate().all(|(seat, name)| name != "?" && !names[..seat].contains(name));
    Ok(payoffs
        .filter(|payoffs| are_different && payoffs.as_slice().len() == names.len())
        .map(|it| (names, it)))
}
