//! The arithmetic of the network's evaluation, for each vector path. All paths give the same whole number.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use plyforge_core::simd::Portable;
#[cfg(target_arch = "x86_64")]
use plyforge_core::simd::{Avx2, Avx512};

/// The views of the board.
pub(crate) const VIEWS: usize = 8;
/// The rows of weights that each view adds up.
pub(crate) const INPUTS: usize = 8;
/// A row has a gate for each of this many units, and then a value for each.
pub(crate) const UNITS: usize = 32;

/// The weights that an input adds.
pub(crate) type Row = [i8; 2 * UNITS];
/// The weight of each two neighbouring units in the output.
pub(crate) type OutputWeights = [i16; UNITS / 2];

/// The steps of an evaluation.
pub(crate) trait NetworkKernel: Copy {
    /// A row in registers.
    type Sum: Copy;
    /// The output so far, as partial sums.
    type Output: Copy;

    fn load(self, row: &Row) -> Self::Sum;
    /// Adds a row. Each weight's sum saturates.
    fn add(self, sum: Self::Sum, row: &Row) -> Self::Sum;
    /// What a view adds to the output: each unit's value times its gate, if the gate is positive, times its weight.
    fn output(self, sum: Self::Sum, weights: &OutputWeights) -> Self::Output;
    fn combine(self, a: Self::Output, b: Self::Output) -> Self::Output;
    fn total(self, output: Self::Output) -> i32;
}

impl NetworkKernel for Portable {
    type Sum = Row;
    type Output = i32;

    #[inline(always)]
    fn load(self, row: &Row) -> Row {
        *row
    }

    #[inline(always)]
    fn add(self, mut sum: Row, row: &Row) -> Row {
        for (sum, &weight) in sum.iter_mut().zip(row) {
            *sum = sum.saturating_add(weight);
        }
        sum
    }

    /// In a function of its own, this loop and the additions before it are vectorised by the compiler.
    #[inline(never)]
    fn output(self, sum: Row, weights: &OutputWeights) -> i32 {
        let products: [i16; UNITS] =
            std::array::from_fn(|unit| i16::from(sum[unit]).max(0) * i16::from(sum[UNITS + unit]));
        let weights: [i16; UNITS] = std::array::from_fn(|unit| weights[unit / 2]);
        let terms =
            products.iter().zip(&weights).map(|(&product, &weight)| i32::from(product) * i32::from(weight));
        terms.fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn combine(self, a: i32, b: i32) -> i32 {
        a.wrapping_add(b)
    }

    #[inline(always)]
    fn total(self, output: i32) -> i32 {
        output
    }
}

/// Implements the steps for a path, given how it holds and adds rows, and how it splits one into gates and values.
#[cfg(target_arch = "x86_64")]
macro_rules! x86 {
    ($token:ty, $held:ty, |$sum:ident, $row:ident| $load:expr, $add:expr, $split:expr) => {
        impl NetworkKernel for $token {
            type Sum = $held;
            type Output = __m256i;

            unsafe_methods! {
                fn load(self, $row: &Row) -> $held { $load }
                fn add(self, $sum: $held, $row: &Row) -> $held { $add }
                fn output(self, $sum: $held, weights: &OutputWeights) -> __m256i {
                    let [gates, values] = $split;
                    let pairs = _mm256_maddubs_epi16(_mm256_max_epi8(gates, _mm256_setzero_si256()), values);
                    _mm256_madd_epi16(pairs, _mm256_loadu_si256(weights.as_ptr().cast()))
                }
                fn combine(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
                fn total(self, output: __m256i) -> i32 {
                    let four = _mm_add_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256::<1>(output));
                    let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
                    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
                }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
x86!(
    Avx2,
    [__m256i; 2],
    |sum, row| [_mm256_loadu_si256(row.as_ptr().cast()), _mm256_loadu_si256(row[UNITS..].as_ptr().cast())],
    [
        _mm256_adds_epi8(sum[0], _mm256_loadu_si256(row.as_ptr().cast())),
        _mm256_adds_epi8(sum[1], _mm256_loadu_si256(row[UNITS..].as_ptr().cast())),
    ],
    sum
);

#[cfg(target_arch = "x86_64")]
x86!(
    Avx512,
    __m512i,
    |sum, row| _mm512_loadu_si512(row.as_ptr().cast()),
    _mm512_adds_epi8(sum, _mm512_loadu_si512(row.as_ptr().cast())),
    [_mm512_castsi512_si256(sum), _mm512_extracti64x4_epi64::<1>(sum)]
);
