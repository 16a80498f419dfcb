//! Several boards in one register, one in each 64-bit lane, so that the solver can work on a batch of positions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// The most lanes of any path.
pub(crate) const MOST_LANES: usize = 8;

/// A `u64` in each lane. A value proves that its instructions exist, and so each constructor takes one.
/// Sums and differences wrap.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The number of lanes.
    const COUNT: usize;

    fn splat(self, bits: u64) -> Self;
    fn load(self, from: &[u64; MOST_LANES]) -> Self;
    fn store(self, to: &mut [u64; MOST_LANES]);

    /// The lanes whose bits are set in `chosen`, moved to the front. The others are unspecified.
    fn compress(self, chosen: u32) -> Self;
    /// A bit for each lane that is negative.
    fn negatives(self) -> u32;
    /// A bit for each lane that is zero.
    fn zeros(self) -> u32;
    /// `then` in the lanes that are negative, and `otherwise` in the rest.
    fn if_negative(self, then: Self, otherwise: Self) -> Self;
    /// `then` in the lanes that are zero, and `otherwise` in the rest.
    fn if_zero(self, then: Self, otherwise: Self) -> Self;

    /// Shifts each lane toward its high bits by its own distance, which is below 64.
    fn shift_up(self, distances: Self) -> Self;
    /// The number of bits in each lane.
    fn count(self) -> Self;
    /// The product with a factor. Neither half of a lane may overflow into the other.
    fn times(self, factor: u32) -> Self;
    /// Stores the low 16 bits of each lane.
    fn store_shorts(self, to: &mut [u16; MOST_LANES]);

    /// As [`Kernel::moves`](super::Kernel::moves), for the owner of `self`.
    fn moves(self, other: Self) -> Self;
    /// As [`Kernel::flips`](super::Kernel::flips), for the owner of `self`.
    fn flips(self, other: Self, square: Self) -> Self;
    /// How many discs the owner of `self` would flip by moving to the only empty square, and how many `other` would.
    /// The second is unspecified unless the first is zero.
    fn last_flips(self, other: Self, square: Self) -> [Self; 2];

    /// The lowest bit of each lane.
    #[inline(always)]
    fn lowest(self) -> Self {
        self & (self.splat(0) - self)
    }

    /// The number of the only bit in each lane.
    #[inline(always)]
    fn square(self) -> Self {
        (self - self.splat(1)).count()
    }

    /// Each lane's bits within a mask.
    #[inline(always)]
    fn within(self, mask: u64) -> Self {
        self & self.splat(mask)
    }

    /// Each lane's bits within `preferred` if it has any there, and otherwise all its bits.
    #[inline(always)]
    fn prefer(self, preferred: Self) -> Self {
        (self & preferred).if_zero(self, self & preferred)
    }
}
