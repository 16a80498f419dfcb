//! Small networks and pattern tables: their inference, and the files that hold them.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod file;
mod network;
mod nnue;
mod tables;
mod weights;

pub use file::{Array, Contents, Purpose, read_file};
pub use network::{Activations, Network};
pub use nnue::{NNUE_WIDTH, Nnue, Row};
pub use tables::{MAX_KNOTS, Tables};
pub use weights::{Layer, MAX_OUTCOMES, Weights};
