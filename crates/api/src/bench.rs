//! The fixed work of `plyforge bench`. Its node counts add up to a signature, which is the same on
//! every vector path and changes only when a search does.

use plyforge_core::simd::Level;
use plyforge_core::{Instant, Result, Rng};
use plyforge_registry::AnyGame;
use plyforge_search::Request;
use serde::Serialize;

use crate::Context;

/// The solvers' table, in megabytes.
const HASH: usize = 32;

/// What is done to each position.
#[derive(Clone, Copy, Debug)]
enum Task {
    Perft(u32),
    Choose(&'static str),
    Solve,
}

/// The game, the task, the number of positions, and the seeded random moves that lead to each.
const WORK: &[(&str, Task, u64, usize)] = &[
    ("connect4", Task::Perft(10), 1, 0),
    ("connect4", Task::Choose("alphabeta:depth=12"), 10, 4),
    ("connect4", Task::Choose("mcts:sims=100000"), 4, 2),
    ("connect4", Task::Solve, 20, 10),
    ("othello", Task::Perft(10), 1, 0),
    ("othello", Task::Choose("alphabeta:depth=8"), 10, 20),
    ("othello", Task::Choose("mcts:sims=50000"), 4, 2),
    ("othello", Task::Solve, 10, 42),
    ("draughts", Task::Perft(9), 1, 0),
    ("draughts", Task::Choose("alphabeta:depth=12"), 10, 30),
    ("checkers", Task::Choose("mcts:sims=50000"), 4, 2),
    ("chess", Task::Choose("alphabeta:depth=7"), 5, 10),
    ("kimble", Task::Choose("expectimax:depth=6"), 10, 201),
    ("backgammon", Task::Choose("expectimax:depth=3"), 3, 21),
    ("backgammon", Task::Choose("mcts:sims=1000"), 3, 1),
];

/// One piece of work, done on one thread.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct Timing {
    pub game: &'static str,
    pub work: String,
    pub nodes: u64,
    pub seconds: f64,
}

/// All of the work.
#[derive(Serialize)]
pub struct BenchAnswer {
    /// The vector path.
    pub simd: &'static str,
    /// The nodes in all.
    pub signature: u64,
    /// Each piece.
    pub results: Vec<Timing>,
}

/// Does the work, unless it is stopped.
pub fn bench(Context { watch, .. }: &Context) -> Result<Option<BenchAnswer>> {
    let mut results = Vec::new();
    for &(spec, task, positions, plies) in WORK {
        let work = match task {
            Task::Perft(depth) => format!("perft {depth}"),
            Task::Choose(player) => player.to_owned(),
            Task::Solve => "solve".to_owned(),
        };
        watch.set_note(format!("{spec} {work}"));
        let (game, started, mut nodes) = (AnyGame::new(spec)?, Instant::now(), 0);
        let mut solver = game.solver(1, HASH)?;
        for index in 0..positions {
            let mut position = game.start();
            position.play_randomly(plies, &mut Rng::new(index));
            nodes += match task {
                Task::Perft(depth) => position.perft(depth, watch).unwrap_or(0),
                Task::Choose(player) => {
                    game.player(player)?.choose(&position, &Request::watched(watch))?.nodes
                }
                Task::Solve => solver.solve(&position, watch)?.nodes,
            };
        }
        if watch.is_stopped() {
            return Ok(None);
        }
        results.push(Timing { game: spec, work, nodes, seconds: started.elapsed().as_secs_f64() });
    }
    let signature = results.iter().map(|it| it.nodes).sum();
    Ok(Some(BenchAnswer { simd: Level::chosen()?.name(), signature, results }))
}
