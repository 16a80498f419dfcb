//! The fuzz target for specs.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyforge_fuzz::specs::check(input));
