//! The fuzz target for weights.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyforge_fuzz::weights::check(input));
