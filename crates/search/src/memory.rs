//! Memory for tables: checked against what the machine has, and paid for only as it is touched.
#![allow(unsafe_code)]

use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::{Mmap, MmapMut};
use plyforge_core::{Result, input_error};

/// One cache line.
pub type Line = [AtomicU64; 8];

const LINE: usize = size_of::<Line>();
const HUGE_PAGE: usize = 2 << 20;
/// Smaller requests are not worth asking the system about.
const SURELY_FITS_MB: usize = 256;

/// The megabytes that this process can still have, if the system says.
pub fn available_mb() -> Option<usize> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    let bytes = system.available_memory().min(in_container);
    (bytes > 0).then_some((bytes >> 20) as usize)
}

/// Refuses a size that the machine cannot hold.
pub fn check(megabytes: usize) -> Result<()> {
    match (megabytes > SURELY_FITS_MB).then(available_mb).flatten() {
        Some(available) if megabytes > available => {
            Err(input_error!("{megabytes} MB is more than the {available} MB of memory available"))
        }
        _ => Ok(()),
    }
}

/// Zeroed cache lines that threads share.
pub struct SharedMemory {
    map: MmapMut,
    /// Bytes skipped so that the lines begin on a huge page.
    offset: usize,
    lines: usize,
}

impl SharedMemory {
    /// As many lines as fit in `bytes`, and at least one.
    pub fn new(bytes: usize) -> Result<SharedMemory> {
        check(bytes >> 20)?;
        let lines = (bytes / LINE).max(1);
        let alignment = if bytes >= HUGE_PAGE { HUGE_PAGE } else { LINE };
        let map = MmapMut::map_anon(lines * LINE + alignment)
            .map_err(|error| input_error!("cannot have a hash of {} MB: {error}", bytes >> 20))?;
        #[cfg(target_os = "linux")]
        if alignment == HUGE_PAGE {
            // Huge pages spare a deep search most of its TLB misses. Without them it is only slower.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        // A forked process gets zeros. It would otherwise keep a copy of every page that is written afterwards.
        #[cfg(target_os = "linux")]
        // SAFETY: the range is this map's own, and the advice changes nothing in this process.
        unsafe {
            libc::madvise(map.as_ptr().cast_mut().cast(), map.len(), libc::MADV_WIPEONFORK);
        }
        Ok(SharedMemory { offset: map.as_ptr().addr().wrapping_neg() % alignment, map, lines })
    }

    /// Sets every word to zero.
    pub fn clear(&mut self) {
        // Fresh pages are cheaper than wiping a large table, most of which may never have been used.
        match (self.lines * LINE > 8 * HUGE_PAGE).then(|| SharedMemory::new(self.lines * LINE)) {
            Some(Ok(fresh)) => *self = fresh,
            _ => self.map[self.offset..][..self.lines * LINE].fill(0),
        }
    }

    /// The line that a well-mixed hash belongs in, chosen by the hash's high bits.
    #[inline(always)]
    pub fn line(&self, hash: u64) -> &Line {
        &self[((u128::from(hash) * self.lines as u128) >> 64) as usize]
    }
}

impl Deref for SharedMemory {
    type Target = [Line];

    #[inline(always)]
    fn deref(&self) -> &[Line] {
        // SAFETY: the map is private, writable, lives as long as `self`, and holds `lines` aligned
        // lines after `offset`. Any bytes are valid atomics, and shared access is only through them.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().add(self.offset).cast(), self.lines) }
    }
}

/// A file's bytes, which the system reads as they are touched. The file has to be one that is only ever replaced.
pub(crate) fn map_file(file: &std::fs::File) -> std::io::Result<Mmap> {
    // SAFETY: plyforge never writes to a finished table, and renaming another over it leaves this map as it is.
    unsafe { Mmap::map(file) }
}

/// Starts fetching a line that will soon be read.
#[inline(always)]
pub fn prefetch(line: &Line) {
    prefetch_address(line);
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(load(&line[0]));
}

/// Starts fetching the cache line in which a value begins, where the processor has an instruction for that.
#[inline(always)]
pub fn prefetch_address<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(_value).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
}

/// Reads a word of a table, in no particular order with other threads' writes.
#[inline(always)]
pub fn load(word: &AtomicU64) -> u64 {
    word.load(Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_larger_than_the_machine_is_refused() {
        assert!(SharedMemory::new(1 << 50).is_err());
    }

    #[test]
    fn clearing_zeroes_small_and_large_tables() {
        for bytes in [0, 4096, 32 << 20] {
            let mut memory_block = SharedMemory::new(bytes).unwrap();
            memory_block.line(u64::MAX)[7].store(5, Relaxed);
            memory_block.clear();
            assert_eq!(load(&memory_block.line(u64::MAX)[7]), 0);
        }
    }
}
