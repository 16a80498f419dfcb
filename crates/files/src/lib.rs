//! Reading users' files, and writing files without losing any.
//!
//! [`text`] turns bytes into lines, and [`table`] splits those into cells. [`kind`] says what a binary file is.
//! [`Outputs`] holds the rule for which files may be replaced, a [`Mark`] lets it recognise our own, and a
//! [`Draft`] replaces a file whole or not at all.
//!
//! This crate is internal to plyforge and may change in any release. Depend on `plyforge`.

mod draft;
pub mod kind;
mod mark;
mod outputs;
pub mod table;
pub mod text;
mod weights;

use std::path::Path;

pub use draft::{Draft, check_writable, remove_abandoned_drafts};
pub use mark::Mark;
pub use outputs::{Outputs, is_standard_stream};
pub use weights::{parse_weight, read_weights};

/// A path, fit for a message.
pub fn quoted_path(path: &Path) -> String {
    plyforge_core::quoted(&path.to_string_lossy())
}

/// The folder that a file is in.
pub fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a file is one that macOS or Windows leaves in a folder that it has shown.
pub fn is_folder_settings(name: &std::ffi::OsStr) -> bool {
    [".DS_Store", "desktop.ini", "Thumbs.db"].iter().any(|known| name.eq_ignore_ascii_case(known))
}
