//! The weights and books that come with a game.

/// The bytes of a file that comes with a game, given its path in the game's crate. They are built into the program,
/// except in a browser, which downloads each file when it is first needed.
#[macro_export]
macro_rules! shipped {
    ($path:literal) => {{
        #[cfg(not(target_family = "wasm"))]
        static BYTES: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path));
        #[cfg(not(target_family = "wasm"))]
        let bytes = BYTES;
        #[cfg(target_family = "wasm")]
        let bytes = $crate::browser::shipped(concat!(env!("CARGO_PKG_NAME"), "/", $path));
        bytes
    }};
}
