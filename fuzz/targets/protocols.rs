//! The fuzz target for protocols.
#![no_main]
#![allow(unsafe_code)]

libfuzzer_sys::fuzz_target!(
    init: {
        // Rust's own `main` does this too, so that writing to a bot that has ended is only an error.
        // SAFETY: the call takes no pointers.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    },
    |input: &[u8]| plyforge_fuzz::protocols::check(input)
);
