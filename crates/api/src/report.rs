//! The standings of a results file, as an answer, as a page and as exported games.

use std::path::{Path, PathBuf};

use plyforge_arena::Standings;
use plyforge_arena::report::{Archive, Export, GameRecord, Selection, html};
use plyforge_files::Mark;
use plyforge_registry::AnyGame;

use crate::outputs::{Force, marked_draft};
use crate::{Context, Error};

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct ReportOptions {
    /// Write the report, with charts, as one page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the games: as rows to a .csv, as JSON Lines to a .json or .jsonl, in the game's format to a .ggf, .transcript, .pdn, .pgn or .mat, and otherwise as records
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Only this game, counted from 1, which is shown in full
    #[arg(long = "game", value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub numbers: Vec<u64>,
    /// Only this player's games
    #[arg(long = "name", value_name = "PLAYER")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub force: Force,
}

/// Reads a results file, and writes the outputs that the options ask for. `on_game` is shown each selected game.
pub fn report(
    db: &Path,
    options: &ReportOptions,
    context: &Context,
    on_game: &mut dyn FnMut(&AnyGame, &GameRecord),
) -> Result<Standings, Error> {
    let archive = Archive::open(db)?;
    let game = &archive.game;
    let mut outputs = options.force.outputs().reading([db]);
    let [page_mark, export_mark] = ["report", "export"].map(|kind| Mark::new(kind, game.spec()));
    let claim_page = |path| marked_draft(&mut outputs, path, "page", &page_mark, "");
    let page = options.html.as_deref().map(claim_page).transpose()?;
    let mut export = None;
    if let Some(path) = &options.export {
        let format = Export::new(path, game, export_mark.text())?;
        let heading = format.heading(game);
        let mut draft = marked_draft(&mut outputs, path, "file", &export_mark, &heading)?;
        draft.write(heading)?;
        export = Some((format, draft));
    }

    let selection = Selection { numbers: options.numbers.clone(), names: options.names.clone() };
    let standings = archive.read(&selection, &context.watch, &mut |record| {
        on_game(game, record);
        let Some((format, draft)) = &mut export else { return Ok(()) };
        Ok(draft.write(&format.write(record)?)?)
    })?;
    export.map_or(Ok(()), |(_, draft)| draft.finish())?;
    if let Some(mut page) = page {
        let title = format!("{}: {}", db.file_stem().unwrap_or_default().display(), game.spec());
        page.write(html(&title, &page_mark.text(), &standings, &archive.settings()))?;
        page.finish()?;
    }

    let is_whole = selection.numbers.is_empty() && selection.names.is_empty();
    if let Some(planned) = archive.planned().filter(|&planned| is_whole && standings.games < planned) {
        context.warn(&format!("the file has {} of the {planned} games that were planned", standings.games));
    }
    Ok(standings)
}
