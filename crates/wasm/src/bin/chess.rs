//! The program for one game.
#![no_main]

plyforge_wasm::program!(plyforge_chess; &[]);
