//! [`Lanes`] in the registers of AVX2 and AVX-512.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use plyforge_core::simd::{Avx2, Avx512};

use super::lanes::{Lanes, MOST_LANES};
use super::vector::{self, Vector, in_both_lanes};

/// Four boards.
#[derive(Clone, Copy)]
pub(crate) struct Four(__m256i);

/// Eight boards.
#[derive(Clone, Copy)]
pub(crate) struct Eight(__m512i);

operators!(Four: Add add _mm256_add_epi64, Sub sub _mm256_sub_epi64, BitAnd bitand _mm256_and_si256,
    BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);
operators!(Eight: Add add _mm512_add_epi64, Sub sub _mm512_sub_epi64, BitAnd bitand _mm512_and_si512,
    BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

/// For each choice of lanes, the 32-bit permutation that moves them to the front.
static COMPRESSIONS: [[u32; 8]; 16] = {
    let (mut table, mut index) = ([[0; 8]; 16], 0_u32);
    while index < 16 * 4 {
        let (chosen, lane) = (index / 4, index % 4);
        let place = (chosen % (1 << lane)).count_ones() as usize;
        (table[chosen as usize][2 * place], table[chosen as usize][2 * place + 1]) = (2 * lane, 2 * lane + 1);
        index += 1;
    }
    table
};

impl Four {
    unsafe_methods! {
        pub(super) fn new(_: Avx2, bits: u64) -> Self { Four(_mm256_set1_epi64x(bits as i64)) }
        fn repeat(self, bytes: [u8; 16]) -> __m256i { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) }
        fn is_zero(self) -> Self { Four(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256())) }
    }
}

impl Lanes for Four {
    const COUNT: usize = 4;

    rules!();
    unsafe_methods! {
        fn splat(self, bits: u64) -> Self { Four(_mm256_set1_epi64x(bits as i64)) }
        fn load(self, from: &[u64; MOST_LANES]) -> Self { Four(_mm256_loadu_si256(from.as_ptr().cast())) }
        fn store(self, to: &mut [u64; MOST_LANES]) { _mm256_storeu_si256(to.as_mut_ptr().cast(), self.0) }
        fn compress(self, chosen: u32) -> Self {
            let places = _mm256_loadu_si256(COMPRESSIONS[chosen as usize % 16].as_ptr().cast());
            Four(_mm256_permutevar8x32_epi32(self.0, places))
        }
        fn negatives(self) -> u32 { _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) as u32 }
        fn zeros(self) -> u32 { self.is_zero().negatives() }
        fn if_negative(self, then: Self, otherwise: Self) -> Self {
            let (signs, then) = (_mm256_castsi256_pd(self.0), _mm256_castsi256_pd(then.0));
            Four(_mm256_castpd_si256(_mm256_blendv_pd(_mm256_castsi256_pd(otherwise.0), then, signs)))
        }
        fn if_zero(self, then: Self, otherwise: Self) -> Self { then & self.is_zero() | otherwise & !self.is_zero() }
        fn shift_up(self, distances: Self) -> Self { Four(_mm256_sllv_epi64(self.0, distances.0)) }
        fn count(self) -> Self {
            let [low, high] = self.look_up_halves([[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
            (low + high).sum_bytes()
        }
        fn times(self, factor: u32) -> Self { Four(_mm256_mullo_epi32(self.0, _mm256_set1_epi32(factor as i32))) }
        fn store_shorts(self, to: &mut [u16; MOST_LANES]) {
            let pairs = _mm256_shuffle_epi8(self.0, _mm256_set1_epi32(0x0908_0100));
            let four = _mm_unpacklo_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256::<1>(pairs));
            _mm_storel_epi64(to.as_mut_ptr().cast(), four)
        }
    }
}

impl Vector for Four {
    unsafe_methods! {
        fn shift_down(self, distances: Self) -> Self { Four(_mm256_srlv_epi64(self.0, distances.0)) }
        fn look_up(self, table: [u8; 16]) -> Self { Four(_mm256_shuffle_epi8(self.repeat(table), self.0)) }
        fn shuffle_bytes(self, places: u64) -> Self { Four(_mm256_shuffle_epi8(self.0, self.repeat(in_both_lanes(places)))) }
        fn sum_bytes(self) -> Self { Four(_mm256_sad_epu8(self.0, _mm256_setzero_si256())) }
        fn saturating_sub_bytes(self, other: Self) -> Self { Four(_mm256_subs_epu8(self.0, other.0)) }
        fn min_bytes(self, other: Self) -> Self { Four(_mm256_min_epu8(self.0, other.0)) }
        fn positive_bytes(self) -> Self { Four(_mm256_max_epi8(self.0, _mm256_setzero_si256())) }
        fn bytes_where(self, bits: Self) -> Self { Four(_mm256_sign_epi8(self.0, bits.0)) }
    }
}

impl Eight {
    unsafe_methods! {
        pub(super) fn new(_: Avx512, bits: u64) -> Self { Eight(_mm512_set1_epi64(bits as i64)) }
        fn repeat(self, bytes: [u8; 16]) -> __m512i { _mm512_broadcast_i32x4(_mm_loadu_si128(bytes.as_ptr().cast())) }
    }
}

impl Lanes for Eight {
    const COUNT: usize = 8;

