//! Seeded randomness that is the same on every machine.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

/// Scrambles a word, one to one (the finaliser of SplitMix64).
#[inline]
pub const fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// A Xoshiro256++ generator.
///
/// ```
/// # use plyforge_core::Rng;
/// assert_eq!(Rng::new(7).below(1000), Rng::new(7).below(1000));
/// ```
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The generator with this seed.
    pub fn new(seed: u64) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The `index`th of a family of unrelated generators, such as one for each game of a match.
    #[doc(hidden)]
    pub fn stream(seed: u64, index: u64) -> Rng {
        Rng::new(mix(mix(seed).wrapping_add(index)))
    }

    /// A seed that differs from run to run, short enough to type again.
    #[doc(hidden)]
    pub fn fresh_seed() -> u64 {
        cfg_select! {
            target_family = "wasm" => (crate::browser::random() * 1e9) as u64,
            _ => std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % 1_000_000_000,
        }
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to but not including `bound`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        // The bias is bound / 2^64, which no run can see.
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts the items in a random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
