//! The integer that a board's squares are bits of.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// `u64` or `u128`.
#[allow(missing_docs)]
pub trait Bits:
    Copy
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + Into<u128>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const ZERO: Self;
    const ONE: Self;
    /// How many columns the solver handles in one pass. Eight words fill a vector.
    const LANES: usize;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn count(self) -> i32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self::ZERO.minus(self)
    }

    /// These bits if `condition` holds, and otherwise none.
    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::ZERO }
    }

    /// The low word and the high one.
    #[inline(always)]
    fn words(self) -> [u64; 2] {
        let wide: u128 = self.into();
        [wide as u64, (wide >> 64) as u64]
    }
}

macro_rules! bits {
    ($integer:ty, $lanes:expr) => {
        impl Bits for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const LANES: usize = $lanes;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }
        }
    };
}

bits!(u64, 8);
bits!(u128, 9);
