//! Exact solving: the interface, a solver for any small game, and the parts that the games' own
//! solvers are built from.

pub(crate) mod endgames;
mod generic;
mod narrowing;
mod split;
mod table;

use plyforge_core::{Game, InputError, Moves, Position, Turn};

pub use self::endgames::{Endgames, Ending};
pub use self::generic::GenericSolver;
pub use self::narrowing::{Narrowing, Prover};
pub use self::split::{Cancel, Team};
pub use self::table::{Bounds, ExactTable};
use crate::{Clock, Playable, Stopped};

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
#[derive(Clone, Debug, PartialEq)]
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
    /// The nodes visited.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
}

impl<M> Solution<M> {
    /// One with these bounds, which has cost nothing so far.
    #[doc(hidden)]
    pub fn new(lower: f64, upper: f64, best: Option<M>) -> Solution<M> {
        Solution { lower, upper, best, losing: Vec::new(), nodes: 0, seconds: 0.0 }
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
        let Solution { lower, upper, best, losing, nodes, seconds } = self;
        let (best, losing) = (best.map(&mut convert), losing.into_iter().map(convert).collect());
        Solution { lower, upper, best, losing, nodes, seconds }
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

    /// The most moves that the game can still last, passes aside.
    fn moves_left(&self, state: &G::State) -> u32;

    /// Forgets every earlier search.
    fn clear(&mut self);
}

/// The exact values of a game's positions, from its own solver if it has one.
pub struct Exact<G: Playable> {
    special: Option<Box<dyn Solver<G>>>,
    generic: GenericSolver<G>,
}

impl<G: Playable> Exact<G> {
    /// The solver, unless its table does not fit in memory.
    pub fn new(game: &G, settings: &SolverSettings) -> Result<Self, InputError> {
        crate::memory::check(settings.hash)?;
        Ok(Exact {
            special: game.solver(settings)?,
            generic: GenericSolver::new(game.clone(), settings.hash),
        })
    }

    /// Solves a position, which may be over. [`Goal::Outcome`] gives 1, 0 or -1.
    pub fn solve(
        &mut self,
        position: &Position<G>,
        goal: Goal,
        clock: &Clock,
    ) -> Result<Solution<G::Move>, InputError> {
        let (game, state) = (position.game(), position.state());
        if game.seats() != 2 || game.has_chance(state) && game.moves_left(state).is_none() {
            return Err(InputError::new(
                "solving needs two players and a game that cannot go on for ever; analyse this with expectimax or mcts",
            ));
        }
        if goal == Goal::Outcome && game.has_chance(state) {
            return Err(InputError::new(
                "with chance a position has an average, and no sure win, draw or loss",
            ));
        }
        let tables = game.endgames().filter(|tables| tables.distance(state) == 0);
        if game.repetition_limit().is_some() && tables.is_none() && !matches!(position.turn(), Turn::Over(_))
        {
            let reason = game.endgames().map_or(
                "a game whose positions can recur cannot be solved".to_owned(),
                |tables| {
                    format!("only the endgame tables can solve this game, and they hold {}", tables.scope())
                },
            );
            return Err(InputError::new(format!("{reason}; analyse finds its forced wins")));
        }
        let solution = match (position.turn(), &mut self.special) {
            (Turn::Over(_), _) => {
                let score = game.final_score(state, game.viewpoint(state), 0).points();
                Solution::new(score, score, None)
            }
            _ if let Some(tables) = tables => {
                match endgames::wait(tables, clock)
                    .and_then(|()| endgames::judge(position, tables, false, clock))
                {
                    Ok(values) => Solution::new(values[0].1.into(), values[0].1.into(), Some(values[0].0)),
                    Err(Stopped) => Solution::new(-1.0, 1.0, None),
                }
            }
            _ if game.has_chance(state) => match crate::expectimax::solve(position, clock) {
                Ok((value, best)) => Solution::new(value, value, best),
                Err(Stopped) => Solution::new(f64::NEG_INFINITY, f64::INFINITY, None),
            },
            (_, Some(solver)) => solver.solve(state, goal, clock),
            (_, None) => self.generic.solve(state, clock),
        };
        let solution = if goal == Goal::Outcome { solution.signs() } else { solution };
        Ok(Solution { nodes: clock.nodes(), seconds: clock.seconds(), ..solution })
    }
}
