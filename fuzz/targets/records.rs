//! The fuzz target for records.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| plyforge_fuzz::records::check(input));
