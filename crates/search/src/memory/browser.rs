//! What `system.rs` gives, in WebAssembly, which has only its heap.

use std::collections::TryReserveError;
use std::path::Path;

pub(crate) type FileBytes = Vec<u8>;
pub(super) type Pages = Vec<u8>;

/// A fresh table has to be wiped too.
pub(super) const MOST_TO_WIPE: usize = 1 << 31;

/// A browser does not say how much memory there is.
pub fn available_mb() -> Option<usize> {
    None
}

pub(super) fn alignment(_: usize) -> usize {
    1
}

pub(super) fn zeroed(bytes: usize) -> Result<Pages, TryReserveError> {
    let mut pages = Vec::new();
    pages.try_reserve_exact(bytes)?;
    pages.resize(bytes, 0);
    Ok(pages)
}

/// A tree that grew by doubling would leave each of its smaller sizes behind in the heap.
pub(crate) fn empty_tree<Node>(most_nodes: usize) -> Vec<Node> {
    Vec::with_capacity(most_nodes)
}

pub(crate) fn map_file(path: &Path) -> Option<FileBytes> {
    plyforge_core::browser::file(path.to_str()?)
}
