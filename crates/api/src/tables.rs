//! Building, listing and checking the endgame tables in the cache.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use indicatif::{DecimalBytes, HumanDuration};
use plyforge_core::{Error, Result, cores, ensure, input_error};
use plyforge_files::quoted_path;
use plyforge_registry::AnyGame;
use plyforge_search::memory;
use plyforge_search::tablebase::{Part, PartFile, Progress, Tablebase, cache, unreadable};
use serde::Serialize;

use crate::{Context, parse};

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct TableOptions {
    /// The most pieces on the board; in Kimble, that each side has yet to bring home [default: 5, and in Kimble 4]
    #[arg(long, value_name = "N", value_parser = parse::depth)]
    pub pieces: Option<u32>,
    /// Threads to work with [default: one for each core, or as many as the memory allows]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
}

/// What the cache holds of one game's tables.
#[derive(Clone, Debug, Serialize)]
pub struct TableListing {
    /// The game's spec.
    pub game: String,
    /// The most pieces for which every part is there.
    pub pieces: Option<u32>,
    /// The parts that are there.
    pub parts: usize,
    /// The parts that a table which has been begun still lacks.
    pub missing: usize,
    /// The positions in the parts that are there.
    pub positions: u64,
    /// The size of their files.
    pub bytes: u64,
    /// No chance of winning in them is further than this from the truth. It is 0 in a game without chance.
    pub error: f64,
    /// Where they are.
    pub folder: String,
}

/// What it will take to build the parts that are missing or damaged.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// The game's spec.
    pub game: String,
    /// The size of the table.
    pub pieces: u32,
    /// The parts to build.
    pub parts: usize,
    /// The positions in them.
    pub positions: u64,
    /// The bytes of disk.
    pub disk: u64,
    /// The bytes of memory.
    pub memory: u64,
    /// The time.
    pub seconds: f64,
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (disk, memory) = (DecimalBytes(self.disk), DecimalBytes(self.memory));
        let time = HumanDuration(std::time::Duration::from_secs_f64(self.seconds));
        match self.parts {
            0 => write!(formatter, "There is nothing to build."),
            parts => write!(
                formatter,
                "Parts to build: {parts}. They take about {time}, {disk} of disk and {memory} of memory."
            ),
        }
    }
}

/// What a check has found.
#[derive(Clone, Debug, Serialize)]
pub struct TableCheck {
    /// The game's spec.
    pub game: String,
    /// The size of the table.
    pub pieces: u32,
    /// The positions that were compared with their successors.
    pub positions: u64,
    /// Those whose value does not follow from their successors'.
    pub wrong: u64,
}

/// One game's table of one size.
struct Table<'a> {
    tablebase: &'a Arc<dyn Tablebase>,
    pieces: u32,
    threads: usize,
}

fn tablebase(game: &AnyGame) -> Result<&Arc<dyn Tablebase>> {
    let none = || input_error!("{} has no tables; draughts and kimble:players=2 do", game.spec());
    game.plugin.tablebase.as_ref().ok_or_else(none)
}

