//! The kernels in Arm's NEON: two boards in a register, and the network's arithmetic.
#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::hint::select_unpredictable as select;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use plyforge_core::simd::{Neon, Portable};

use super::Kernel;
use super::lanes::{Lanes, MOST_LANES};
use super::network::{NetworkKernel, OutputWeights, Row};
use super::vector::{self, Vector, in_both_lanes};

/// Two boards.
#[derive(Clone, Copy)]
pub(crate) struct Two(uint64x2_t);

/// One board stays in the ordinary registers, whose operations include a shift at no cost.
impl Kernel for Neon {
    type Lanes = Two;

    unsafe_methods! {
        fn splat(self, bits: u64) -> Two { Two(vdupq_n_u64(bits)) }
        fn moves(self, own: u64, other: u64) -> u64 { Portable.moves(own, other) }
        fn flips(self, own: u64, other: u64, square: u32) -> u64 { Portable.flips(own, other, square) }
    }
}

operators!(Two: Add add vaddq_u64, Sub sub vsubq_u64, BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64);

impl Two {
    unsafe_methods! {
        fn of_bytes(bytes: uint8x16_t) -> Two { Two(vreinterpretq_u64_u8(bytes)) }
        fn bytes(self) -> uint8x16_t { vreinterpretq_u8_u64(self.0) }
        fn lanes(self) -> [u64; 2] { [vgetq_lane_u64::<0>(self.0), vgetq_lane_u64::<1>(self.0)] }
        fn signed(self) -> int64x2_t { vreinterpretq_s64_u64(self.0) }
    }
}

impl Lanes for Two {
    const COUNT: usize = 2;

    rules!();
    unsafe_methods! {
        fn splat(self, bits: u64) -> Self { Two(vdupq_n_u64(bits)) }
        fn load(self, from: &[u64; MOST_LANES]) -> Self { Two(vld1q_u64(from.as_ptr())) }
        fn store(self, to: &mut [u64; MOST_LANES]) { vst1q_u64(to.as_mut_ptr(), self.0) }
        fn compress(self, chosen: u32) -> Self { select(chosen & 1 == 1, self, Two(vdupq_laneq_u64::<1>(self.0))) }
        fn negatives(self) -> u32 {
            let [first, second] = self.lanes();
            (first >> 63 | second >> 63 << 1) as u32
        }
        fn zeros(self) -> u32 { Two(vceqzq_u64(self.0)).negatives() }
        fn if_negative(self, then: Self, otherwise: Self) -> Self { Two(vbslq_u64(vcltzq_s64(self.signed()), then.0, otherwise.0)) }
        fn if_zero(self, then: Self, otherwise: Self) -> Self { Two(vbslq_u64(vceqzq_u64(self.0), then.0, otherwise.0)) }
        // The instruction would take a negative distance for one in the other direction.
        fn shift_up(self, distances: Self) -> Self { Two(vshlq_u64(self.0, distances.within(127).signed())) }
        fn count(self) -> Self { Two::of_bytes(vcntq_u8(self.bytes())).sum_bytes() }
        fn times(self, factor: u32) -> Self { Two(vreinterpretq_u64_u32(vmulq_n_u32(vreinterpretq_u32_u64(self.0), factor))) }
        fn store_shorts(self, to: &mut [u16; MOST_LANES]) { [to[0], to[1]] = self.lanes().map(|lane| lane as u16) }
    }
}

impl Vector for Two {
    unsafe_methods! {
        fn shift_down(self, distances: Self) -> Self { Two(vshlq_u64(self.0, vnegq_s64(distances.within(127).signed()))) }
        fn look_up(self, table: [u8; 16]) -> Self { Two::of_bytes(vqtbl1q_u8(vld1q_u8(table.as_ptr()), self.bytes())) }
        fn shuffle_bytes(self, places: u64) -> Self {
            Two::of_bytes(vqtbl1q_u8(self.bytes(), vld1q_u8(in_both_lanes(places).as_ptr())))
        }
        fn sum_bytes(self) -> Self { Two(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(self.bytes())))) }
        fn saturating_sub_bytes(self, other: Self) -> Self { Two::of_bytes(vqsubq_u8(self.bytes(), other.bytes())) }
        fn min_bytes(self, other: Self) -> Self { Two::of_bytes(vminq_u8(self.bytes(), other.bytes())) }
        fn positive_bytes(self) -> Self { Two(vreinterpretq_u64_s8(vmaxq_s8(vreinterpretq_s8_u64(self.0), vdupq_n_s8(0)))) }
        fn bytes_where(self, bits: Self) -> Self { Two::of_bytes(vmulq_u8(self.bytes(), bits.bytes())) }
    }
}

impl NetworkKernel for Neon {
    /// The gates are in the first two.
    type Sum = int8x16x4_t;
    type Output = int32x4_t;

    unsafe_methods! {
        fn load(self, row: &Row) -> int8x16x4_t { vld1q_s8_x4(row.as_ptr()) }
        fn add(self, sum: int8x16x4_t, row: &Row) -> int8x16x4_t {
            let row = self.load(row);
            int8x16x4_t(vqaddq_s8(sum.0, row.0), vqaddq_s8(sum.1, row.1), vqaddq_s8(sum.2, row.2), vqaddq_s8(sum.3, row.3))
        }
        fn output(self, sum: int8x16x4_t, weights: &OutputWeights) -> int32x4_t {
            let (weights, mut output) = (vld1q_s16_x2(weights.as_ptr()), vdupq_n_s32(0));
            for (gates, values, weights) in [(sum.0, sum.2, weights.0), (sum.1, sum.3, weights.1)] {
                let gates = vmaxq_s8(gates, vdupq_n_s8(0));
                let pairs = vpaddq_s16(vmull_s8(vget_low_s8(gates), vget_low_s8(values)), vmull_high_s8(gates, values));
                output = vmlal_high_s16(vmlal_s16(output, vget_low_s16(pairs), vget_low_s16(weights)), pairs, weights);
            }
            output
        }
        fn combine(self, a: int32x4_t, b: int32x4_t) -> int32x4_t { vaddq_s32(a, b) }
        fn total(self, output: int32x4_t) -> i32 { vaddvq_s32(output) }
    }
}
