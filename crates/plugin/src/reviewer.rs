//! Reviews by a game's own method, which also rate the play.

use plyforge_core::{Game, Position, Result, Seat};
use plyforge_search::{AnyPosition, Limits, Watch};
use serde::Serialize;

/// What a review may spend, and who follows it.
pub struct ReviewTask<'a> {
    /// The first moves, which nobody chose.
    pub opening_plies: usize,
    /// For each move. Without any, the reviewer has its own.
    pub limits: Limits,
    /// The moves that may be looked at together.
    pub threads: usize,
    /// Stops the review, which then lacks its first moves.
    pub watch: &'a Watch,
    /// Hears the number of each move, from the last to the first.
    pub on_move: &'a dyn Fn(usize),
}

/// What a decision was about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum DecisionKind {
    Checker,
    Cube,
}

/// A choice that counts towards an error rate.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// What it was about.
    pub kind: DecisionKind,
    /// The equity of the move that was made.
    pub played: f64,
    /// The best move, and its equity.
    pub best: (String, f64),
}

impl Decision {
    /// The equity that it gave up.
    pub fn lost(&self) -> f64 {
        self.best.1 - self.played
    }
}

/// What a review makes of one move, which may be a roll.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// Its place among the game's moves, from 1.
    pub ply: usize,
    /// Who moved or rolled.
    pub seat: Seat,
    /// Unless it was a roll, or was forced or obvious.
    pub decision: Option<Decision>,
    /// Whether a performance rating counts it as a decision.
    pub counts_for_pr: bool,
    /// The equity that a roll gained over the average one.
    pub luck: f64,
}

/// A game's own way to review its games.
pub trait Reviewer<G: Game>: Send + Sync {
    /// The findings about the moves that led to a position, in their order.
    fn review(&self, played: &Position<G>, task: &ReviewTask) -> Result<Vec<Finding>>;
}

/// A [`Reviewer`] without its game's types.
pub type AnyReviewer = Box<dyn Fn(&AnyPosition, &ReviewTask) -> Result<Vec<Finding>> + Send + Sync>;
