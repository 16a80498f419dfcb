//! Learning a game from its rules: self-play, fitting, and the folder that holds a run.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod buffer;
mod curves;
mod examples;
mod fit;
mod folder;
mod learning;
mod networks;
mod patterns;
mod run;
mod selfplay;
mod settings;
mod trial;

pub use folder::{Entry, Folder};
use plyforge_core::InputError;
pub use run::{Run, Source, write_shard};
pub use settings::{Method, Settings};
pub use trial::Standing;

/// Why a run stopped short.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// Something else went wrong.
    #[error("{0}")]
    Failed(String),
}
