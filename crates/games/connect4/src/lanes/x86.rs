//! Four boards in AVX2, and eight in AVX-512.
//!
//! Every `unsafe` block here is sound for one reason: a vector comes only from a token or from another
//! vector, and a token proves that the processor has the instructions.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use plyforge_core::simd::{Avx2, Avx512};

use super::{Kernel, Lanes};
use crate::Word;

/// Methods that give a vector of the same kind.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> Self {
            // SAFETY: see the top of the file.
            Self(unsafe { $body })
        }
    )*};
}

macro_rules! vector {
    ($name:ident($register:ty; $lanes:literal), $token:ty, $splat:ident, $and:ident, $or:ident, $xor:ident, $left:ident, $right:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name($register);

        impl Kernel for $token {
            type Vector = $name;

            #[inline(always)]
            fn splat(self, bits: u64) -> $name {
                // SAFETY: see the top of the file.
                $name(unsafe { $splat(bits as i64) })
            }
        }

        impl Lanes<u64> for $name {
            const COUNT: usize = $lanes;

            #[inline(always)]
            fn load(self, from: &[u64]) -> Self {
                // SAFETY: the slice is as long as the register, and any bits will do for either.
                Self(unsafe { from[..$lanes].as_ptr().cast::<$register>().read_unaligned() })
            }

            #[inline(always)]
            fn store(self, to: &mut [u64]) {
                // SAFETY: as for `load`.
                unsafe { to[..$lanes].as_mut_ptr().cast::<$register>().write_unaligned(self.0) }
            }

            #[inline(always)]
            fn has_bits(self) -> bool {
                let mut lanes = [0; $lanes];
                self.store(&mut lanes);
                lanes.into_iter().fold(0, |all, lane| all | lane) != 0
            }
        }

        impl BitAnd for $name {
            type Output = Self;
            methods! { fn bitand(self, other: Self) { $and(self.0, other.0) } }
        }

        impl BitOr for $name {
            type Output = Self;
            methods! { fn bitor(self, other: Self) { $or(self.0, other.0) } }
        }

        impl BitXor for $name {
            type Output = Self;
            methods! { fn bitxor(self, other: Self) { $xor(self.0, other.0) } }
        }

        impl Not for $name {
            type Output = Self;
            methods! { fn not(self) { $xor(self.0, $splat(-1)) } }
        }

        impl Shl<u32> for $name {
            type Output = Self;
            methods! { fn shl(self, by: u32) { $left(self.0, $splat(by.into())) } }
        }

        impl Shr<u32> for $name {
            type Output = Self;
            methods! { fn shr(self, by: u32) { $right(self.0, $splat(by.into())) } }
        }
    };
}

vector!(Four(__m256i; 4), Avx2, _mm256_set1_epi64x, _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_sllv_epi64, _mm256_srlv_epi64);
vector!(Eight(__m512i; 8), Avx512, _mm512_set1_epi64, _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_sllv_epi64, _mm512_srlv_epi64);

impl Word for Four {
    methods! {
        fn constant(self, value: u64) { _mm256_set1_epi64x(value as i64) }
        fn plus(self, other: Self) { _mm256_add_epi64(self.0, other.0) }
        fn minus(self, other: Self) { _mm256_sub_epi64(self.0, other.0) }
        fn times(self, factor: u32) { _mm256_mul_epu32(self.0, self.constant(factor.into()).0) }
        fn if_any(self, then: Self, otherwise: Self) {
            _mm256_blendv_epi8(then.0, otherwise.0, _mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))
        }
        fn ones(self) {
            // Each half of a byte is looked up, and the bytes of a lane are summed.
            let counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let halves = self.constant(0x0f0f_0f0f_0f0f_0f0f);
            let low = _mm256_shuffle_epi8(counts, (self & halves).0);
            let high = _mm256_shuffle_epi8(counts, (self >> 4 & halves).0);
            _mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256())
        }
    }
}

impl Word for Eight {
    methods! {
        fn constant(self, value: u64) { _mm512_set1_epi64(value as i64) }
        fn plus(self, other: Self) { _mm512_add_epi64(self.0, other.0) }
        fn minus(self, other: Self) { _mm512_sub_epi64(self.0, other.0) }
        fn times(self, factor: u32) { _mm512_mul_epu32(self.0, self.constant(factor.into()).0) }
        fn if_any(self, then: Self, otherwise: Self) {
            _mm512_mask_blend_epi64(_mm512_test_epi64_mask(self.0, self.0), otherwise.0, then.0)
        }
        fn ones(self) { _mm512_popcnt_epi64(self.0) }
    }
}
