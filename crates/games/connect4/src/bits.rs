//! The integer that a board's squares are bits of.

use std::fmt::Debug;
use std::hash::Hash;

use crate::Word;
use crate::lanes::{Kernel, Lanes};

/// `u64` or `u128`.
#[allow(missing_docs)]
pub trait Bits: Word + Lanes<Self> + Ord + Hash + Debug + Send + Sync + Into<u128> + 'static {
    const ZERO: Self;
    const ONE: Self;
    /// The most columns that it has room for.
    const COLUMNS: usize;

    /// As many of these as a kernel handles at once.
    type Vector<K: Kernel>: Lanes<Self>;

    /// These bits in every lane.
    fn splat<K: Kernel>(self, kernel: K) -> Self::Vector<K>;
    fn count(self) -> i32;
    /// The place of the lowest bit.
    fn first(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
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
    ($integer:ty, $columns:expr, $vector:ty, $splat:expr) => {
        impl Bits for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const COLUMNS: usize = $columns;

            type Vector<K: Kernel> = $vector;

            #[inline(always)]
            fn splat<K: Kernel>(self, kernel: K) -> $vector {
                $splat(kernel, self)
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
        }

        impl Word for $integer {
            #[inline(always)]
            fn constant(self, value: u64) -> Self {
                value.into()
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, factor: u32) -> Self {
                self.wrapping_mul(factor.into())
            }

            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones().into()
            }

            #[inline(always)]
            fn if_any(self, then: Self, otherwise: Self) -> Self {
                std::hint::select_unpredictable(self != 0, then, otherwise)
            }
        }

        impl Lanes<$integer> for $integer {
            const COUNT: usize = 1;

            #[inline(always)]
            fn load(self, from: &[Self]) -> Self {
                from[0]
            }

            #[inline(always)]
            fn store(self, to: &mut [Self]) {
                to[0] = self;
            }

            #[inline(always)]
            fn has_bits(self) -> bool {
                self != 0
            }
        }
    };
}

bits!(u64, 8, K::Vector, K::splat);
bits!(u128, 9, u128, |_, bits| bits);
