//! Solving a position by whichever method suits it.

use std::sync::Arc;

use plyforge_core::{Position, Result, Turn, bail, input_error};

use super::{Endgames, GenericSolver, Goal, Solution, Solver, ValueTable, endgames, move_payoffs};
use crate::{Clock, Playable, Stopped};

/// The exact values of a game's positions, from its own solver if it has one.
pub struct ExactSolver<G: Playable> {
    /// The game's own solver.
    pub game_solver: Option<Box<dyn Solver<G>>>,
    /// Its endgame tables.
    pub tables: Option<Arc<dyn Endgames<G>>>,
    /// Its table of expected payoffs, if it has chance.
    pub values: Option<Arc<dyn ValueTable<G>>>,
    generic: GenericSolver<G>,
}

impl<G: Playable> ExactSolver<G> {
    /// The generic solver alone, unless its table of `hash` megabytes does not fit in memory.
    pub fn new(game: &G, hash: usize) -> Result<Self> {
        crate::memory::check(hash)?;
        let generic = GenericSolver::new(game.clone(), hash);
        Ok(ExactSolver { game_solver: None, tables: None, values: None, generic })
    }

    /// Solves a position, which may be over. [`Goal::Outcome`] gives 1, 0 or -1.
    pub fn solve(&mut self, position: &Position<G>, goal: Goal, clock: &Clock) -> Result<Solution<G::Move>> {
        let (game, state) = (position.game(), position.state());
        let is_endless = game.has_chance(state) && game.moves_left(state).is_none();
        if game.seats() != 2 || is_endless && self.values.is_none() {
            bail!(
                "solving needs two players and a game that cannot go on for ever; analyse this with expectimax or mcts"
            );
        }
        if goal == Goal::Outcome && game.has_chance(state) {
            bail!("with chance a position has an average, and no sure win, draw or loss");
        }
        let tables = self.tables.as_deref().filter(|tables| tables.distance(state) == 0);
        if game.repetition_limit().is_some() && tables.is_none() && !matches!(position.turn(), Turn::Over(_))
        {
            const ADVICE: &str = "analyse finds its forced wins";
            let Some(tables) = &self.tables else {
                bail!("a game whose positions can recur cannot be solved; {ADVICE}")
            };
            bail!("only the endgame tables can solve this game, and they hold {}; {ADVICE}", tables.scope());
        }
        let solution = match (position.turn(), &mut self.game_solver) {
            (Turn::Over(_), _) => {
                let score = game.final_score(state, game.viewpoint(state), 0).points();
                Solution::new(score, score, None)
            }
            (turn, _) if let Some(table) = self.values.as_deref() => {
                let value = table.payoff(state).ok_or_else(|| input_error!("{}", table.advice()))?;
                let moves = move_payoffs(game, table, state).filter(|_| turn != Turn::Chance);
                let best = moves.into_iter().flatten().min_by(|a, b| b.1.total_cmp(&a.1));
                Solution::new(value, value, best.map(|it| it.0))
            }
            _ if let Some(tables) = tables => {
                let proof = endgames::TableProof::new(position, tables, clock);
                match endgames::wait(tables, clock).and_then(|()| proof.move_values(false)) {
                    Ok(values) => Solution::new(values[0].1.into(), values[0].1.into(), Some(values[0].0)),
                    Err(Stopped) if !clock.is_out() => {
                        bail!("an endgame table is damaged; `plyforge tables build {}` mends it", game.spec())
                    }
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
