//! The kernels with AVX2: a lane for each of the four lines through a square.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use plyforge_core::simd::Avx2;

use super::x86_lanes::Four;
use super::{Kernel, rays};
use crate::board::INNER_COLUMNS;

/// The shifts that step along the lines, in the order of the rays.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn steps() -> __m256i {
    _mm256_setr_epi64x(1, 8, 9, 7)
}

/// The opponent's discs that a run along each line may pass over without leaving the board.
#[inline]
#[target_feature(enable = "avx2")]
fn passable(other: u64) -> __m256i {
    let inner = INNER_COLUMNS as i64;
    _mm256_and_si256(_mm256_set1_epi64x(other as i64), _mm256_setr_epi64x(inner, -1, inner, inner))
}

/// Four rays from a square, from `first` on.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn four_rays(square: u32, first: usize) -> __m256i {
    let rays = &rays(square)[first..first + 4];
    _mm256_setr_epi64x(rays[0] as i64, rays[1] as i64, rays[2] as i64, rays[3] as i64)
}

/// All lanes together.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn union(lanes: __m256i) -> u64 {
    let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
}

/// Defines a function that grows runs of `passable` discs from `seeds`: one square, two, four, six.
macro_rules! runs {
    ($name:ident, $shift:ident) => {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn $name(seeds: __m256i, passable: __m256i) -> __m256i {
            let (step, double) = (steps(), _mm256_add_epi64(steps(), steps()));
            let pairs = _mm256_and_si256(passable, $shift(passable, step));
            let run = _mm256_and_si256(passable, $shift(seeds, step));
            let run = _mm256_or_si256(run, _mm256_and_si256(passable, $shift(run, step)));
            let run = _mm256_or_si256(run, _mm256_and_si256(pairs, $shift(run, double)));
            _mm256_or_si256(run, _mm256_and_si256(pairs, $shift(run, double)))
        }
    };
}

runs!(runs_up, _mm256_sllv_epi64);
runs!(runs_down, _mm256_srlv_epi64);

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn moves(own: u64, other: u64) -> u64 {
    let (seeds, passable) = (_mm256_set1_epi64x(own as i64), passable(other));
    let up = _mm256_sllv_epi64(runs_up(seeds, passable), steps());
    let down = _mm256_srlv_epi64(runs_down(seeds, passable), steps());
    union(_mm256_or_si256(up, down)) & !(own | other)
}

#[inline]
#[target_feature(enable = "avx2")]
fn flips(own: u64, other: u64, square: u32) -> u64 {
    let (own, other, zero) =
        (_mm256_set1_epi64x(own as i64), _mm256_set1_epi64x(other as i64), _mm256_setzero_si256());

    // Upward, subtracting one marks the squares before the nearest that is not the opponent's.
    let ray = four_rays(square, 0);
    let stops = _mm256_andnot_si256(other, ray);
    let before = _mm256_add_epi64(stops, _mm256_set1_epi64x(-1));
    let anchor = _mm256_andnot_si256(before, _mm256_and_si256(ray, own));
    let run = _mm256_and_si256(before, _mm256_and_si256(ray, other));
    let up = _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, zero), run);

    // Downward there is no borrow to use, so the stops are smeared over all that lies beyond them.
    let ray = four_rays(square, 4);
    let (mut beyond, mut step) = (_mm256_andnot_si256(other, ray), steps());
    for _ in 0..3 {
        beyond = _mm256_or_si256(beyond, _mm256_srlv_epi64(beyond, step));
        step = _mm256_add_epi64(step, step);
    }
    let anchor = _mm256_andnot_si256(_mm256_srlv_epi64(beyond, steps()), _mm256_and_si256(ray, own));
    let down = _mm256_andnot_si256(_mm256_cmpeq_epi64(anchor, zero), _mm256_andnot_si256(beyond, ray));
    union(_mm256_or_si256(up, down))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn least_key(keys: &[u16; 16], ignored: &[u16; 16], floor: u16) -> u16 {
    // SAFETY: each array is as long as a vector.
    let (keys, ignored) =
        unsafe { (_mm256_loadu_si256(keys.as_ptr().cast()), _mm256_loadu_si256(ignored.as_ptr().cast())) };
    let above = _mm256_or_si256(_mm256_sub_epi16(keys, _mm256_set1_epi16(floor as i16)), ignored);
    let eight = _mm_min_epu16(_mm256_castsi256_si128(above), _mm256_extracti128_si256::<1>(above));
    (_mm_cvtsi128_si32(_mm_minpos_epu16(eight)) as u16).wrapping_add(floor)
}

impl Kernel for Avx2 {
    type Lanes = Four;

    #[inline(always)]
    fn splat(self, bits: u64) -> Four {
        Four::new(self, bits)
    }

    #[inline(always)]
    fn moves(self, own: u64, other: u64) -> u64 {
        // SAFETY: the token proves that the processor has AVX2.
        unsafe { moves(own, other) }
    }

    #[inline(always)]
    fn flips(self, own: u64, other: u64, square: u32) -> u64 {
        // SAFETY: the token proves that the processor has AVX2.
        unsafe { flips(own, other, square) }
    }

    #[inline(always)]
    fn least_key(self, keys: &[u16; 16], ignored: &[u16; 16], floor: u16) -> u16 {
        // SAFETY: the token proves that the processor has AVX2.
        unsafe { least_key(keys, ignored, floor) }
    }

    #[inline(always)]
    fn nth(self, squares: u64, n: u32) -> u32 {
        // SAFETY: the token proves that the processor has BMI2.
        unsafe { _pdep_u64(1 << n, squares) }.trailing_zeros()
    }
}
