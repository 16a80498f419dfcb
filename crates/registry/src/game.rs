//! A game that is chosen at run time.

use std::fmt;
use std::sync::Arc;

use plyforge_core::{About, MAX_THREADS, Result, Seat};
use plyforge_plugin::AnyPlugin;
use plyforge_search::solve::SolverSettings;
use plyforge_search::{Analysis, AnyPosition, AnySolver};

use crate::games::{open, provide};

/// A game that a spec names: one of plyforge's own, or one that has been registered.
///
/// ```
/// # use plyforge_registry::AnyGame;
/// let game = AnyGame::new("connect4:width=5,height=4")?;
/// assert_eq!(game.position("33")?.legal_moves(), ["1", "2", "3", "4", "5"]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[derive(Clone)]
pub struct AnyGame {
    #[doc(hidden)]
    pub plugin: Arc<AnyPlugin>,
    /// Whether it was named with any options, even the default ones. Those then rule out the others.
    #[doc(hidden)]
    pub has_options: bool,
}

impl AnyGame {
    /// The game that a spec such as `othello:size=6` names.
    pub fn new(spec: &str) -> Result<AnyGame> {
        let plugin = open(spec)?;
        Ok(AnyGame { has_options: spec.contains(':') && plugin.interpreted.is_none(), plugin })
    }

    /// The game of an interpreted plugin, which its spec names from now on.
    #[doc(hidden)]
    pub fn provide(about: About, plugin: AnyPlugin) -> AnyGame {
        let game = AnyGame::of(plugin);
        provide(&game.plugin, Some(about), None);
        game
    }

    /// Has its spec, and the path of any `file` that holds it, name this version of an interpreted game.
    #[doc(hidden)]
    pub fn make_current(&self, file: Option<&str>) {
        if self.plugin.interpreted.is_some() {
            provide(&self.plugin, None, file);
        }
    }

    /// The game of a plugin, which need not be registered.
    #[doc(hidden)]
    pub fn of(plugin: impl Into<AnyPlugin>) -> AnyGame {
        AnyGame { plugin: Arc::new(plugin.into()), has_options: false }
    }

    /// Its name, with the options that differ from their defaults.
    pub fn spec(&self) -> &str {
        &self.plugin.spec
    }

    /// The number of players.
    pub fn seats(&self) -> usize {
        self.plugin.seat_names.len()
    }

    /// Each seat's chance of winning by an analysis for `mover`, in a game whose scores tell that.
    #[doc(hidden)]
    pub fn chances(&self, mover: Seat, analysis: &Analysis<String>) -> Option<Vec<f64>> {
        self.chances_of(mover, analysis.verdict?.score, &analysis.scores)
    }

    /// The same from the mover's expected payoff or, with more than two seats, from each seat's.
    #[doc(hidden)]
    pub fn chances_of(&self, mover: Seat, score: f64, scores: &[f64]) -> Option<Vec<f64>> {
        if !self.plugin.has_one_winner {
            return None;
        }
        let payoffs = match (self.seats(), mover) {
            (2, Seat::FIRST) => &[score, -score][..],
            (2, _) => &[-score, score],
            _ => scores,
        };
        (!payoffs.is_empty())
            .then(|| payoffs.iter().map(|payoff| ((1.0 + payoff) / 2.0).clamp(0.0, 1.0)).collect())
    }

    /// What the player in a seat is called, such as `Black`.
    pub fn seat_name(&self, seat: Seat) -> String {
        self.plugin.seat_names[seat.index()].clone()
    }

    /// The same for each seat.
    pub fn seat_names(&self) -> Vec<String> {
        self.plugin.seat_names.clone()
    }

    /// The start of a game.
    pub fn start(&self) -> AnyPosition {
        self.plugin.start.clone()
    }

    /// Reads a position.
    pub fn position(&self, text: &str) -> Result<AnyPosition> {
        self.plugin.rules.position(text)
    }

    /// An exact solver with this many threads and a table of `hash` megabytes.
    ///
    /// ```
    /// # use plyforge_registry::AnyGame;
    /// # use plyforge_search::Watch;
    /// let game = AnyGame::new("othello:size=4")?;
    /// assert_eq!(game.solver(1, 16)?.solve(&game.start(), &Watch::default())?.score(), Some(-10.0));
    /// # Ok::<(), plyforge_core::InputError>(())
    /// ```
    pub fn solver(&self, threads: usize, hash: usize) -> Result<AnySolver> {
        self.plugin.rules.solver(&SolverSettings {
            threads: threads.clamp(1, MAX_THREADS),
            hash: hash.clamp(1, usize::MAX >> 21),
        })
    }
}

/// Games are equal if their rules are, however their specs were written. An interpreted game's can be edited.
impl PartialEq for AnyGame {
    fn eq(&self, other: &AnyGame) -> bool {
        let is_edited = self.plugin.interpreted.is_some() && !Arc::ptr_eq(&self.plugin, &other.plugin);
        self.spec() == other.spec() && !is_edited
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("AnyGame").field(&self.spec()).finish()
    }
}
