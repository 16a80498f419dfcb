//! How many threads there may be.

/// No search is given more threads than this.
pub const MAX_THREADS: usize = 1024;

/// The number of threads that can run at once.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
}
