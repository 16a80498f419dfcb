//! The [`Game`] trait and its companions, seeded randomness, specs and the conformance suite.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod about;
pub mod conformance;
mod encoding;
mod error;
mod game;
mod hints;
mod notation;
mod perft;
mod position;
mod rng;
pub mod scene;
mod score;
mod seat;
pub mod simd;
mod spec;
pub mod toys;
mod view;

pub use about::About;
pub use encoding::{Encoding, Inputs, square_symmetry};
pub use error::{InputError, first_success, printable, quoted};
pub use game::{Game, Moves, Turn};
pub use hints::{Evaluation, Hints, Horizon, mix};
pub use notation::{Notation, write_line};
pub use perft::perft;
pub use position::{MOST_MOVES, Position};
pub use rng::Rng;
pub use score::Score;
pub use seat::{MAX_SEATS, Payoffs, Seat};
pub use spec::{Spec, parse_duration};
pub use view::{BoardView, Piece, Tint};
