//! The kernels with AVX-512, which can count leading zeros in a lane, mask lanes off, and do two
//! logical operations in one instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use plyforge_core::simd::Avx512;

use super::Kernel;
use super::avx2::{self, four_rays, union};
use super::x86_lanes::Eight;

#[inline]
#[target_feature(enable = "avx2,avx512f,avx512vl,avx512cd")]
fn flips(own: u64, other: u64, square: u32) -> u64 {
    let (own, other, ones) =
        (_mm256_set1_epi64x(own as i64), _mm256_set1_epi64x(other as i64), _mm256_set1_epi64x(-1));

    // Upward, subtracting one marks the squares before the nearest that is not the opponent's.
    let ray = four_rays(square, 0);
    let before = _mm256_add_epi64(_mm256_andnot_si256(other, ray), ones);
    let anchored = _mm256_test_epi64_mask(_mm256_andnot_si256(before, ray), own);
    let up = _mm256_maskz_and_epi64(anchored, before, _mm256_and_si256(ray, other));

    // Downward, the nearest such square is the highest.
    let ray = four_rays(square, 4);
    let zeros = _mm256_lzcnt_epi64(_mm256_andnot_si256(other, ray));
    let nearest = _mm256_srlv_epi64(_mm256_set1_epi64x(i64::MIN), zeros);
    let run = _mm256_andnot_si256(_mm256_srlv_epi64(ones, zeros), ray);
    union(_mm256_mask_or_epi64(up, _mm256_test_epi64_mask(nearest, own), up, run))
}

impl Kernel for Avx512 {
    type Lanes = Eight;

    #[inline(always)]
    fn splat(self, bits: u64) -> Eight {
        Eight::new(self, bits)
    }

    /// The AVX2 code, which the compiler shortens with three-input logic once it is inlined here.
    #[inline(always)]
    fn moves(self, own: u64, other: u64) -> u64 {
        // SAFETY: the token proves that the processor has AVX2.
        unsafe { avx2::moves(own, other) }
    }

    #[inline(always)]
    fn flips(self, own: u64, other: u64, square: u32) -> u64 {
        // SAFETY: the token proves that the processor has AVX2 and AVX-512 F, VL and CD.
        unsafe { flips(own, other, square) }
    }

    #[inline(always)]
    fn least_key(self, keys: &[u16; 16], ignored: &[u16; 16], floor: u16) -> u16 {
        // SAFETY: the token proves that the processor has AVX2.
        unsafe { avx2::least_key(keys, ignored, floor) }
    }

    #[inline(always)]
    fn nth(self, squares: u64, n: u32) -> u32 {
        // SAFETY: the token proves that the processor has BMI2.
        unsafe { _pdep_u64(1 << n, squares) }.trailing_zeros()
    }
}
