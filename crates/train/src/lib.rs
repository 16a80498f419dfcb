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
mod remote;
mod run;
mod selfplay;
mod settings;
mod trial;

pub use folder::{Entry, Folder};
pub use plyforge_engine::Error;
pub use remote::SelfPlay;
pub use run::{Run, Source, write_shard};
pub use settings::{Method, Settings};
pub use trial::Trial;
