//! The two operations that Othello spends its time in, for each vector path: finding the legal
//! moves, and the discs that a move flips.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[macro_use]
mod macros;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
mod last;
#[cfg(target_arch = "aarch64")]
mod neon;
mod network;
mod one_lane;
mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86_lanes;

use plyforge_core::simd::Simd;

pub(crate) use self::lanes::{Lanes, MOST_LANES};
pub(crate) use self::last::last_flips;
use self::network::NetworkKernel;
pub(crate) use self::network::{INPUTS, OutputWeights, Row, UNITS, VIEWS};
pub(crate) use self::one_lane::One;

/// The kernels of one path. They are fast only inside [`Simd::run`].
pub(crate) trait Kernel: Simd + NetworkKernel {
    /// As many boards as fit in its widest register.
    type Lanes: Lanes;

    /// The same bits in every lane.
    fn splat(self, bits: u64) -> Self::Lanes;

    /// The squares of the 8x8 board where the owner of `own` can move.
    fn moves(self, own: u64, other: u64) -> u64;

    /// The discs that a move on an empty square flips: none if it is not legal.
    fn flips(self, own: u64, other: u64, square: u32) -> u64;

    /// The least of the keys that are at least `floor`, among those where `ignored` is zero. Keys have 15 bits, and
    /// the other places of `ignored` have all 16 set.
    #[inline(always)]
    fn least_key(self, keys: &[u16; 16], ignored: &[u16; 16], floor: u16) -> u16 {
        let above = keys.iter().zip(ignored).map(|(key, ignored)| key.wrapping_sub(floor) | ignored);
        above.fold(u16::MAX, u16::min).wrapping_add(floor)
    }

    /// The bit number of the `n`th square, from 0.
    #[inline(always)]
    fn nth(self, squares: u64, n: u32) -> u32 {
        (0..n).fold(squares, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
    }
}

/// The squares in each direction from a square: the four toward higher bits, then their opposites.
#[repr(align(64))]
struct Rays([u64; 8]);

static RAYS: [Rays; 64] = {
    const STEPS: [(i32, i32); 8] = [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)];
    let mut rays = [const { Rays([0; 8]) }; 64];
    let mut index = 0;
    while index < 64 * 8 {
        let (square, (down, right)) = (index / 8, STEPS[index % 8]);
        let (mut row, mut column) = (square as i32 / 8 + down, square as i32 % 8 + right);
        while 0 <= row && row < 8 && 0 <= column && column < 8 {
            rays[square].0[index % 8] |= 1 << (8 * row + column);
            (row, column) = (row + down, column + right);
        }
        index += 1;
    }
    rays
};

#[inline(always)]
fn rays(square: u32) -> &'static [u64; 8] {
    &RAYS[square as usize % 64].0
}

#[cfg(test)]
mod tests {
    use plyforge_core::simd::Level;
    use plyforge_core::{Rng, with_simd};

    use super::*;
    use crate::board::each;

    /// The rule as a person would apply it, a square at a time.
    fn flips_by_walking(own: u64, other: u64, square: u32) -> u64 {
        let mut flips = 0;
        for (down, right) in (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))) {
            let steps =
                (1..8).map(|step| (square as i32 / 8 + step * down, square as i32 % 8 + step * right));
            let on_board = steps.take_while(|(row, column)| (0..8).contains(row) && (0..8).contains(column));
            let line: Vec<u64> = on_board.map(|(row, column)| 1 << (8 * row + column)).collect();
            let run = line.iter().take_while(|&bit| bit & other != 0).count();
            if line.get(run).is_some_and(|bit| bit & own != 0) {
                flips |= line[..run].iter().sum::<u64>();
            }
        }
        flips
    }

    #[test]
    fn every_path_agrees_with_the_rule_on_random_boards() {
        let mut rng = Rng::new(1);
        for round in 0..20_000 {
            let taken = (0..=round % 4).fold(0, |taken, _| taken | rng.bits());
            let own = (0..=round % 3).fold(taken, |own, _| own & rng.bits());
            let other = taken ^ own;
            let expected: Vec<_> =
                each(!taken).map(|square| (square, flips_by_walking(own, other, square))).collect();
            let moves: u64 = expected.iter().filter(|pair| pair.1 != 0).map(|pair| 1 << pair.0).sum();
            for level in Level::available() {
                with_simd!(level, kernel => {
                    assert_eq!(kernel.moves(own, other), moves, "{}", level.name());
                    for (n, &(square, flips)) in expected.iter().enumerate() {
                        assert_eq!(kernel.flips(own, other, square), flips, "{}", level.name());
                        assert_eq!(kernel.nth(!taken, n as u32), square, "{}", level.name());
                    }
                });
            }
        }
    }

    /// The rows that a function of three columns gives, a vector at a time.
    fn by_lanes<L: Lanes>(
        like: L,
        rows: &[[u64; 3]; MOST_LANES],
        function: impl Fn([L; 3]) -> L,
    ) -> Vec<u64> {
        let vector = |rows: &[[u64; 3]]| {
            let column =
                |index: usize| like.load(&std::array::from_fn(|lane| rows[lane % rows.len()][index]));
            let mut found = [0; MOST_LANES];
            function([0, 1, 2].map(column)).store(&mut found);
            found.into_iter().take(L::COUNT)
        };
        rows.chunks(L::COUNT).flat_map(vector).collect()
    }

    fn last_flips_of<L: Lanes>([own, _, square]: [L; 3]) -> [L; 2] {
        own.last_flips(!own ^ own.splat(1).shift_up(square), square)
    }

    #[test]
    fn each_lane_of_every_path_agrees_with_the_rule() {
        let mut rng = Rng::new(2);
        for round in 0..4000 {
            // The mover's discs, the taken squares, and an empty one.
            let rows: [[u64; 3]; MOST_LANES] = std::array::from_fn(|_| {
                let square = rng.below(64) as u64;
                let taken = (0..=round % 4).fold(0, |taken, _| taken | rng.bits()) & !(1 << square);
                [(0..=round % 3).fold(taken, |own, _| own & rng.bits()), taken, square]
            });
            let expected = |function: &dyn Fn(u64, u64, u32) -> u64| {
                rows.map(|[own, taken, square]| function(own, taken, square as u32))
            };
            let rest = |own: u64, square: u32| !own ^ 1 << square;
            for level in Level::available() {
                with_simd!(level, kernel => {
                    let like = kernel.splat(0);
                    assert_eq!(
                        by_lanes(like, &rows, |[own, taken, _]| own.moves(own ^ taken)),
                        expected(&|own, taken, _| kernel.moves(own, own ^ taken))
                    );
                    assert_eq!(
                        by_lanes(like, &rows, |[own, taken, square]| own.flips(own ^ taken, square)),
                        expected(&|own, taken, square| flips_by_walking(own, own ^ taken, square))
                    );
                    assert_eq!(
                        by_lanes(like, &rows, |columns| last_flips_of(columns)[0]),
                        expected(&|own, _, square| flips_by_walking(own, rest(own, square), square).count_ones().into())
                    );
                    assert_eq!(
                        by_lanes(like, &rows, |columns| last_flips_of(columns)[0].if_zero(last_flips_of(columns)[1], like)),
                        expected(&|own, _, square| { let passes = flips_by_walking(own, rest(own, square), square) == 0; u64::from(passes) * u64::from(flips_by_walking(rest(own, square), own, square).count_ones()) })
                    );
                });
            }
        }
    }
}
