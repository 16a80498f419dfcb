//! Several boards in one vector register.

#[cfg(target_arch = "x86_64")]
mod x86;

use plyforge_core::simd::{Portable, Simd};

use crate::Word;

/// A word whose lanes are each a `B`.
pub trait Lanes<B>: Word {
    /// The number of lanes.
    const COUNT: usize;

    /// A word of the same kind with the first of these in its lanes.
    fn load(self, from: &[B]) -> Self;
    /// Writes its lanes to the start of the slice.
    fn store(self, to: &mut [B]);
    /// Whether a bit is set in any lane.
    fn has_bits(self) -> bool;
}

/// A vector path.
pub trait Kernel: Simd {
    /// Its widest word.
    type Vector: Lanes<u64>;

    /// The bits in every lane.
    fn splat(self, bits: u64) -> Self::Vector;
}

/// Most nodes have few moves, so without wide vectors it is quicker to take them one by one.
impl Kernel for Portable {
    type Vector = u64;

    #[inline(always)]
    fn splat(self, bits: u64) -> u64 {
        bits
    }
}

/// Its two lanes are too few.
#[cfg(target_arch = "aarch64")]
impl Kernel for plyforge_core::simd::Neon {
    type Vector = u64;

    #[inline(always)]
    fn splat(self, bits: u64) -> u64 {
        bits
    }
}
