//! Choosing vector instructions at run time, so that one binary is fast on new processors and runs
//! on old ones.
//!
//! Code that is generic over [`Simd`] is compiled once for each path. A token proves that its
//! instructions exist, and [`Simd::run`] compiles a closure with them: the closure and whatever it
//! calls must be `#[inline(always)]`, and a recursive function must call `run` at each level.
#![allow(unsafe_code)]

use crate::{InputError, Result, input_error};

/// A proof that the processor has a set of instructions.
pub trait Simd: Copy + Send + Sync + 'static {
    /// Runs `work`, compiled with those instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// What every processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Simd for Portable {
    // A browser optimises each function while the program runs. With all its kernels inlined, a search is so large
    // that optimising it is slow and takes much memory.
    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

macro_rules! x86_token {
    ($(#[$doc:meta])* $name:ident: $($feature:tt),+) => {
        $(#[$doc])*
        #[cfg(target_arch = "x86_64")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(());

        #[cfg(target_arch = "x86_64")]
        impl $name {
            fn detect() -> Option<$name> {
                ($(is_x86_feature_detected!($feature))&&+).then_some($name(()))
            }
        }

        #[cfg(target_arch = "x86_64")]
        impl Simd for $name {
            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                #[inline]
                $(#[target_feature(enable = $feature)])+
                fn with_features<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: only `detect` makes the token, and it found every feature enabled here.
                unsafe { with_features(work) }
            }
        }
    };
}

x86_token! {
    /// AVX2, with the bit instructions of the same age.
    Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"
}

x86_token! {
    /// AVX-512 as in Ice Lake, Zen 4 and later.
    Avx512: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512vl", "avx512cd", "avx512bw", "avx512dq", "avx512vpopcntdq"
}

/// Arm's vector instructions, which every 64-bit Arm has. The compiler may use them on the portable path too.
#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon;

#[cfg(target_arch = "aarch64")]
impl Simd for Neon {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// One of the paths, with its token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Level {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

/// Evaluates an expression with `$token` bound to the token of a [`Level`].
#[macro_export]
macro_rules! with_simd {
    ($level:expr, $token:ident => $body:expr) => {
        match $level {
            $crate::simd::Level::Portable($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2($token) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512($token) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Level::Neon($token) => $body,
        }
    };
}

impl Level {
    /// The paths that this processor can run, slowest first.
    pub fn available() -> Vec<Level> {
        let levels = [
            Some(Level::Portable(Portable)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(Level::Neon(Neon)),
        ];
        levels.into_iter().flatten().collect()
    }

    /// The path that `PLYFORGE_SIMD` names, or else the fastest.
    pub fn chosen() -> Result<Level> {
        let name = std::env::var_os("PLYFORGE_SIMD").unwrap_or_default();
        Level::pick(&name.to_string_lossy().trim().to_lowercase(), &Level::available())
            .map_err(|error| error.at("PLYFORGE_SIMD"))
    }

    fn pick(name: &str, available: &[Level]) -> Result<Level> {
        const NAMES: [&str; 4] = ["portable", "avx2", "avx512", "neon"];
        match available.iter().rfind(|level| name.is_empty() || level.name() == name) {
            Some(&level) => Ok(level),
            None if NAMES.contains(&name) => Err(input_error!("this processor cannot run {name}")),
            None => Err(InputError::unknown("vector path", name, NAMES)),
        }
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self {
            Level::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_processor_without_vectors_gets_the_portable_path_and_cannot_be_forced_off_it() {
        let old = [Level::Portable(Portable)];
        assert_eq!(Level::pick("", &old), Ok(old[0]));
        assert_eq!(Level::pick("avx2", &old).unwrap_err().to_string(), "this processor cannot run avx2");
    }
}
