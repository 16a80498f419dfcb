//! What one board and a vector of boards can both do. The solver's bit tricks are written once, for either.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// An integer, or several side by side in lanes. Nothing here looks from one lane into another.
#[allow(missing_docs)]
pub trait Word:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// A word of the same kind with this value. It needs an existing word, since only a vector proves that
    /// the processor has its instructions.
    fn constant(self, value: u64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The product, for a value below 2^32.
    fn times(self, factor: u32) -> Self;
    /// The number of bits that are set.
    fn ones(self) -> Self;
    /// `then` where a bit is set, and `otherwise` where none is.
    fn if_any(self, then: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn lowest(self) -> Self {
        self & self.constant(0).minus(self)
    }
}
