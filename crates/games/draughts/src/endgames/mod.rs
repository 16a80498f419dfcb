//! Endgame tables: the result of every position of a few pieces, and the moves that it takes.
//!
//! Those of up to four pieces are built when first wanted, and are held in memory. Larger ones are built on request,
//! and are read from their files an entry at a time.

mod build;
mod huffman;
mod index;
mod lookup;
mod material;
mod packed;
mod retrograde;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Once, OnceLock};

use plyforge_core::{Error, Notation, Result, cores};
use plyforge_search::solve::{Endgames, Ending};
use plyforge_search::tablebase::{Checked, Part, PartFolder, Progress, Tablebase};

use self::index::Index;
use self::lookup::{Parts, Unpacked, ending};
use self::material::{MOST_PIECES, Material};
use self::packed::Packed;
use crate::variant::{VARIANTS, Variant};
use crate::{Draughts, State, draws};

/// The version of what the files' data mean.
const ENCODING: u32 = 1;
/// The tables of up to this many pieces are small.
const SMALL: u32 = 4;
/// Those of up to this many are unpacked in memory. Four would take over 40 MB more in each of a browser's workers.
const UNPACKED: u32 = if cfg!(target_family = "wasm") { SMALL - 1 } else { SMALL };

/// For each rule set: whether its small tables have been requested, and the tables.
static SMALL_TABLES: [(Once, OnceLock<Unpacked>); VARIANTS.len()] =
    [const { (Once::new(), OnceLock::new()) }; VARIANTS.len()];

/// The tables of one rule set.
pub(crate) struct EndgameTables {
    variant: &'static Variant,
    folder: PartFolder,
    small: &'static (Once, OnceLock<Unpacked>),
    /// The most pieces for which every part has been seen in the folder.
    pieces: AtomicU32,
    /// By each material's number, the files of the large tables, which are opened when they are first needed.
    files: OnceLock<Vec<OnceLock<Box<Packed>>>>,
}

impl EndgameTables {
    pub fn new(game: &Draughts) -> EndgameTables {
        let variant = &VARIANTS[game.index];
        EndgameTables {
            variant,
            folder: PartFolder::in_cache(&format!("draughts-{}", variant.name), game.spec(), ENCODING),
            small: &SMALL_TABLES[game.index],
            pieces: AtomicU32::new(SMALL),
            files: OnceLock::new(),
        }
    }

    fn largest(&self) -> u32 {
        // Six pieces on the large board have endings that are longer than an entry can count.
        if self.variant.board.size == 8 { MOST_PIECES } else { MOST_PIECES - 1 }
    }

    /// The most pieces that the tables hold. It looks for any that have been built since it was last asked.
    fn pieces(&self) -> u32 {
        let is_there = |pieces: u32| {
            // One look settles it for most users.
            self.folder.has(&Material([pieces - 1, 1, 0, 0]).name())
                && Material::all(pieces).iter().all(|it| it.pieces() < pieces || self.folder.has(&it.name()))
        };
        let known = self.pieces.load(Relaxed);
        let pieces =
            (known + 1..=self.largest()).take_while(|&pieces| is_there(pieces)).last().unwrap_or(known);
        self.pieces.store(pieces, Relaxed);
        pieces
    }
}

/// The small tables, with the large ones beside them.
struct Ready<'a>(&'a Unpacked, &'a EndgameTables);

impl Parts for Ready<'_> {
    fn variant(&self) -> &Variant {
        self.1.variant
    }

    fn index(&self) -> &Index {
        self.0.index()
    }

    #[inline]
    fn stored(&self, material: Material, place: usize) -> Option<u8> {
        if material.pieces() <= UNPACKED {
            return self.0.stored(material, place);
        }
        let files = self.1.files.get_or_init(|| (0..Material::NUMBERS).map(|_| OnceLock::new()).collect());
        let file = &files[material.number()];
        if file.get().is_none() {
            let _ = file.set(Box::new(build::open(&self.1.folder, self.index(), material)?));
        }
        file.get()?.entry(place)
    }
}

impl Endgames<Draughts> for EndgameTables {
    fn scope(&self) -> String {
        match self.pieces() {
            pieces if pieces == self.largest() => format!("up to {pieces} pieces"),
            pieces => format!(
                "up to {pieces} pieces, until `plyforge tables build {} --pieces {}` adds more",
                self.folder.game,
                pieces + 1
            ),
        }
    }

    fn distance(&self, state: &State) -> u32 {
        (state.own | state.other).count_ones().saturating_sub(self.pieces())
    }

    fn is_ready(&self) -> bool {
        let (asked, tables) = self.small;
        asked.call_once(|| {
            let (variant, folder) = (self.variant, self.folder.clone());
            let fetch = move || _ = tables.set(build::load_or_build(variant, &folder, UNPACKED));
            // Rayon's own threads may all be waiting for these tables.
            match rayon::ThreadPoolBuilder::new().num_threads(cores()).build() {
                Ok(threads) => threads.spawn(fetch),
                Err(_) => fetch(),
            }
        });
        tables.get().is_some()
    }

    #[inline]
    fn probe(&self, state: &State) -> Option<Ending> {
        let mut rest = state.own | state.other;
        (0..self.pieces.load(Relaxed)).for_each(|_| rest &= rest.wrapping_sub(1));
        if rest == 0 { Ready(self.small.1.get()?, self).entry(state).map(ending) } else { None }
    }

    fn shortest_count(&self) -> u32 {
        draws::shortest_count(self.variant).into()
    }

    fn has_as_long(&self, state: &State, other: &State) -> bool {
        state.countdown.is_as_long_as(other.countdown)
    }
}

impl Tablebase for EndgameTables {
    fn folder(&self) -> &PartFolder {
        &self.folder
    }

    fn sizes(&self) -> Result<RangeInclusive<u32>> {
        Ok(2..=self.largest())
    }

    fn usual_size(&self) -> u32 {
        SMALL + 1
    }

    fn parts(&self, pieces: u32) -> Vec<Part> {
        let index = Index::new(&self.variant.board);
        let part = |material: Material| {
            let positions = index.positions(material);
            let (name, pieces) = (material.name(), material.pieces());
            Part { name, pieces, positions, bytes: positions / 2, seconds: 2e-7 * positions as f64 }
        };
        Material::all(pieces).into_iter().map(part).collect()
    }

    fn memory(&self, parts: &[Part], threads: usize) -> u64 {
        build::memory(
            &Index::new(&self.variant.board),
            |name| parts.iter().any(|it| it.name == name),
            threads,
        )
    }

    fn build(&self, progress: &Progress) -> Result<(), Error> {
        build::build(self.variant, &self.folder, progress)
    }

    fn check(&self, progress: &Progress) -> Result<Checked, Error> {
        build::check(self.variant, &self.folder, progress)
    }
}
