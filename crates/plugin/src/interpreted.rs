//! What sets apart a game whose rules an interpreter runs.
//!
//! Such rules can fail at any call, though the methods of `Game` return no errors. A failure therefore unwinds the
//! stack to whoever began the work. No result is ever computed from rules that have failed, and the games that are
//! compiled in pay nothing for it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use plyforge_core::{Game, InputError, Position, Result};
use plyforge_search::{Analysis, BoxedPlayer, Player, Request};

/// A game whose rules an interpreter runs. Threads would only take turns at those, so its players use one.
#[derive(Clone, Debug)]
pub struct Interpreted {
    /// A hash of how the rules behave. Their source can be edited, so a results file stores this beside the spec.
    pub fingerprint: String,
    /// Runs a search on this thread, which keeps the interpreter meanwhile instead of taking it for each call.
    pub hold: fn(&mut dyn FnMut()),
}

impl Interpreted {
    /// A state takes about this many times the memory that a solver's table counts for it.
    pub(crate) const STATE_OVERHEAD: usize = 8;

    /// The same player, which holds the interpreter while it chooses.
    pub(crate) fn holding<G: Game>(&self, player: BoxedPlayer<G>) -> BoxedPlayer<G> {
        Box::new(Holding { player, hold: self.hold })
    }
}

struct Holding<G> {
    player: BoxedPlayer<G>,
    hold: fn(&mut dyn FnMut()),
}

impl<G: Game> Player<G> for Holding<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let mut chosen = None;
        (self.hold)(&mut || chosen = Some(self.player.choose(position, request)));
        chosen.expect("the search has been run")
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }
}

/// Gives up the work on this thread, because the rules have failed. Unlike a panic, it prints nothing.
pub fn raise_rules_failure(error: InputError) -> ! {
    resume_unwind(Box::new(error))
}

/// Does the work, and returns the error if [`raise_rules_failure`] ends it.
///
/// ```
/// # use plyforge_core::InputError;
/// # use plyforge_plugin::{catch_rules_failure, raise_rules_failure};
/// let failed = catch_rules_failure(|| raise_rules_failure(InputError::new("no such pit")));
/// assert_eq!(failed.unwrap_err().to_string(), "no such pit");
/// ```
pub fn catch_rules_failure<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<InputError>() {
        Ok(error) => *error,
        Err(panic) => resume_unwind(panic),
    })
}
