//! What the guide sees of a position: the stones on each line that one side can still complete, the
//! height of each column, and the threshold.

use crate::solver::node::{Node, horizon};
use crate::{Bits, Shape, Standard};

const LINES: usize = 69;
/// A line is empty, has one side's stones in one of 15 ways, or is blocked.
const PATTERNS: usize = 32;

// Where each kind of feature begins.
const HEIGHT: usize = LINES * PATTERNS;
const THRESHOLD: usize = HEIGHT + 7 * 7;
const HORIZON: usize = THRESHOLD + 2 * 21;
const REPLIES: usize = HORIZON + 43;
const BOUND: usize = REPLIES + 2 * 8;
const THREAT: usize = BOUND + 2 * 4;
const FORCED: usize = THREAT + 2 * 49;
pub(super) const FEATURES: usize = FORCED + 2 * 49;

/// Whether a feature has weights. Leaving out the blocked lines saves time.
#[inline(always)]
pub(super) fn counts(feature: usize) -> bool {
    (feature >= HEIGHT) | (feature % PATTERNS != PATTERNS - 1)
}

/// The squares of each line, as places of bits.
const SQUARES: [[usize; 4]; LINES] = {
    let (mut lines, mut count, mut index) = ([[0; 4]; LINES], 0, 0);
    while index < 4 * 49 {
        let (step, first) = ([1, 6, 7, 8][index / 49], index % 49);
        let line = [first, first + step, first + 2 * step, first + 3 * step];
        if line[3] < 49 && line[0] % 7 < 6 && line[1] % 7 < 6 && line[2] % 7 < 6 && line[3] % 7 < 6 {
            lines[count] = line;
            count += 1;
        }
        index += 1;
    }
    assert!(count == LINES);
    lines
};

/// For each square, the lines through it and the bit that it has in each.
static THROUGH: [([(u8, u8); 13], usize); 49] = {
    let (mut through, mut index) = ([([(0, 0); 13], 0); 49], 0);
    while index < 4 * LINES {
        let (lines, count) = &mut through[SQUARES[index / 4][index % 4]];
        lines[*count] = ((index / 4) as u8, 1 << (index % 4));
        *count += 1;
        index += 1;
    }
    through
};

/// For each line, its squares, and the factor that gathers them in the top four bits.
static GATHER: [[u64; LINES]; 2] = {
    let (mut gather, mut index) = ([[0; LINES]; 2], 0);
    while index < 4 * LINES {
        let square = SQUARES[index / 4][index % 4];
        gather[0][index / 4] |= 1 << square;
        gather[1][index / 4] |= 1 << (60 + index % 4 - square);
        index += 1;
    }
    gather
};

static PATTERN: [u8; 256] = {
    let (mut patterns, mut code) = ([PATTERNS as u8 - 1; 256], 0);
    while code < 16 {
        (patterns[code << 4], patterns[code]) = (15 + code as u8, code as u8);
        code += 1;
    }
    patterns
};

/// Each line's stones: the low four bits are those of the side that moves when the empties are even.
pub(super) struct Lines {
    codes: [u8; LINES],
    all: u64,
}

#[inline(always)]
fn line_feature(line: usize, code: u8) -> usize {
    line * PATTERNS + usize::from(PATTERN[usize::from(code)])
}

#[inline(always)]
fn height_feature(next_square: u32) -> usize {
    HEIGHT + next_square as usize
}

impl Lines {
    #[inline(always)]
    pub(super) fn of(own: u64, all: u64) -> Lines {
        let even = if all.count_ones().is_multiple_of(2) { own } else { own ^ all };
        let mut codes = [0; LINES];
        for (line, code) in codes.iter_mut().enumerate() {
            let gather = |stones: u64| (stones & GATHER[0][line]).wrapping_mul(GATHER[1][line]) >> 60;
            *code = (gather(even) | gather(even ^ all) << 4) as u8;
        }
        Lines { codes, all }
    }

    /// Visits the features of the stones.
    #[inline(always)]
    pub(super) fn features(&self, mut visit: impl FnMut(usize)) {
        for (line, &code) in self.codes.iter().enumerate() {
            visit(line_feature(line, code));
        }
        let mut next_squares = self.all + Standard.bottom();
        for _ in 0..7 {
            visit(height_feature(next_squares.trailing_zeros()));
            next_squares &= next_squares - 1;
        }
    }

    /// Visits each feature that a move takes away, with the one that takes its place.
    #[inline(always)]
    pub(super) fn changes(&self, stone: u64, mut visit: impl FnMut(usize, usize)) {
        let (square, side) = (stone.trailing_zeros(), 4 * (self.all.count_ones() % 2));
        let (lines, count) = &THROUGH[square as usize];
        for &(line, bit) in &lines[..*count] {
            let (line, code) = (usize::from(line), self.codes[usize::from(line)]);
            visit(line_feature(line, code), line_feature(line, code | bit << side));
        }
        visit(height_feature(square), height_feature(square + 1));
    }
}

/// Visits the features of the threats, and of the threshold.
#[inline(always)]
pub(super) fn threat_features<B: Bits>(
    node: &Node<B>,
    guarantee: u64,
    threshold: i32,
    mut visit: impl FnMut(usize),
) {
    let side = node.empties as usize & 1;
    visit(THRESHOLD + 21 * side + (10 + threshold.clamp(-10, 10)) as usize);
    visit(HORIZON + horizon(node.empties, threshold).clamp(0, 42) as usize);
    visit(BOUND + 4 * side + guarantee.min(3) as usize);
    let (replies, first) = (node.safe.count() as usize, node.safe.words()[0].trailing_zeros() as usize);
    visit(if replies == 1 { FORCED + 49 * side + first } else { REPLIES + 8 * side + replies });
    for (side, threats) in [(side, node.threats), (1 - side, node.dangers)] {
        let mut threats = threats.words()[0];
        while threats != 0 {
            visit(THREAT + 49 * side + threats.trailing_zeros() as usize);
            threats &= threats - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use plyforge_core::{Position, Rng};

    use super::*;
    use crate::tests::standard;

    #[test]
    fn a_moves_changes_give_the_features_of_the_position_after_it() {
        let features = |lines: &Lines| {
            let mut found = Vec::new();
            lines.features(|feature| found.push(feature));
            found
        };
        for seed in 0..200 {
            let mut position = Position::new(standard());
            position.play_randomly(1 + seed as usize % 40, &mut Rng::new(seed));
            let [.., before, after] = position.states() else { panic!("no move was made") };
            let lines = Lines::of(before.own, before.all);
            let mut changed = features(&lines);
            lines.changes(before.all ^ after.all, |old, new| {
                *changed.iter_mut().find(|it| **it == old).unwrap() = new
            });
            assert_eq!(changed, features(&Lines::of(after.own, after.all)));
        }
    }
}
