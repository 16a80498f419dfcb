//! [`Lanes`] for the portable path: one board in an ordinary register.

use std::hint::select_unpredictable as select;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use plyforge_core::simd::Portable;

use super::lanes::{Lanes, MOST_LANES};
use super::{Kernel, last_flips};

/// One board.
#[derive(Clone, Copy)]
pub(crate) struct One(pub u64);

/// Defines methods that are always inlined.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $result)? $body
    )*};
}

macro_rules! operators {
    ($($trait:ident $name:ident $operation:ident),*) => {$(
        impl $trait for One {
            type Output = One;
            methods! { fn $name(self, other: One) -> One { One(self.0.$operation(other.0)) } }
        }
    )*};
}

operators!(Add add wrapping_add, Sub sub wrapping_sub, BitAnd bitand bitand, BitOr bitor bitor, BitXor bitxor bitxor);

impl Not for One {
    type Output = One;
    methods! { fn not(self) -> One { One(!self.0) } }
}

impl Shl<u32> for One {
    type Output = One;
    methods! { fn shl(self, distance: u32) -> One { One(self.0 << distance) } }
}

impl Shr<u32> for One {
    type Output = One;
    methods! { fn shr(self, distance: u32) -> One { One(self.0 >> distance) } }
}

impl Lanes for One {
    const COUNT: usize = 1;

    methods! {
        fn splat(self, bits: u64) -> One { One(bits) }
        fn load(self, from: &[u64; MOST_LANES]) -> One { One(from[0]) }
        fn store(self, to: &mut [u64; MOST_LANES]) { to[0] = self.0 }
        fn compress(self, _: u32) -> One { self }
        fn negatives(self) -> u32 { (self.0 >> 63) as u32 }
        fn zeros(self) -> u32 { (self.0 == 0).into() }
        fn if_negative(self, then: One, otherwise: One) -> One { select(self.negatives() == 1, then, otherwise) }
        fn if_zero(self, then: One, otherwise: One) -> One { select(self.0 == 0, then, otherwise) }
        fn shift_up(self, distances: One) -> One { One(self.0.wrapping_shl(distances.0 as u32)) }
        fn count(self) -> One { One(self.0.count_ones().into()) }
        fn square(self) -> One { One(self.0.trailing_zeros().into()) }
        fn times(self, factor: u32) -> One { One(self.0.wrapping_mul(factor.into())) }
        fn store_shorts(self, to: &mut [u16; MOST_LANES]) { to[0] = self.0 as u16 }
        fn moves(self, other: One) -> One { One(Portable.moves(self.0, other.0)) }
        fn flips(self, other: One, square: One) -> One { One(Portable.flips(self.0, other.0, square.0 as u32)) }
        fn last_flips(self, other: One, square: One) -> [One; 2] {
            let by_own = last_flips(self.0, square.0 as u32);
            [One(by_own as u64), One(if by_own == 0 { last_flips(other.0, square.0 as u32) as u64 } else { 0 })]
        }
    }
}
