//! The kernels in plain integer arithmetic, without a branch.

use std::hint::select_unpredictable as select;

use plyforge_core::simd::Portable;

use super::{Kernel, One, rays};
use crate::board::INNER_COLUMNS;

impl Kernel for Portable {
    type Lanes = One;

    #[inline(always)]
    fn splat(self, bits: u64) -> One {
        One(bits)
    }

    #[inline(always)]
    fn moves(self, own: u64, other: u64) -> u64 {
        let inner = other & INNER_COLUMNS;
        let mut moves = 0;
        for (step, other) in [(8, other), (7, inner), (9, inner)] {
            // Runs of the opponent's discs, grown from ours: one square, two, four, six.
            let (mut up, mut down) = (other & own << step, other & own >> step);
            up |= other & up << step;
            down |= other & down >> step;
            let pairs = other & other << step;
            for _ in 0..2 {
                up |= pairs & up << (2 * step);
                down |= pairs >> step & down >> (2 * step);
            }
            moves |= up << step | down >> step;
        }
        // Toward higher bits along a row, one addition carries through a whole run.
        moves |= inner.wrapping_add(inner & own << 1);
        let (mut left, pairs) = (inner & own >> 1, inner & inner >> 1);
        left |= inner & left >> 1;
        left |= pairs & left >> 2;
        left |= pairs & left >> 2;
        (moves | left >> 1) & !(own | other)
    }

    #[inline(always)]
    fn flips(self, own: u64, other: u64, square: u32) -> u64 {
        let (up, down) = rays(square).split_at(4);
        let mut flips = 0;
        // Along each ray, find the nearest square that is not the opponent's. If it is ours, those
        // before it flip.
        for &ray in up {
            let stops = ray & !other;
            let anchor = stops & stops.wrapping_neg() & own;
            flips |= ray & anchor.saturating_sub(1);
        }
        for &ray in down {
            let nearest = (ray & !other | 1).ilog2();
            flips |= select(ray & own & 1 << nearest != 0, ray & (u64::MAX - 1) << nearest, 0);
        }
        flips
    }
}
