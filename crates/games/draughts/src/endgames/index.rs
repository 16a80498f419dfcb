//! A place for each position of a part.
//!
//! Each of the four sets of pieces has its rank among all sets of its size, and these are the digits of the place,
//! after the side to move. The kings come last, so their many moves stay close together in memory. Where two pieces
//! would share a square, a place holds no position.

use plyforge_search::tablebase::choose;

use super::material::{MOST_PIECES, Material, Sets};
use crate::State;
use crate::board::{Board, Side, each};
use crate::draws::Countdown;
use crate::variant::Variant;

const SIZES: usize = MOST_PIECES as usize;

/// The ranks of sets on one board.
pub(super) struct Index {
    /// The squares that each of the four sets may use.
    squares: Sets,
    /// For each set and size, the number of sets.
    counts: [[usize; SIZES]; 4],
    /// For each set, what its first, second and later pieces add to the rank on each bit.
    terms: [[[u32; 64]; SIZES]; 4],
}

impl Index {
    pub fn new(board: &Board) -> Index {
        let men = |side: Side| board.squares & !side.far_row(board, 0);
        let squares = [men(Side::White), men(Side::Black), board.squares, board.squares];
        let term = |squares: u64, piece: usize, bit: usize| {
            choose((squares & ((1 << bit) - 1)).count_ones(), piece as u32 + 1) as u32
        };
        Index {
            squares,
            counts: squares.map(|all| std::array::from_fn(|size| choose(all.count_ones(), size as u32))),
            terms: squares
                .map(|all| std::array::from_fn(|piece| std::array::from_fn(|bit| term(all, piece, bit)))),
        }
    }

    /// The rank of the pieces of one of the four sets.
    #[inline(always)]
    pub fn rank(&self, set: usize, pieces: u64) -> usize {
        let term = |(square, terms): (u64, &[u32; 64])| terms[square.trailing_zeros() as usize % 64] as usize;
        each(pieces).zip(&self.terms[set]).map(term).sum()
    }

    /// The number of ranks that each set has.
    #[inline(always)]
    fn radices(&self, material: Material) -> [usize; 4] {
        std::array::from_fn(|set| self.counts[set][material.0[set] as usize])
    }

    /// The places of a part with one side to move.
    pub fn half(&self, material: Material) -> usize {
        self.radices(material).iter().product()
    }

    /// The places that a part's file has.
    pub fn places(&self, material: Material) -> usize {
        material.sides().len() * self.half(material)
    }

    /// The positions among those.
    pub fn positions(&self, material: Material) -> u64 {
        let ([white, black, white_kings, black_kings], area) = (material.0, self.squares[2].count_ones());
        let row = area - self.squares[0].count_ones();
        // By the number of White's men on its first row, where Black can have none.
        let men = |back: u32| {
            choose(row, back)
                * choose(area - 2 * row, white - back)
                * choose(area - row - (white - back), black)
        };
        let free = area - white - black;
        let kings = choose(free, white_kings) * choose(free - white_kings, black_kings);
        (material.sides().len() * (0..=white).map(men).sum::<usize>() * kings) as u64
    }

    #[inline(always)]
    pub fn place(&self, material: Material, sets: Sets, side: Side) -> usize {
        let radices = self.radices(material);
        (0..4).fold(side as usize, |place, set| place * radices[set] + self.rank(set, sets[set]))
    }
}

/// The way back from a part's places to its pieces.
pub(super) struct Layout {
    /// Each set's pieces, by their rank.
    sets: [Vec<u64>; 4],
    /// What a step in each set's rank adds to the place.
    pub strides: [usize; 4],
    pieces: u32,
}

impl Layout {
    pub fn new(index: &Index, material: Material) -> Layout {
        let sets = std::array::from_fn(|set| {
            let mut all = vec![0];
            for _ in 0..material.0[set] {
                let with =
                    |square: u64| all.iter().take_while(move |&&it| it < square).map(move |it| it | square);
                all = each(index.squares[set]).flat_map(with).collect();
            }
            all
        });
        let radices = index.radices(material);
        Layout {
            sets,
            strides: std::array::from_fn(|set| radices[set + 1..].iter().product()),
            pieces: material.pieces(),
        }
    }

    /// The ranks and the pieces at a place of one half.
    #[inline(always)]
    pub fn at(&self, mut place: usize) -> ([usize; 4], Sets) {
        let ranks = self.strides.map(|stride| {
            let rank = place / stride;
            place %= stride;
            rank
        });
        (ranks, std::array::from_fn(|set| self.sets[set][ranks[set]]))
    }

    /// Visits each position of one half, with its place in that half.
    #[inline(always)]
    pub fn positions(&self, variant: &Variant, side: Side, mut visit: impl FnMut(usize, &State)) {
        let [white_men, black_men, white_kings, black_kings] = &self.sets;
        let mut place = 0;
        for men in white_men.iter().flat_map(|&white| black_men.iter().map(move |&black| [white, black])) {
            for &white in white_kings {
                for &black in black_kings {
                    let pieces = [men[0] | white, men[1] | black];
                    if (pieces[0] | pieces[1]).count_ones() == self.pieces {
                        let (own, other) = (pieces[side as usize], pieces[side.opponent() as usize]);
                        let countdown = Countdown::fresh(variant);
                        visit(
                            place,
                            &State { own, other, kings: white | black, side, countdown, given_half_moves: 0 },
                        );
                    }
                    place += 1;
                }
            }
        }
    }
}
