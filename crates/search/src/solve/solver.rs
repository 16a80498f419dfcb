//! What a solver is asked, and what it answers.

use plyforge_core::{Game, Moves, Result};

use crate::{Clock, Stopped};

/// What a solver may use.
#[derive(Clone, Copy, Debug)]
pub struct SolverSettings {
    /// The number of threads.
    pub threads: usize,
    /// The table's size in megabytes.
    pub hash: usize,
}

/// How much a solver must find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// The exact score.
    Score,
    /// A win, a draw or a loss, by no matter how much.
    Outcome,
}

/// What is proven about a position's value, for the side to move.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Solution<M> {
    /// The value is at least this.
    pub lower: f64,
    /// The value is at most this. The two differ only if the solver was stopped.
    pub upper: f64,
    /// A move that gets at least `lower`; none if the game is over.
    pub best: Option<M>,
    /// Moves proven to lose, some or all of them.
    #[doc(hidden)]
    pub losing: Vec<M>,
    /// On request, each move with its value, which is none if the solver was stopped first.
    #[doc(hidden)]
    pub moves: Vec<(M, Option<f64>)>,
    /// The nodes visited.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
}

impl<M> Solution<M> {
    /// One with these bounds, which has cost nothing so far.
    #[doc(hidden)]
    pub fn new(lower: f64, upper: f64, best: Option<M>) -> Solution<M> {
        Solution { lower, upper, best, losing: Vec::new(), moves: Vec::new(), nodes: 0, seconds: 0.0 }
    }

    /// One that took no search.
    #[doc(hidden)]
    pub fn known(score: f64, best: M) -> Solution<M> {
        Solution::new(score, score, Some(best))
    }

    /// The value, if the solver finished.
    pub fn score(&self) -> Option<f64> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// The same solution with 1 for any win and -1 for any loss.
    #[doc(hidden)]
    #[must_use]
    pub fn signs(self) -> Solution<M> {
        let sign = |bound: f64| f64::from(i8::from(bound > 0.0) - i8::from(bound < 0.0));
        Solution { lower: sign(self.lower), upper: sign(self.upper), ..self }
    }

    /// The same solution with its moves in another form.
    #[doc(hidden)]
    pub fn map<N>(self, mut convert: impl FnMut(M) -> N) -> Solution<N> {
        let Solution { lower, upper, best, losing, moves, nodes, seconds } = self;
        let moves = moves.into_iter().map(|(mv, score)| (convert(mv), score)).collect();
        let (best, losing) = (best.map(&mut convert), losing.into_iter().map(convert).collect());
        Solution { lower, upper, best, losing, moves, nodes, seconds }
    }
}

/// Finds the values of a two-player game without chance.
pub trait Solver<G: Game>: Send {
    /// Solves a state that is not over, or as much of it as the clock allows. The bounds that answer
    /// [`Goal::Outcome`] may differ, and have one sign.
    fn solve(&mut self, state: &G::State, goal: Goal, clock: &Clock) -> Solution<G::Move>;

    /// The first of `moves` that gets at least `score`.
    fn first_reaching(
        &mut self,
        state: &G::State,
        moves: &Moves<G::Move>,
        score: f64,
        clock: &Clock,
    ) -> Result<Option<G::Move>, Stopped>;

    /// Whether there is a fair chance of solving the state within this many nodes.
    fn is_within_reach(&self, state: &G::State, nodes: u64) -> bool;

    /// Forgets every earlier search.
    fn clear(&mut self);

    /// Another solver with this one's table, if it can be shared. The table then keeps its costliest results
    /// whichever search found them, which suits a great many related positions.
    fn share_table(&mut self) -> Option<Box<dyn Solver<G>>> {
        None
    }
}

/// Makes a game's own solver, if it has one under these rules.
pub type MakeSolver<G> = fn(&G, &SolverSettings) -> Result<Option<Box<dyn Solver<G>>>>;
