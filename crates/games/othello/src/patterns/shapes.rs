//! The patterns' squares, and where the weights for their contents are.

use std::sync::LazyLock;

use plyforge_core::square_symmetry;

use crate::indices::{Indices, Steps};

/// One of each family of patterns, as bit numbers. The board's symmetries give the others.
const SHAPES: [&[usize]; 11] = [
    &[9, 0, 1, 2, 3, 4, 5, 6, 7, 14],    // an edge with its X-squares
    &[0, 2, 3, 4, 5, 7, 10, 11, 12, 13], // two corners and the block between them
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12],  // two rows of five from a corner
    &[0, 1, 2, 8, 9, 10, 16, 17, 18],    // a corner of three by three
    &[8, 9, 10, 11, 12, 13, 14, 15],     // the inner lines
    &[16, 17, 18, 19, 20, 21, 22, 23],
    &[24, 25, 26, 27, 28, 29, 30, 31],
    &[0, 9, 18, 27, 36, 45, 54, 63], // the diagonals
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
];

/// The patterns on the board.
pub(crate) const PATTERNS: usize = 46;

const fn contents(shape: usize) -> usize {
    3usize.pow(SHAPES[shape].len() as u32)
}

/// Where a shape's contents begin in a list of all shapes'.
const fn first_slot(shape: usize) -> usize {
    if shape == 0 { 0 } else { first_slot(shape - 1) + contents(shape - 1) }
}

/// The length of that list.
pub(crate) const SLOTS: usize = first_slot(SHAPES.len());

/// With this much room on either side of the list, the compiler can see that no index leads out of it.
pub(crate) const MARGIN: usize = 1 << 15;

/// The squares of a shape's image.
const fn image(shape: usize, symmetry: usize) -> u64 {
    let (mut squares, mut digit) = (0, 0);
    while digit < SHAPES[shape].len() {
        squares |= 1 << square_symmetry(SHAPES[shape][digit], 8, symmetry);
        digit += 1;
    }
    squares
}

struct Geometry {
    steps: Steps,
    /// The slot of each pattern when its index is 0.
    empty_slots: [usize; PATTERNS],
}

const GEOMETRY: Geometry = {
    let mut it = Geometry { steps: [Indices::ZERO; 64], empty_slots: [0; PATTERNS] };
    let (mut lane, mut index) = (0, 0);
    while index < 8 * SHAPES.len() {
        let (shape, symmetry, mut first) = (index / 8, index % 8, 0);
        while image(shape, first) != image(shape, symmetry) {
            first += 1;
        }
        if first == symmetry {
            let mut digit = 0;
            while digit < SHAPES[shape].len() {
                it.steps[square_symmetry(SHAPES[shape][digit], 8, symmetry)].0[lane] = 3i16.pow(digit as u32);
                digit += 1;
            }
            it.empty_slots[lane] = first_slot(shape) + contents(shape) / 2;
            lane += 1;
        }
        index += 1;
    }
    assert!(lane == PATTERNS);
    it
};

pub(super) static STEPS: Steps = GEOMETRY.steps;

/// Visits the slot of each pattern's contents, plus [`MARGIN`].
#[inline(always)]
pub(super) fn slots(indices: &Indices, mut visit: impl FnMut(usize)) {
    // Written out, each empty slot becomes part of an instruction. As a loop this is half as fast.
    macro_rules! visit {
        ($($lane:literal)*) => {$(
            visit(const { MARGIN + GEOMETRY.empty_slots[$lane] }.wrapping_add_signed(indices.0[$lane].into()));
        )*};
    }
    visit!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22);
    visit!(23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45);
}

/// The feature of each slot, and the number of features. Contents that mirror each other share one.
pub(crate) static FEATURES: LazyLock<(Vec<u32>, usize)> = LazyLock::new(|| {
    let (mut features, mut count) = (Vec::with_capacity(SLOTS), 0);
    for (shape, squares) in SHAPES.into_iter().enumerate() {
        let moves_squares =
            |symmetry| squares.iter().any(|&square| square_symmetry(square, 8, symmetry) != square);
        let mirror = (1..8).find(|&it| image(shape, it) == image(shape, 0) && moves_squares(it)).unwrap_or(0);
        let mut mirrored = vec![0];
        for &square in squares {
            let digit = squares.iter().position(|&it| it == square_symmetry(square, 8, mirror)).unwrap_or(0);
            let step = 3usize.pow(digit as u32);
            mirrored = (0..3).flat_map(|disc| mirrored.iter().map(move |low| low + disc * step)).collect();
        }
        for (place, twin) in mirrored.into_iter().enumerate() {
            features.push(if twin < place { features[first_slot(shape) + twin] } else { count });
            count += u32::from(twin >= place);
        }
    }
    (features, count as usize)
});
