//! Finding exact values.

mod local;
mod pool;
mod remote;

use plyforge_analysis::Entry;
use plyforge_core::{Error, InputError, Result, cores};
use plyforge_registry::AnyGame;
use plyforge_search::solve::Solution;
use plyforge_search::{AnyPosition, memory};
use serde::Serialize;

use self::local::LocalPool;
pub use self::pool::Upcoming;
use self::pool::{SolveSettings, SolverPool};
use self::remote::ClusterPool;
pub(crate) use self::remote::SolveWorkload;
use crate::position::Subject;
use crate::{Context, parse};

/// The table's size in megabytes, unless that is more than half of the memory available.
const DEFAULT_HASH: usize = 256;

#[derive(clap::Args, Clone, Default)]
#[allow(missing_docs)]
pub struct SolveOptions {
    /// Threads to solve with [default: one for each core, or one for each task on a cluster]
    #[arg(long, value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,
    /// The table's size in megabytes [default: 256]
    #[arg(long, value_name = "MB", value_parser = parse::megabytes)]
    pub hash: Option<usize>,
    /// Find only who wins: the score is 1, 0 or -1
    #[arg(long)]
    pub weak: bool,
    /// Search even where the game's book has the answer
    #[arg(long)]
    pub no_book: bool,
    /// Find the exact value of every move too
    #[arg(long)]
    pub all_moves: bool,
}

/// What is known of a value when the solver was stopped.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Bounds {
    /// The value is at least this.
    pub lower: f64,
    /// The value is at most this.
    pub upper: f64,
}

/// A move's exact value, for the side that is to move before it.
#[derive(Clone, Debug, Serialize)]
pub struct SolvedMove {
    /// Its name.
    #[serde(rename = "move")]
    pub mv: String,
    /// The value, unless the solver was stopped.
    pub score: Option<f64>,
}

/// A position's exact value for the side to move.
#[derive(Clone, Debug, Serialize)]
pub struct SolveAnswer {
    /// The position.
    #[serde(flatten)]
    pub subject: Subject,
    /// The value, unless the solver was stopped.
    pub score: Option<f64>,
    /// A move that gets the value, or else the lower bound.
    #[serde(rename = "move")]
    pub best: Option<String>,
    /// Each seat's chance of winning, in a game whose scores tell that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chances: Option<Vec<f64>>,
    /// On request, every legal move in the game's order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<SolvedMove>>,
    /// The nodes visited.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
    /// In place of the score, if there is none.
    #[serde(flatten)]
    pub bounds: Option<Bounds>,
}

/// Solves one position after another, and keeps its tables between them.
pub struct Solver {
    pool: Box<dyn SolverPool>,
    game: AnyGame,
    all_moves: bool,
}

impl Solver {
    /// A solver on this machine, or on the context's cluster.
    pub fn new(game: &AnyGame, options: &SolveOptions, context: &Context) -> Result<Solver, Error> {
        let affordable = || memory::available_mb().map_or(DEFAULT_HASH, |free| DEFAULT_HASH.min(free / 2));
        let threads = options.threads.unwrap_or_else(|| if context.cluster.is_some() { 1 } else { cores() });
        let settings = SolveSettings {
            game: game.spec().to_owned(),
            threads: if game.plugin.interpreted.is_some() { 1 } else { threads },
            hash: options.hash.unwrap_or_else(affordable),
            is_weak: options.weak,
            uses_book: !options.no_book,
            all_moves: options.all_moves,
        };
        let pool: Box<dyn SolverPool> = match &context.cluster {
            Some(cluster) => Box::new(ClusterPool::new(cluster, &settings, &context.watch)?),
            None => Box::new(LocalPool::new(settings, &context.watch)?),
        };
        Ok(Solver { pool, game: game.clone(), all_moves: options.all_moves })
    }

    /// Solves the position on a `line` of a file. It may start on the `upcoming` ones, and so has to be asked
    /// about those next, in their order. The inner error is about this position alone, and the outer one ends the work.
    pub fn solve(
        &mut self,
        position: &AnyPosition,
        line: Option<usize>,
        upcoming: &Upcoming,
    ) -> Result<Result<SolveAnswer>, Error> {
        Ok(self.pool.solve(position, line, upcoming)?.map(|solution| {
            let score = solution.score();
            let Solution { lower, upper, best, moves, nodes, seconds, .. } = solution;
            let bounds = score.is_none().then_some(Bounds { lower, upper });
            let chances = score.and_then(|score| self.game.chances_of(position.viewpoint(), score, &[]));
            let moves = self
                .all_moves
                .then(|| moves.into_iter().map(|(mv, score)| SolvedMove { mv, score }).collect());
            SolveAnswer {
                subject: Subject::new(position, line),
                score,
                best,
                chances,
                moves,
                nodes,
                seconds,
                bounds,
            }
        }))
    }
}

/// Solves a list of positions, up to the first that is refused or stopped. An error counts them from 0.
pub fn solve_all(
    game: &AnyGame,
    positions: Vec<AnyPosition>,
    options: &SolveOptions,
    context: &Context,
) -> Result<Vec<SolveAnswer>, Error> {
    let mut solver = Solver::new(game, options, context)?;
    let is_one = positions.len() == 1;
    let entries =
        positions.into_iter().enumerate().map(|(line, position)| Ok(Entry::new(line, Ok(position))));
    let (mut upcoming, mut answers) = (Upcoming::from_iter(entries), Vec::new());
    while let Some(entry) = upcoming.pop_front()
        && !context.watch.is_stopped()
    {
        let Entry { line: index, position, .. } = entry?;
        let solved = solver.solve(&position?, Some(index), &upcoming)?;
        let locate = |error: InputError| if is_one { error } else { error.at(format!("position {index}")) };
        answers.push(solved.map_err(locate)?);
    }
    Ok(answers)
}
