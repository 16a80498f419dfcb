//! The dark squares as a bitboard, and the two sides.
//!
//! Both boards share one layout: the square in a row and a column, from the top left, is bit
//! `(11 * row + column - 1) / 2`. That leaves an unused bit after every two rows, so a diagonal step
//! is the same shift everywhere, and a step over the edge lands on no square.

/// A diagonal, as the rotation that takes one step along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u32);

impl Direction {
    pub const UP: [Direction; 2] = [Direction(58), Direction(59)];
    pub const DOWN: [Direction; 2] = [Direction(5), Direction(6)];
    pub const ALL: [Direction; 4] = [Self::UP[0], Self::UP[1], Self::DOWN[0], Self::DOWN[1]];

    #[inline(always)]
    pub const fn step(self, squares: u64) -> u64 {
        squares.rotate_left(self.0)
    }

    #[inline(always)]
    pub const fn back(self, squares: u64) -> u64 {
        squares.rotate_right(self.0)
    }

    /// The first square after `from` that is not empty, or a bit that is no square.
    #[inline(always)]
    pub const fn first_obstacle(self, from: u64, empty: u64) -> u64 {
        let mut square = self.step(from);
        while square & empty != 0 {
            square = self.step(square);
        }
        square
    }

    /// The empty squares after `from`, nearest first, as far as the first that is not.
    #[inline(always)]
    pub fn ray(self, from: u64, empty: u64) -> impl Iterator<Item = u64> {
        let mut square = from;
        std::iter::from_fn(move || {
            square = self.step(square) & empty;
            (square != 0).then_some(square)
        })
    }
}

/// The squares one step from these in either direction.
#[inline(always)]
pub(crate) const fn ahead(squares: u64, [left, right]: [Direction; 2]) -> u64 {
    left.step(squares) | right.step(squares)
}

/// Each square of a set, as a set of its own.
#[inline(always)]
pub(crate) fn each(mut squares: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let square = squares & squares.wrapping_neg();
        squares ^= square;
        (square != 0).then_some(square)
    })
}

/// A board of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub size: usize,
    pub squares: u64,
    /// From the top.
    pub rows: [u64; 10],
    /// From the left.
    pub columns: [u64; 10],
    pub long_diagonal: u64,
}

impl Board {
    pub const fn new(size: usize) -> Board {
        let mut board = Board { size, squares: 0, rows: [0; 10], columns: [0; 10], long_diagonal: 0 };
        let mut index = 0;
        while index < size * size {
            let (row, column) = (index / size, index % size);
            let square = board.at(row, column);
            board.squares |= square;
            board.rows[row] |= square;
            board.columns[column] |= square;
            board.long_diagonal |= if row + column + 1 == size { square } else { 0 };
            index += 1;
        }
        board
    }

    /// The square at a place, which is none if that is light or off the board.
    pub const fn at(&self, row: usize, column: usize) -> u64 {
        let is_dark = row < self.size && column < self.size && (row + column) % 2 == 1;
        if is_dark { 1 << ((11 * row + column - 1) / 2) } else { 0 }
    }

    /// A square's row and column.
    pub const fn place(square: u64) -> (usize, usize) {
        let doubled = 2 * square.trailing_zeros() as usize + 1;
        (doubled / 11, doubled % 11)
    }

    /// The steps from a square to the nearest of `others` on an empty board, or 0 if there is none.
    #[inline]
    pub fn distance(square: u64, others: u64) -> usize {
        let apart = |a: (usize, usize), b: (usize, usize)| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1));
        each(others).map(|other| apart(Board::place(square), Board::place(other))).min().unwrap_or(0)
    }

    /// The number of dark squares.
    pub const fn area(&self) -> usize {
        self.size * self.size / 2
    }

    /// The pieces that each side begins with.
    pub const fn army(&self) -> usize {
        (self.area() - self.size) / 2
    }

    /// A square's number, from 1.
    pub const fn number(&self, square: u64) -> usize {
        let (row, column) = Board::place(square);
        (row * self.size + column) / 2 + 1
    }

    /// The square with this number.
    pub fn numbered(&self, number: usize) -> Option<u64> {
        let (index, in_row) = (number.checked_sub(1)?, self.size / 2);
        let row = index / in_row;
        (row < self.size).then(|| self.at(row, 2 * (index % in_row) + 1 - row % 2))
    }

    /// The squares as they are seen from the other side of the board.
    #[inline(always)]
    pub const fn turned(&self, squares: u64) -> u64 {
        squares.reverse_bits() >> self.squares.leading_zeros()
    }
}

/// A colour. White begins at the bottom of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    White,
    Black,
}

impl Side {
    #[inline(always)]
    pub const fn opponent(self) -> Side {
        match self {
            Side::White => Side::Black,
            Side::Black => Side::White,
        }
    }

    pub const fn name(self) -> &'static str {
        ["White", "Black"][self as usize]
    }

    pub const fn letter(self) -> char {
        ['W', 'B'][self as usize]
    }

    #[inline(always)]
    pub const fn forward(self) -> [Direction; 2] {
        [Direction::UP, Direction::DOWN][self as usize]
    }

    /// The row that is this many steps short of the one where its men are crowned.
    #[inline(always)]
    pub const fn far_row(self, board: &Board, short: usize) -> u64 {
        match self {
            Side::White => board.rows[short],
            Side::Black => board.rows[board.size - 1 - short],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_numbers_and_turns_agree_with_rows_and_columns() {
        for board in [Board::new(8), Board::new(10)] {
            for (square, number) in each(board.squares).zip(1..) {
                let ((row, column), last) = (Board::place(square), board.size - 1);
                assert_eq!((board.at(row, column), board.number(square)), (square, number));
                assert_eq!(board.turned(square), board.at(last - row, last - column));
                let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
                let near = [(up, left), (up, column + 1), (row + 1, left), (row + 1, column + 1)];
                for (direction, (row, column)) in Direction::ALL.into_iter().zip(near) {
                    let expected = if row.max(column) > last { 0 } else { board.at(row, column) };
                    assert_eq!(direction.step(square) & board.squares, expected);
                }
            }
        }
    }
}
