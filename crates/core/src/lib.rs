//! The [`Game`] trait and its companions, seeded randomness, specs and the conformance suite.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod about;
#[cfg(target_family = "wasm")]
pub mod browser;
pub mod conformance;
pub mod elo;
mod encoding;
mod error;
mod game;
mod hints;
mod notation;
mod position;
mod rng;
mod score;
mod seat;
mod selectivity;
mod shipped;
pub mod simd;
mod spec;
mod threads;
pub mod toys;
mod value;
mod view;

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

pub use about::About;
#[cfg(target_family = "wasm")]
pub use browser::Instant;
pub use encoding::{Encoding, Inputs, square_symmetry};
pub use error::{Error, InputError, Result, first_success, printable, quoted};
pub use game::{Game, Moves, Turn, perft};
pub use hints::{Hints, Horizon};
pub use notation::{Notation, illegal_move, only_meaning, write_line};
pub use position::{MOST_MOVES, Position};
pub use rng::{Rng, mix};
pub use score::Score;
pub use seat::{MAX_SEATS, Payoffs, Seat};
pub use selectivity::Selectivity;
pub use spec::{Spec, parse_duration};
pub use threads::{MAX_THREADS, cores};
pub use value::{Scale, Value};
pub use view::{BoardView, Piece, Tint};
