//! The network's inputs. It looks at the board from eight views, one for each symmetry, and all views share one
//! table of weights. Each input chooses a row of that table.

use plyforge_core::square_symmetry;

use crate::board::count;
use crate::indices::{Indices, Steps};
use crate::kernel::{INPUTS, VIEWS};

/// The patterns of the first view, as bit numbers. A row is chosen by the discs on them.
pub(super) const SHAPES: [[usize; 8]; 6] = [
    [0, 1, 2, 3, 4, 5, 6, 7],         // an edge
    [8, 9, 10, 11, 12, 13, 14, 15],   // the line beside it
    [0, 1, 2, 8, 9, 10, 16, 17],      // a corner
    [0, 1, 2, 3, 8, 9, 10, 11],       // two rows of four from the corner
    [16, 17, 18, 19, 24, 25, 26, 27], // the rest of the quadrant
    [0, 9, 18, 27, 36, 45, 54, 63],   // the diagonal
];
/// The squares of the first view on which each side's legal moves choose a row.
const MOVE_BLOCK: [usize; 8] = SHAPES[3];

/// What can stand on a pattern.
pub(super) const CONTENTS: usize = 3usize.pow(8);
/// Rows are found by their offsets in words of eight weights, which an address can scale for free.
pub(super) const WORDS: usize = 8;
/// The rows for the moves and for the three counts come first. With this many before the patterns' rows and after
/// them, the compiler can see that no index leads out of the table.
pub(super) const MARGIN: usize = (1 << 15) / WORDS - CONTENTS / 2;
/// The rows of the table.
pub(super) const ROWS: usize = MARGIN + SHAPES.len() * CONTENTS + MARGIN;

pub(super) static STEPS: Steps = {
    let (mut steps, mut index) = ([Indices::ZERO; 64], 0);
    while index < VIEWS * SHAPES.len() * 8 {
        let (pattern, digit) = (index / 8, index % 8);
        let square = square_symmetry(SHAPES[pattern % SHAPES.len()][digit], 8, pattern / SHAPES.len());
        steps[square].0[pattern] = WORDS as i16 * 3i16.pow(digit as u32);
        index += 1;
    }
    steps
};

/// Gathers the squares of a view's move block into a byte, by one multiplication.
#[derive(Clone, Copy)]
struct Gather {
    squares: u64,
    factor: u64,
}

impl Gather {
    const fn new(view: usize) -> Gather {
        let (mut squares, mut digit) = (0_u64, 0);
        while digit < 8 {
            squares |= 1 << square_symmetry(MOVE_BLOCK[digit], 8, view);
            digit += 1;
        }
        // The block has two rows of four squares, or four rows of two.
        let (first, is_wide) = (squares.trailing_zeros(), view < 4);
        let factor = if is_wide { 0x11 << (52 - first) } else { 0x4_1041 << (38 - first) };
        Gather { squares, factor }
    }

    #[inline(always)]
    const fn byte(self, board: u64) -> usize {
        ((board & self.squares).wrapping_mul(self.factor) >> 56) as usize
    }
}

const GATHERS: [Gather; VIEWS] = {
    let (mut gathers, mut view) = ([Gather::new(0); VIEWS], 1);
    while view < VIEWS {
        gathers[view] = Gather::new(view);
        view += 1;
    }
    gathers
};

/// For each view and gathered byte, the offset of the row for those moves.
static MOVE_ROWS: [[u16; 256]; VIEWS] = {
    let (mut offsets, mut index) = ([[0; 256]; VIEWS], 0);
    while index < VIEWS * 256 {
        let (view, row, mut moves, mut digit) = (index / 256, index % 256, 0, 0);
        while digit < 8 {
            moves |= (row as u64 >> digit & 1) << square_symmetry(MOVE_BLOCK[digit], 8, view);
            digit += 1;
        }
        offsets[view][GATHERS[view].byte(moves)] = (row * WORDS) as u16;
        index += 1;
    }
    offsets
};

/// A position, as the network is given it.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub indices: &'a Indices,
    /// The legal moves of the side to move, and those of the other.
    pub moves: [u64; 2],
    pub empties: usize,
}

impl Inputs<'_> {
    /// The offsets of the rows that all views add: for the number of empty squares, and for that of each side's moves.
    #[inline(always)]
    pub fn shared_rows(&self) -> [usize; 3] {
        let row = |index: usize, count: usize| (2 * 256 + index * 64 + count % 64) * WORDS;
        [row(0, self.empties), row(1, count(self.moves[0]) as usize), row(2, count(self.moves[1]) as usize)]
    }

    /// The offset of the row for one of a view's [`INPUTS`].
    #[inline(always)]
    pub fn row(&self, view: usize, input: usize) -> usize {
        const { assert!(INPUTS == SHAPES.len() + 2) };
        match input.checked_sub(SHAPES.len()) {
            Some(side) => {
                side * 256 * WORDS + usize::from(MOVE_ROWS[view][GATHERS[view].byte(self.moves[side])])
            }
            None => {
                let empty_pattern = (MARGIN + input * CONTENTS + CONTENTS / 2) * WORDS;
                empty_pattern.wrapping_add_signed(self.indices.0[view * SHAPES.len() + input].into())
            }
        }
    }
}
