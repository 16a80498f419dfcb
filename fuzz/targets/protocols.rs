//! The fuzz target for protocols.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyforge_fuzz::protocols::check(input));