impl<'a> Table<'a> {
    fn new(game: &'a AnyGame, options: &TableOptions) -> Result<Table<'a>> {
        let tablebase = tablebase(game)?;
        let sizes = tablebase.sizes()?;
        // A larger table that has been begun is gone on with, or mended.
        let begun =
            tablebase.parts(*sizes.end()).into_iter().filter(|part| tablebase.folder().has(&part.name));
        let pieces =
            options.pieces.unwrap_or(begun.map(|part| part.pieces).fold(tablebase.usual_size(), u32::max));
        let (least, most) = (sizes.start(), sizes.end());
        ensure!(
            sizes.contains(&pieces),
            "the tables of {} have {least} to {most} pieces, not {pieces}",
            game.spec()
        );
        let (parts, available) = (tablebase.parts(pieces), available_memory());
        let fits = |&threads: &usize| tablebase.memory(&parts, threads) <= available;
        let threads = options.threads.or_else(|| (1..=cores()).rev().find(fits)).unwrap_or(1);
        Ok(Table { tablebase, pieces, threads })
    }

    fn in_threads<T: Send>(&self, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        threads.map_err(|error| Error::Failed(format!("cannot start a thread: {error}")))?.install(work)
    }

    /// The parts that are not there, or whose checksums are wrong.
    fn missing_parts(&self, context: &Context) -> Vec<Part> {
        let mut parts = self.tablebase.parts(self.pieces);
        parts.retain(|part| {
            context.watch.set_note(format!("reading {}", part.name));
            let file = self.tablebase.folder().open(&part.name);
            file.is_none_or(|file| !context.watch.is_stopped() && file.all_bytes().is_none())
        });
        parts
    }

    fn estimate(&self, parts: &[Part]) -> Estimate {
        Estimate {
            game: self.tablebase.folder().game.clone(),
            pieces: self.pieces,
            parts: parts.len(),
            positions: parts.iter().map(|part| part.positions).sum(),
            disk: parts.iter().map(|part| part.bytes).sum(),
            memory: self.tablebase.memory(parts, self.threads),
            // Memory is too slow for many more threads to gain.
            seconds: parts.iter().map(|part| part.seconds).sum::<f64>()
                / self.threads.min(cores()).min(4) as f64,
        }
    }
}

/// Says what [`build`] would take.
pub fn estimate(game: &AnyGame, options: &TableOptions, context: &Context) -> Result<Estimate> {
    let table = Table::new(game, options)?;
    Ok(table.estimate(&table.missing_parts(context)))
}

fn available_memory() -> u64 {
    memory::available_mb().map_or(u64::MAX, |megabytes| (megabytes as u64) << 20)
}

fn check_room(estimate: &Estimate, folder: &Path) -> Result<(), Error> {
    let existing = std::path::absolute(folder)?.ancestors().find(|path| path.exists()).map(Path::to_owned);
    let free = fs4::available_space(existing.unwrap_or_default())?;
    let (disk, memory) = (DecimalBytes(estimate.disk), DecimalBytes(estimate.memory));
    ensure!(
        estimate.disk <= free,
        "the table needs {disk} of disk, and {} has {} free; PLYFORGE_CACHE can name another folder",
        quoted_path(folder),
        DecimalBytes(free)
    );
    let available = available_memory();
    ensure!(
        estimate.memory <= available,
        "the table needs {memory} of memory, and {} are available",
        DecimalBytes(available)
    );
    Ok(())
}

/// Builds the parts of a table that are missing or damaged, until it is stopped. It first tells what that will take.
pub fn build(game: &AnyGame, options: &TableOptions, context: &Context) -> Result<TableListing, Error> {
    let table = Table::new(game, options)?;
    let no_cache = || input_error!("there is no cache folder; name one in PLYFORGE_CACHE");
    let folder = table.tablebase.folder().path.as_ref().ok_or_else(no_cache)?;
    let parts = table.missing_parts(context);
    let (estimate, progress) = (table.estimate(&parts), Progress::new(&parts, &context.watch));
    check_room(&estimate, folder)?;
    context.inform(&estimate.to_string());
    progress.note("");
    table.in_threads(|| table.tablebase.build(&progress))?;
    Ok(listing(&**table.tablebase)?)
}

/// Compares a table's positions with their successors. Unless the options say, it takes the largest table that is there.
pub fn check(game: &AnyGame, options: &TableOptions, context: &Context) -> Result<TableCheck, Error> {
    let pieces = options.pieces.or(listing(&**tablebase(game)?)?.pieces);
    let table = Table::new(game, &TableOptions { pieces, ..*options })?;
    let parts = table.tablebase.parts(table.pieces);
    if let Some(part) = table.missing_parts(context).first() {
        return Err(unreadable(table.tablebase.folder(), &part.name));
    }
    let checked = table.in_threads(|| table.tablebase.check(&Progress::new(&parts, &context.watch)))?;
    Ok(TableCheck {
        game: game.spec().to_owned(),
        pieces: table.pieces,
        positions: checked.positions,
        wrong: checked.wrong,
    })
}

fn listing(tablebase: &dyn Tablebase) -> Result<TableListing> {
    let (folder, sizes) = (tablebase.folder(), tablebase.sizes()?);
    let parts = tablebase.parts(*sizes.end());
    let files = Vec::from_iter(parts.iter().map(|part| (part, folder.open(&part.name))));
    let present = || files.iter().filter_map(|(part, file)| Some((part, file.as_ref()?)));
    let missing =
        |pieces: u32| files.iter().filter(|(part, file)| part.pieces <= pieces && file.is_none()).count();
    Ok(TableListing {
        game: folder.game.clone(),
        pieces: sizes.take_while(|&pieces| missing(pieces) == 0).last(),
        parts: present().count(),
        missing: present().map(|(part, _)| part.pieces).max().map_or(0, missing),
        positions: present().map(|(part, _)| part.positions).sum(),
        bytes: present().map(|(_, file)| file.file_size()).sum(),
        error: present().map(|(_, file)| file.notes.error).fold(0.0, f64::max),
        folder: folder.path.as_ref().map(|path| path.to_string_lossy().into()).unwrap_or_default(),
    })
}

/// The tables in the cache, in the order of their games.
pub fn list() -> Vec<TableListing> {
    let inside =
        |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let game_of =
        |folder: &Path| inside(folder).find_map(|path| PartFile::open(&path)).map(|file| file.notes.game);
    let games =
        BTreeSet::from_iter(cache().iter().flat_map(|cache| inside(cache)).filter_map(|it| game_of(&it)));
    let listed = |spec: &String| listing(&**tablebase(&AnyGame::new(spec).ok()?).ok()?).ok();
    games.iter().filter_map(listed).filter(|listing| listing.parts > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_does_not_fit_the_disk_or_the_memory_is_refused() {
        let folder = std::env::temp_dir().join("not/yet/there");
        let refusal = |disk, memory| {
            let estimate = Estimate {
                game: String::new(),
                pieces: 5,
                parts: 1,
                positions: 1,
                disk,
                memory,
                seconds: 1.0,
            };
            check_room(&estimate, &folder).err().map(|error| error.to_string())
        };
        assert_eq!(refusal(1, 1), None);
        assert!(refusal(1 << 60, 1).unwrap().contains("of disk"));
        assert!(refusal(1, 1 << 60).unwrap().contains("of memory"));
    }
}
