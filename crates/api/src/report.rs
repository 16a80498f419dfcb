//! The standings of a results file, as an answer, as a page, as exported games and as feedback.

mod feedback;

use std::path::{Path, PathBuf};

use plyforge_arena::Standings;
use plyforge_arena::report::{Archive, Export, GameRecord, Pairings, Selection, html};
use plyforge_core::{Error, ensure};
use plyforge_files::Mark;
use plyforge_registry::AnyGame;

use self::feedback::FeedbackFolder;
use crate::outputs::{Force, marked_draft};
use crate::records::LeftOut;
use crate::{Context, parse};

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct ReportOptions {
    /// Write the report, with charts and games, as one page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the games: as rows to a .csv, as JSON Lines to a .json or .jsonl, in the game's format to a .ggf, .transcript, .pdn, .pgn or .mat, and otherwise as records
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Write a page for each entrant, and marks.csv, into this folder
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
    /// The moves that the feedback's review looks ahead [default: up to 6, or 2 with chance]
    #[arg(long, value_name = "N", value_parser = parse::depth)]
    pub depth: Option<u32>,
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
    let is_whole = options.numbers.is_empty() && options.names.is_empty();
    ensure!(
        is_whole || options.feedback.is_none(),
        "--feedback is about all the games; leave out --game and --name"
    );
    ensure!(
        options.depth.is_none() || options.feedback.is_some(),
        "--depth is for the review that --feedback makes"
    );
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
    let claim_folder = |folder| FeedbackFolder::claim(folder, &archive, &mut outputs);
    let mut feedback = options.feedback.as_deref().map(claim_folder).transpose()?;
    let mut pairings = Pairings::default();
    let mut left_out = LeftOut::default();

    let selection = Selection { numbers: options.numbers.clone(), names: options.names.clone() };
    let standings = archive.read(&selection, &context.watch, &mut |record| {
        on_game(game, record);
        if page.is_some() {
            pairings.add(record);
        }
        feedback.iter_mut().for_each(|feedback| feedback.add(record));
        let Some((format, draft)) = &mut export else { return Ok(()) };
        Ok(draft.write(&format.write(record, |parts| left_out.add(parts))?)?)
    })?;
    if let Some((format, draft)) = export {
        draft.finish()?;
        left_out.warning(format.format_name()).inspect(|warning| context.warn(warning));
    }
    let title = format!("{}: {}", db.file_stem().unwrap_or_default().display(), game.spec());
    if let Some(mut page) = page {
        page.write(html(&title, &page_mark.text(), &standings, &archive.settings(), &pairings))?;
        page.finish()?;
    }
    feedback.map_or(Ok(()), |feedback| feedback.finish(&title, &standings, options.depth, context))?;

    if let Some(planned) = archive.planned().filter(|&planned| is_whole && standings.games < planned) {
        context.warn(&format!("the file has {} of the {planned} games that were planned", standings.games));
    }
    Ok(standings)
}
