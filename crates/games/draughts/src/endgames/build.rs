//! Making the parts in their order, and checking them.

use plyforge_core::Error;
use plyforge_search::Watch;
use plyforge_search::tablebase::{Checked, PartFolder, Progress, unreadable};
use rayon::prelude::*;

use super::index::{Index, Layout};
use super::lookup::{Parts, Unpacked};
use super::material::{MOST_PIECES, Material};
use super::packed::{self, Packed};
use super::retrograde::{Unsolved, solve};
use crate::generator;
use crate::variant::Variant;

pub(super) fn open(folder: &PartFolder, index: &Index, material: Material) -> Option<Packed> {
    Packed::new(folder.open(&material.name())?, index.places(material))
}

/// The parts of up to so many pieces, in memory. One that is missing or damaged is built, and a cache that cannot be
/// written only costs time.
pub(super) fn load_or_build(variant: &'static Variant, folder: &PartFolder, pieces: u32) -> Unpacked {
    let mut all = Unpacked::new(variant);
    for level in Material::all(pieces).chunk_by(|a, b| a.level() == b.level()) {
        let build = |material: Material| {
            let solved =
                solve(&all, material, &Watch::default()).expect("no ending of so few pieces is too long");
            let _ =
                folder.create(&material.name()).and_then(|writer| packed::write(|| solved.entries(), writer));
            solved.entries().map(Option::unwrap_or_default).collect()
        };
        let entries = |&material: &Material| {
            open(folder, all.index(), material)
                .and_then(|file| file.unpack())
                .unwrap_or_else(|| build(material))
        };
        for (material, entries) in
            level.iter().zip(Vec::from_par_iter(level.par_iter().with_max_len(1).map(entries)))
        {
            all.parts[material.number()] = entries;
        }
    }
    all
}

/// The job's parts, level by level.
fn levels(is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<Material>> {
    let wanted = Vec::from_iter(Material::all(MOST_PIECES).into_iter().filter(|it| is_wanted(&it.name())));
    wanted.chunk_by(|a, b| a.level() == b.level()).map(<[Material]>::to_vec).collect()
}

/// The parts that a level leads to.
fn successors(level: &[Material]) -> Vec<Material> {
    let is_needed = |it: &Material| {
        it.pieces() < level[0].pieces() || level.iter().any(|from| from.crownings().any(|to| to == *it))
    };
    Material::all(MOST_PIECES).into_iter().filter(is_needed).collect()
}

/// About the most bytes that it takes to build the wanted parts.
pub(super) fn memory(index: &Index, is_wanted: impl Fn(&str) -> bool, threads: usize) -> u64 {
    let of_level = |level: &Vec<Material>| {
        // Two bytes for each place of each half, and up to one more for the file.
        let mut solving = Vec::from_iter(level.iter().map(|&material| 5 * index.half(material)));
        solving.sort_unstable();
        let unpacked = successors(level).into_iter().map(|material| index.places(material));
        unpacked.chain(solving.into_iter().rev().take(threads)).sum::<usize>() as u64
    };
    levels(is_wanted).iter().map(of_level).max().unwrap_or(0)
}

/// Has these parts in memory, and no others.
fn keep_only(all: &mut Unpacked, folder: &PartFolder, needed: &[Material]) -> Result<(), Error> {
    for material in Material::all(MOST_PIECES).into_iter().filter(|it| !needed.contains(it)) {
        all.parts[material.number()] = Vec::new();
    }
    let read = |&material: &Material| {
        let entries = open(folder, all.index(), material).and_then(|file| file.unpack());
        Ok((material, entries.ok_or_else(|| unreadable(folder, &material.name()))?))
    };
    let missing = needed.par_iter().filter(|material| all.parts[material.number()].is_empty());
    for (material, entries) in missing.map(read).collect::<Result<Vec<_>, Error>>()? {
        all.parts[material.number()] = entries;
    }
    Ok(())
}

/// Builds the job's parts, each on a thread of its own.
pub(super) fn build(
    variant: &'static Variant,
    folder: &PartFolder,
    progress: &Progress,
) -> Result<(), Error> {
    let mut earlier = Unpacked::new(variant);
    for level in levels(|name| progress.has(name)).iter().take_while(|_| !progress.watch.is_stopped()) {
        keep_only(&mut earlier, folder, &successors(level))?;
        level.par_iter().with_max_len(1).try_for_each(|&material| {
            let name = material.name();
            let writer = folder.create(&name)?;
            match solve(&earlier, material, progress.watch) {
                Ok(solved) => packed::write(|| solved.entries(), writer)?,
                Err(Unsolved::Stopped) => return Ok(()),
                Err(Unsolved::TooLong) => {
                    return Err(Error::Failed(format!(
                        "an ending of {name} has more moves than a table can count"
                    )));
                }
            }
            progress.finish(&name);
            Ok(())
        })?;
    }
    Ok(())
}

/// Compares every stored entry of the job's parts with those after the position's moves. A position in which a capture
/// is due is among those checked, since its entry is always taken from those.
pub(super) fn check(
    variant: &'static Variant,
    folder: &PartFolder,
    progress: &Progress,
) -> Result<Checked, Error> {
    let (mut all, mut found) = (Unpacked::new(variant), Vec::new());
    for level in levels(|name| progress.has(name)).iter().take_while(|_| !progress.watch.is_stopped()) {
        keep_only(&mut all, folder, &[&successors(level)[..], level].concat())?;
        found.par_extend(level.par_iter().with_max_len(1).map(|&material| {
            let (layout, mut checked) = (Layout::new(all.index(), material), Checked::default());
            for &side in material.sides() {
                layout.positions(variant, side, |_, state| {
                    let is_stored = generator::capturers(variant, state) == 0 && !progress.watch.is_stopped();
                    checked.wrong += u64::from(is_stored && all.entry(state) != all.backed_up(state));
                    checked.positions += 1;
                });
            }
            progress.finish(&material.name());
            checked
        }));
    }
    Ok(found.into_iter().sum())
}
