//! Players and evaluations that a program in another language brings.

use std::fmt::Debug;

use plyforge_core::{InputError, Result, Seat};
use plyforge_search::AnyPosition;

/// What a spec calls a callback: as a player, or as `eval`.
pub const CALLBACK: &str = "python";

/// Names a move for each position of one game.
pub type Chooser = Box<dyn FnMut(AnyPosition) -> Result<String> + Send>;

/// A function of the caller's, which chooses moves or evaluates positions.
pub trait Callback: Debug + Send + Sync {
    /// Text that changes when the function does.
    fn fingerprint(&self) -> &str;

    /// As a player, begins a game.
    fn begin(&self, seed: u64) -> Chooser;

    /// As an evaluation, says how good a position is for a seat. If it fails, it stops the search.
    fn evaluate(&self, position: AnyPosition, seat: Seat) -> f64;

    /// Runs a search that may call it, and fails if a call has.
    fn run_search(&self, search: &mut dyn FnMut()) -> Result<()>;
}

/// The error for a spec that names a callback, where none was given.
pub fn missing_callback() -> InputError {
    InputError::new(
        "a player is a Python function, which only the Python package can give; to resume, give it again",
    )
}
