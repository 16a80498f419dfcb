//! Small networks: their inference, and the files that hold them.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod file;
mod network;
mod weights;

pub use file::{Array, Contents};
pub use network::{MAX_OUTCOMES, Network, Thought};
pub use weights::{Layer, Weights};
