//! Memory from the operating system.

use std::fs::File;
use std::io;
use std::path::Path;

pub(crate) use memmap2::Mmap as FileBytes;
pub(super) use memmap2::MmapMut as Pages;

const HUGE_PAGE: usize = 2 << 20;
/// Fresh pages are cheaper than wiping a larger table, most of which may never have been used.
pub(super) const MOST_TO_WIPE: usize = 8 * HUGE_PAGE;

/// The megabytes that this process can still have, if the system says.
pub fn available_mb() -> Option<usize> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    let bytes = system.available_memory().min(in_container);
    (bytes > 0).then_some((bytes >> 20) as usize)
}

/// What the address of a table of this size should be a multiple of.
pub(super) fn alignment(bytes: usize) -> usize {
    if bytes >= HUGE_PAGE { HUGE_PAGE } else { 1 }
}

pub(super) fn zeroed(bytes: usize) -> io::Result<Pages> {
    let pages = Pages::map_anon(bytes)?;
    #[cfg(target_os = "linux")]
    if bytes >= 2 * HUGE_PAGE {
        // Huge pages spare a deep search most of its TLB misses. Without them it is only slower.
        let _ = pages.advise(memmap2::Advice::HugePage);
    }
    // A forked process gets zeros. It would otherwise keep a copy of every page that is written afterwards.
    #[cfg(target_os = "linux")]
    // SAFETY: the range is this map's own, and the advice changes nothing in this process.
    unsafe {
        libc::madvise(pages.as_ptr().cast_mut().cast(), pages.len(), libc::MADV_WIPEONFORK);
    }
    Ok(pages)
}

/// The system moves a large allocation without copying it, so a tree can start small.
pub(crate) fn empty_tree<Node>(_most_nodes: usize) -> Vec<Node> {
    Vec::new()
}

/// A file's bytes, which the system reads as they are touched. The file has to be one that is only ever replaced.
pub(crate) fn map_file(path: &Path) -> Option<FileBytes> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    // SAFETY: plyforge never writes to a finished table, and renaming another over it leaves this map as it is.
    unsafe { FileBytes::map(&file) }.ok()
}
