//! An entry of the search's stack of moves.

/// A move waiting to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    pub mv: M,
    /// The number by which the table knows it.
    pub code: u32,
    /// Higher is tried sooner.
    pub rank: i32,
}
