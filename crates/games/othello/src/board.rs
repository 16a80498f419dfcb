//! The shape of the board. Bit `8 * row + column` is a square of the 8x8 board, and the smaller
//! boards lie in its middle, so that one set of kernels serves every size.

/// Every square but those of the left and right edges.
pub(crate) const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
pub(crate) const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
pub(crate) const RIGHT_EDGE: u64 = LEFT_EDGE << 7;
/// The four squares that are taken from the start.
pub(crate) const CENTRE: u64 = 0x0000_0018_1800_0000;

/// A board's size, as masks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Board {
    pub size: usize,
    pub squares: u64,
    /// The number of squares.
    pub area: i32,
    pub corners: u64,
    /// The outermost squares, corners included.
    pub rim: u64,
    /// The left and right edges.
    pub sides: u64,
    /// The top and bottom edges.
    pub ends: u64,
}

impl Board {
    pub(crate) fn new(size: usize) -> Board {
        let mut board =
            Board { size, squares: 0, area: (size * size) as i32, corners: 0, rim: 0, sides: 0, ends: 0 };
        let at_edge = |line| line == 0 || line == size - 1;
        board.squares = board.mask(|_, _| true);
        board.sides = board.mask(|_, column| at_edge(column));
        board.ends = board.mask(|row, _| at_edge(row));
        (board.corners, board.rim) = (board.sides & board.ends, board.sides | board.ends);
        board
    }

    /// The squares whose row and column pass a test.
    pub(crate) fn mask(&self, test: impl Fn(usize, usize) -> bool) -> u64 {
        let indices = (0..self.size * self.size).filter(|index| test(index / self.size, index % self.size));
        indices.map(|index| 1 << self.bit_of(index)).sum()
    }

    /// The bit of a square, given its place when this board is read row by row.
    pub(crate) fn bit_of(&self, index: usize) -> u32 {
        let margin = (8 - self.size) / 2;
        (8 * (index / self.size + margin) + index % self.size + margin) as u32
    }

    /// Undoes `bit_of`.
    pub(crate) fn index_of(&self, bit: u32) -> usize {
        let margin = (8 - self.size) / 2;
        (bit as usize / 8 - margin) * self.size + bit as usize % 8 - margin
    }

    /// The score of a finished game for the owner of `own`. Empty squares go to the winner.
    #[inline(always)]
    pub(crate) fn final_margin(&self, own: u64, other: u64) -> i32 {
        let (own, other) = (count(own), count(other));
        own - other + (own - other).signum() * (self.area - own - other)
    }
}

#[inline(always)]
pub(crate) fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}

/// The bit numbers of the squares, lowest first.
#[inline(always)]
pub(crate) fn each(mut squares: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (squares != 0).then(|| squares.trailing_zeros());
        squares &= squares.wrapping_sub(1);
        bit
    })
}

/// The squares and their neighbours to the left and right.
#[inline(always)]
pub(crate) fn widen(squares: u64) -> u64 {
    squares | (squares & !RIGHT_EDGE) << 1 | (squares & !LEFT_EDGE) >> 1
}

/// The squares and all their neighbours.
#[inline(always)]
pub(crate) fn around(squares: u64) -> u64 {
    let row = widen(squares);
    row | row << 8 | row >> 8
}
