//! The shape of the board, and the bit tricks that depend on it.
//!
//! Bits run up each column, from the left. A spare bit on top of each column is never set, so a
//! shifted line cannot wrap into the next column, and a carry stops there.

use std::fmt::Debug;

use crate::lanes::Kernel;
use crate::{Bits, Word};

/// A board's size, as masks.
pub trait Shape: Copy {
    /// An integer with room for it, or a vector of those.
    type Bits: Word;
    /// Whether it is [`Standard`].
    const IS_STANDARD: bool = false;

    /// The number of columns.
    fn width(&self) -> u32;
    /// The number of rows.
    fn height(&self) -> u32;
    /// The lowest row.
    fn bottom(&self) -> Self::Bits;
    /// The top row and every second row below it.
    fn top_parity(&self) -> Self::Bits;

    /// Every square.
    #[inline(always)]
    fn squares(&self) -> Self::Bits {
        (self.bottom() << self.height()).minus(self.bottom())
    }

    /// The shifts that step along a row and along the two diagonals.
    #[inline(always)]
    fn sideways(&self) -> [u32; 3] {
        [self.height() + 1, self.height(), self.height() + 2]
    }

    /// The lowest empty square of each column that has one.
    #[inline(always)]
    fn playable(&self, all: Self::Bits) -> Self::Bits {
        all.plus(self.bottom()) & self.squares()
    }

    /// The squares higher than one of `marks` in its column.
    #[inline(always)]
    fn above(&self, marks: Self::Bits) -> Self::Bits {
        // A carry runs from the lowest mark to the top, and clears the squares on its way.
        ((self.squares() & !self.squares().plus(marks) | marks) << 1) & self.squares()
    }

    /// The first stone of each line of four.
    #[inline(always)]
    fn fours(&self, stones: Self::Bits) -> Self::Bits {
        let pairs = stones & stones >> 1;
        let mut fours = pairs & pairs >> 2;
        for step in self.sideways() {
            let pairs = stones & stones >> step;
            fours = fours | pairs & pairs >> (2 * step);
        }
        fours
    }

    /// The empty squares that would give the stones a line of four.
    #[inline(always)]
    fn threats(&self, stones: Self::Bits, all: Self::Bits) -> Self::Bits {
        let mut threats = stones << 1 & stones << 2 & stones << 3;
        for step in self.sideways() {
            let (before, after) = (stones << step, stones >> step);
            threats = threats | before & stones << (2 * step) & (stones << (3 * step) | after);
            threats = threats | after & stones >> (2 * step) & (stones >> (3 * step) | before);
        }
        threats & (self.squares() ^ all)
    }
}

/// The shape of a single board.
pub trait Board: Shape<Bits: Bits> + Debug + Send + Sync + 'static {
    /// The squares of one column.
    #[inline(always)]
    fn column(&self, index: u32) -> Self::Bits {
        (Self::Bits::ONE << self.height()).minus(Self::Bits::ONE) << (index * (self.height() + 1))
    }

    /// One square; row 0 is the lowest.
    #[inline(always)]
    fn square(&self, column: u32, row: u32) -> Self::Bits {
        Self::Bits::ONE << (column * (self.height() + 1) + row)
    }

    /// Whether four of the stones are in a line.
    #[inline(always)]
    fn has_four(&self, stones: Self::Bits) -> bool {
        self.fours(stones).any()
    }

    /// The bits, spare ones too, reflected left to right.
    #[inline(always)]
    fn mirror(&self, bits: Self::Bits) -> Self::Bits {
        let (stride, last) = (self.height() + 1, self.width() - 1);
        let first = (Self::Bits::ONE << stride).minus(Self::Bits::ONE);
        let mut image = Self::Bits::ZERO;
        // A fixed count unrolls, and repeats are harmless.
        for column in 0..Self::Bits::COLUMNS as u32 {
            let column = column.min(last);
            image = image | (bits >> (column * stride) & first) << ((last - column) * stride);
        }
        image
    }

    /// The same shape in every lane of a vector.
    #[inline(always)]
    fn splat<K: Kernel>(&self, kernel: K) -> Custom<<Self::Bits as Bits>::Vector<K>> {
        let (bottom, top_parity) = (self.bottom().splat(kernel), self.top_parity().splat(kernel));
        Custom { width: self.width(), height: self.height(), bottom, top_parity }
    }
}

impl<S: Shape<Bits: Bits> + Debug + Send + Sync + 'static> Board for S {}

/// Seven columns of six, known at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Standard;

impl Shape for Standard {
    type Bits = u64;
    const IS_STANDARD: bool = true;

    #[inline(always)]
    fn width(&self) -> u32 {
        7
    }

    #[inline(always)]
    fn height(&self) -> u32 {
        6
    }

    #[inline(always)]
    fn bottom(&self) -> u64 {
        ((1 << 49) - 1) / ((1 << 7) - 1)
    }

    #[inline(always)]
    fn top_parity(&self) -> u64 {
        self.bottom() * 0b10_1010
    }
}

/// Any size that fits in `B`, spare bits included.
#[derive(Clone, Copy, Debug)]
pub struct Custom<B> {
    width: u32,
    height: u32,
    bottom: B,
    top_parity: B,
}

impl<B: Bits> Custom<B> {
    pub(crate) fn new(width: u32, height: u32) -> Custom<B> {
        assert!(width as usize <= B::COLUMNS && width * (height + 1) <= 8 * size_of::<B>() as u32);
        let bottom = (0..width).fold(B::ZERO, |row, column| row | B::ONE << (column * (height + 1)));
        let top_parity = (0..height).rev().step_by(2).fold(B::ZERO, |rows, row| rows | bottom << row);
        Custom { width, height, bottom, top_parity }
    }
}

impl<B: Word> Shape for Custom<B> {
    type Bits = B;

    #[inline(always)]
    fn width(&self) -> u32 {
        self.width
    }

    #[inline(always)]
    fn height(&self) -> u32 {
        self.height
    }

    #[inline(always)]
    fn bottom(&self) -> B {
        self.bottom
    }

    #[inline(always)]
    fn top_parity(&self) -> B {
        self.top_parity
    }
}
