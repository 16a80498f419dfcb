//! What a part's file holds: for each position, the chance that the side which is to roll wins, in 16 bits. With the
//! Pop-O-Matic there are six chances, one for each face that the die may show.

use plyforge_core::Error;
use plyforge_search::tablebase::{PartFile, PartFolder, unreadable};

use super::index::Goals;
use super::moves::FACES;
use crate::die::Die;

/// The stored number for a certain win.
pub(super) const CERTAIN: u16 = u16::MAX;

impl Die {
    /// The chances that are stored for each position.
    pub(super) fn stored_faces(self) -> usize {
        if self == Die::Fair { 1 } else { FACES }
    }

    /// The values that a position has right after one side's move, which depend on the face that it moved with. With a
    /// fair die, it matters only whether that was a six.
    pub(super) const fn planes(self) -> usize {
        if matches!(self, Die::Fair) { 2 } else { FACES }
    }

    /// Which of those goes with `face + 1`. A six has the last.
    #[inline(always)]
    pub(super) const fn plane(self, face: usize) -> usize {
        if matches!(self, Die::Fair) { face / (FACES - 1) } else { face }
    }
}

/// A chance from a part's file, unless it is damaged there. The die shows `face + 1`.
pub(super) fn chance(file: &PartFile, die: Die, place: usize, face: usize) -> Option<f64> {
    let first = 2 * (place * die.stored_faces() + face % die.stored_faces());
    let stored = u16::from_le_bytes(*file.bytes(first..first + 2)?.first_chunk()?);
    Some(f64::from(stored) / f64::from(CERTAIN))
}

/// Who has just moved: the side of the rows, or that of the columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mover {
    Rows,
    Columns,
}

/// A finished part in memory, as a part that leads to it needs it: the chances of the rows' side right after a move.
pub(super) struct Successor {
    /// No chance is further than this from the truth.
    pub error: f64,
    /// By row, plane and column.
    chances: Vec<u16>,
    planes: usize,
    columns: usize,
}

impl Successor {
    pub fn read(folder: &PartFolder, die: Die, goals: Goals, mover: Mover) -> Result<Successor, Error> {
        let ([rows, columns], planes) =
            ([goals.0, goals.1].map(|goal| goal.placings().tracks.len()), die.planes());
        let mut all = Successor { error: 0.0, chances: vec![0; rows * planes * columns], planes, columns };
        for (part, roller) in [(goals, Mover::Rows), (goals.mirror(), Mover::Columns)] {
            let missing = || unreadable(folder, &part.name());
            let file = folder.open(&part.name()).ok_or_else(missing)?;
            let mut positions =
                file.all_bytes().ok_or_else(missing)?.as_chunks().0.chunks_exact(die.stored_faces());
            all.error = all.error.max(file.notes.error);
            // Whoever has moved with a six rolls again.
            let own_planes = if roller == mover { planes - 1..planes } else { 0..planes - 1 };
            for (own, &track) in part.0.placings().tracks.iter().enumerate() {
                for (other, stored) in part.1.placings().beside(track).zip(&mut positions) {
                    for plane in own_planes.clone() {
                        let chance = u16::from_le_bytes(stored[plane.min(stored.len() - 1)]);
                        match roller {
                            Mover::Rows => all.chances[(own * planes + plane) * columns + other] = chance,
                            Mover::Columns => {
                                all.chances[(other * planes + plane) * columns + own] = CERTAIN - chance
                            }
                        }
                    }
                }
            }
        }
        Ok(all)
    }

    /// The chance in each column of a row.
    pub fn row(&self, row: usize, plane: usize) -> impl ExactSizeIterator<Item = f32> {
        let stored = &self.chances[(row * self.planes + plane) * self.columns..][..self.columns];
        stored.iter().map(|&chance| f32::from(chance) * (1.0 / f32::from(CERTAIN)))
    }
}
