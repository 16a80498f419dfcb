//! What the selective search needs of an evaluation.

use crate::indices::{Indices, Steps};
use crate::kernel::Kernel;
use crate::solver::Discs;

/// The value of one disc.
pub(crate) const DISC: i32 = 256;

/// A learned evaluation, which reads the board through patterns that follow the moves.
pub(crate) trait Estimator: Send + Sync + 'static {
    /// Its patterns.
    const STEPS: &Steps;

    /// The expected final score for the side to move, which has `moves`. It stays below the value of a wipe-out.
    fn estimate(&self, kernel: impl Kernel, discs: Discs, moves: u64, indices: &Indices) -> i32;
}
