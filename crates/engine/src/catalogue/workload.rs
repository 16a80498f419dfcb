//! The fixed work of `plyforge bench`. Its node counts add up to a signature, which is the same on
//! every vector path and changes only when a search does.

use std::time::Instant;

use plyforge_core::{InputError, Rng};
use plyforge_search::{Request, Watch};

use crate::AnyGame;

/// The solvers' table, in megabytes.
const HASH: usize = 32;

/// What is done to each position.
#[derive(Clone, Copy, Debug)]
enum Task {
    Perft(u32),
    Choose(&'static str),
    Solve,
}

/// One piece of work, on positions reached by seeded random moves.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// The game's spec.
    pub game: &'static str,
    task: Task,
    positions: u64,
    plies: usize,
}

/// All of the work.
pub const WORKLOAD: &[Work] = &[
    Work { game: "connect4", task: Task::Perft(10), positions: 1, plies: 0 },
    Work { game: "connect4", task: Task::Choose("alphabeta:depth=12"), positions: 10, plies: 4 },
    Work { game: "connect4", task: Task::Choose("mcts:sims=100000"), positions: 4, plies: 2 },
    Work { game: "connect4", task: Task::Solve, positions: 20, plies: 10 },
    Work { game: "othello", task: Task::Perft(10), positions: 1, plies: 0 },
    Work { game: "othello", task: Task::Choose("alphabeta:depth=8"), positions: 10, plies: 20 },
    Work { game: "othello", task: Task::Choose("mcts:sims=50000"), positions: 4, plies: 2 },
    Work { game: "othello", task: Task::Solve, positions: 10, plies: 42 },
    Work { game: "draughts", task: Task::Perft(9), positions: 1, plies: 0 },
    Work { game: "draughts", task: Task::Choose("alphabeta:depth=12"), positions: 10, plies: 30 },
    Work { game: "checkers", task: Task::Choose("mcts:sims=50000"), positions: 4, plies: 2 },
    Work { game: "chess", task: Task::Choose("alphabeta:depth=7"), positions: 5, plies: 10 },
    Work { game: "kimble", task: Task::Choose("expectimax:depth=6"), positions: 10, plies: 201 },
    Work { game: "backgammon", task: Task::Choose("expectimax:depth=3"), positions: 3, plies: 21 },
    Work { game: "backgammon", task: Task::Choose("mcts:sims=1000"), positions: 3, plies: 1 },
];

impl Work {
    /// What is done, in a word or two.
    pub fn name(&self) -> String {
        match self.task {
            Task::Perft(depth) => format!("perft {depth}"),
            Task::Choose(player) => player.to_owned(),
            Task::Solve => "solve".to_owned(),
        }
    }

    /// Does the work on one thread, and returns its nodes and seconds.
    pub fn run(&self, watch: &Watch) -> Result<(u64, f64), InputError> {
        let (game, started, mut nodes) = (AnyGame::new(self.game)?, Instant::now(), 0);
        let mut request = Request::default();
        request.watch = watch.clone();
        let mut solver = game.solver(1, HASH)?;
        for index in 0..self.positions {
            let mut position = game.start();
            position.play_randomly(self.plies, &mut Rng::new(index));
            nodes += match self.task {
                Task::Perft(depth) => position.perft(depth, watch).unwrap_or(0),
                Task::Choose(player) => game.player(player)?.choose(&position, &request)?.nodes,
                Task::Solve => solver.solve(&position, watch)?.nodes,
            };
        }
        Ok((nodes, started.elapsed().as_secs_f64()))
    }
}
