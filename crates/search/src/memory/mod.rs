//! Memory for tables: checked against what the machine has, and paid for only as it is touched.
#![allow(unsafe_code)]

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod system;

use std::ops::Deref;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use plyforge_core::{Result, input_error};

pub use self::system::available_mb;
pub(crate) use self::system::{FileBytes, empty_tree, map_file};

/// One cache line.
pub type Line = [AtomicU64; 8];

const LINE: usize = size_of::<Line>();
/// Smaller requests are not worth asking the system about.
const SURELY_FITS_MB: usize = 256;

static MOST_BYTES: AtomicUsize = AtomicUsize::new(usize::MAX);

/// From now on no table or tree of a search takes more than this, whatever is asked for.
pub fn limit_each_table(megabytes: usize) {
    MOST_BYTES.store(megabytes.saturating_mul(1 << 20), Relaxed);
}

/// The bytes that a table or a tree gets if it asks for so many.
pub fn granted(bytes: usize) -> usize {
    bytes.min(MOST_BYTES.load(Relaxed))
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
    pages: system::Pages,
    /// Bytes skipped so that the lines are aligned.
    offset: usize,
    lines: usize,
}

impl SharedMemory {
    /// As many lines as fit in `bytes`, and at least one.
    pub fn new(bytes: usize) -> Result<SharedMemory> {
        check(bytes >> 20)?;
        let lines = (granted(bytes) / LINE).max(1);
        let alignment = system::alignment(bytes).max(LINE);
        let pages = system::zeroed(lines * LINE + alignment)
            .map_err(|error| input_error!("cannot have a hash of {} MB: {error}", bytes >> 20))?;
        Ok(SharedMemory { offset: pages.as_ptr().addr().wrapping_neg() % alignment, pages, lines })
    }

    /// Sets every word to zero.
    pub fn clear(&mut self) {
        match (self.lines * LINE > system::MOST_TO_WIPE).then(|| SharedMemory::new(self.lines * LINE)) {
            Some(Ok(fresh)) => *self = fresh,
            _ => self.pages[self.offset..][..self.lines * LINE].fill(0),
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
        // SAFETY: the pages are private, writable, live as long as `self`, and hold `lines` aligned
        // lines after `offset`. Any bytes are valid atomics, and shared access is only through them.
        unsafe { std::slice::from_raw_parts(self.pages.as_ptr().add(self.offset).cast(), self.lines) }
    }
}

/// Starts fetching a line that will soon be read.
#[inline(always)]
pub fn prefetch(line: &Line) {
    prefetch_address(line);
}

/// Starts fetching the cache line in which a value begins, where the processor has an instruction for that.
#[inline(always)]
pub fn prefetch_address<T>(value: &T) {
    let _address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch reads nothing, and changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(readonly, nostack, preserves_flags));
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
