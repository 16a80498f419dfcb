//! One side's checkers, on points counted in its own direction: it moves from 24 toward 1.

use std::ops::{Index, IndexMut};

use plyforge_core::{Result, bail, ensure};

pub(crate) const CHECKERS: u8 = 15;
pub(crate) const OFF: u8 = 0;
/// A point is `BAR - point` to the opponent.
pub(crate) const BAR: u8 = 25;
/// Sets of points.
pub(crate) const HOME: u32 = 0b111_1110;
pub(crate) const POINTS: u32 = (1 << BAR) - 2;

/// The checkers that are off, on each point, and on the bar. The rest is padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Side([u8; 32]);

impl Index<u8> for Side {
    type Output = u8;

    #[inline]
    fn index(&self, point: u8) -> &u8 {
        &self.0[usize::from(point % 32)]
    }
}

impl IndexMut<u8> for Side {
    #[inline]
    fn index_mut(&mut self, point: u8) -> &mut u8 {
        &mut self.0[usize::from(point % 32)]
    }
}

impl Side {
    pub(crate) fn start() -> Side {
        let mut side = Side::default();
        (side[24], side[13], side[8], side[6]) = (2, 5, 3, 5);
        side
    }

    /// The points, the bar among them, that have at least `count` checkers.
    #[inline]
    pub(crate) fn with(&self, count: u8) -> u32 {
        const ONES: u64 = 0x0101_0101_0101_0101;
        // The addition sets the top bit of each such byte, and the product gathers those bits.
        let eight = |bytes: &[u8; 8]| {
            ((u64::from_le_bytes(*bytes) + ONES * u64::from(128 - count)) >> 7 & ONES)
                .wrapping_mul(0x0102_0408_1020_4080)
                >> 56
        };
        self.0.as_chunks().0.iter().rev().fold(0, |points, bytes| points << 8 | eight(bytes) as u32)
            & !(1 << OFF)
    }

    #[inline]
    pub(crate) fn shift(&mut self, from: u8, to: u8) {
        self[from] -= 1;
        self[to] += 1;
    }

    /// The pips that it still has to move.
    #[inline]
    pub(crate) fn pips(&self) -> u32 {
        self.0.iter().zip(0..).map(|(&count, point)| u32::from(count) * point).sum()
    }
}

/// Whether a checker has still to pass one of the other side's.
#[inline]
pub(crate) fn have_contact(own: &Side, other: &Side) -> bool {
    own.with(1).checked_ilog2() > Some(mirrored(other.with(1)).trailing_zeros())
}

/// Refuses checkers that cannot stand so, and counts those that are missing as borne off.
pub(crate) fn completed(mut sides: [Side; 2]) -> Result<[Side; 2]> {
    for side in &mut sides {
        let count: u32 = (1..=BAR).map(|point| u32::from(side[point])).sum();
        ensure!(count <= CHECKERS.into(), "impossible position: a side has more than 15 checkers");
        side[OFF] = CHECKERS - count as u8;
    }
    let [own, other] = sides;
    if let Some(point) = each(own.with(1) & mirrored(other.with(1)) & POINTS).next() {
        bail!("impossible position: both sides are on the mover's point {point}");
    }
    ensure!(
        own[OFF] < CHECKERS,
        "impossible position: the side to move has already borne all its checkers off"
    );
    Ok(sides)
}

/// The same points as the opponent counts them. The bar becomes point 0.
#[inline]
pub(crate) fn mirrored(points: u32) -> u32 {
    points.reverse_bits() >> (31 - BAR)
}

/// The points of a set, highest first.
#[inline]
pub(crate) fn each(mut points: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let highest = points.checked_ilog2()?;
        points ^= 1 << highest;
        Some(highest as u8)
    })
}
