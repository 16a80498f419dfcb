//! Learning a game from its rules: self-play, fitting, and the folder that holds a run.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod buffer;
mod curves;
mod fit;
mod folder;
mod log;
mod networks;
mod remote;
mod run;
mod settings;
mod trial;

pub use folder::Folder;
pub use log::Entry;
pub use remote::SelfPlayWorkload;
pub use run::{Run, Source, write_shard};
pub use trial::Trial;