    rules!();
    unsafe_methods! {
        fn splat(self, bits: u64) -> Self { Eight(_mm512_set1_epi64(bits as i64)) }
        fn load(self, from: &[u64; MOST_LANES]) -> Self { Eight(_mm512_loadu_si512(from.as_ptr().cast())) }
        fn store(self, to: &mut [u64; MOST_LANES]) { _mm512_storeu_si512(to.as_mut_ptr().cast(), self.0) }
        // The form that zeroes the other lanes waits for its destination register on Zen 4 and Zen 5.
        fn compress(self, chosen: u32) -> Self { Eight(_mm512_mask_compress_epi64(self.0, chosen as u8, self.0)) }
        fn negatives(self) -> u32 { _mm512_movepi64_mask(self.0).into() }
        fn zeros(self) -> u32 { _mm512_testn_epi64_mask(self.0, self.0).into() }
        fn if_negative(self, then: Self, otherwise: Self) -> Self {
            Eight(_mm512_mask_blend_epi64(self.negatives() as u8, otherwise.0, then.0))
        }
        fn if_zero(self, then: Self, otherwise: Self) -> Self {
            Eight(_mm512_mask_blend_epi64(self.zeros() as u8, otherwise.0, then.0))
        }
        fn shift_up(self, distances: Self) -> Self { Eight(_mm512_sllv_epi64(self.0, distances.0)) }
        fn count(self) -> Self { Eight(_mm512_popcnt_epi64(self.0)) }
        fn times(self, factor: u32) -> Self { Eight(_mm512_mullo_epi32(self.0, _mm512_set1_epi32(factor as i32))) }
        fn store_shorts(self, to: &mut [u16; MOST_LANES]) { _mm_storeu_si128(to.as_mut_ptr().cast(), _mm512_cvtepi64_epi16(self.0)) }
    }
}

impl Vector for Eight {
    unsafe_methods! {
        fn shift_down(self, distances: Self) -> Self { Eight(_mm512_srlv_epi64(self.0, distances.0)) }
        fn look_up(self, table: [u8; 16]) -> Self { Eight(_mm512_shuffle_epi8(self.repeat(table), self.0)) }
        fn shuffle_bytes(self, places: u64) -> Self { Eight(_mm512_shuffle_epi8(self.0, self.repeat(in_both_lanes(places)))) }
        fn sum_bytes(self) -> Self { Eight(_mm512_sad_epu8(self.0, _mm512_setzero_si512())) }
        fn saturating_sub_bytes(self, other: Self) -> Self { Eight(_mm512_subs_epu8(self.0, other.0)) }
        fn min_bytes(self, other: Self) -> Self { Eight(_mm512_min_epu8(self.0, other.0)) }
        fn positive_bytes(self) -> Self { Eight(_mm512_max_epi8(self.0, _mm512_setzero_si512())) }
        fn bytes_where(self, bits: Self) -> Self { Eight(_mm512_maskz_mov_epi8(_mm512_test_epi8_mask(bits.0, bits.0), self.0)) }
    }
}
