//! The fuzz target for positions.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyforge_fuzz::positions::check(input));
