//! Plays, analyses and solves board games.
//!
//! # The games that come with it
//!
//! [`AnyGame`] opens a game by its spec, as the command line does. Moves are their names.
//!
//! ```
//! use plyforge::{AnyGame, Request, Watch};
//!
//! let game = AnyGame::new("connect4")?;
//! let position = game.position("226744515337")?;
//!
//! let analysis = game.player("alphabeta:depth=8")?.choose(&position, &Request::default())?;
//! assert!(position.legal_moves().contains(&analysis.best));
//!
//! let solution = game.solver(1, 64)?.solve(&position, &Watch::default())?;
//! assert_eq!(solution.score(), Some(7.0));
//! # Ok::<(), plyforge::InputError>(())
//! ```
//!
//! # A game of your own
//!
//! Implement [`Game`] and [`Notation`], and add `impl Hints` and `impl Playable`, which may be empty.
//! The game then has every search through [`player`], exact values through [`solve`], and matches
//! through [`Match`]. [`conformance`] tests its rules. After [`register`], [`run_command`] gives it every
//! command, training and the page. `examples/nim` in the repository does all that.

pub use plyforge_arena::ratings::Difference;
pub use plyforge_arena::{Forfeits, Match, SeatResult, Standing, Standings};
pub use plyforge_core::{
    About, BoardView, Encoding, Game, Hints, Horizon, InputError, Inputs, Moves, Notation, Payoffs, Piece,
    Position, Rng, Score, Seat, Selectivity, Spec, Tint, Turn, perft,
};
pub use plyforge_plugin::{AnyPlugin, BoardUi, Plugin, PositionLines, Scene, Spot, Token, Way};
pub use plyforge_registry::{AnyGame, register};
pub use plyforge_search::solve::Solution;
use plyforge_search::solve::{ExactSolver, Goal};
pub use plyforge_search::trace::TraceNode;
pub use plyforge_search::{
    Analysis, AnyPlayer, AnyPosition, AnySolver, DepthRow, Evaluation, GameClock, MoveRow, Outcome, Playable,
    Player, Request, SharedEvaluation, Source, Verdict, Watch,
};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

/// The laws that every game obeys, checked on random games.
pub mod conformance {
    pub use plyforge_core::conformance::{check, check_encoding};
}

/// The player that a spec such as `alphabeta:depth=6` names, for any game.
///
/// ```
/// # use plyforge_core::toys::Ring as MyGame;
/// use plyforge::{Position, Request};
///
/// let analysis = plyforge::player(&MyGame, "mcts:sims=1")?.choose(&Position::new(MyGame), &Request::default())?;
/// assert_eq!(analysis.nodes, 1);
/// # Ok::<(), plyforge::InputError>(())
/// ```
pub fn player<G: Playable>(game: &G, spec: &str) -> Result<Box<dyn Player<G>>, InputError> {
    Ok(AnyGame::of(Plugin::new(game.clone())).player(spec)?.into_typed())
}

/// The value of a position with perfect play, for the side to move, and a move that gets it. The
/// game has two players, and cannot go on for ever. The solver remembers up to 256 MB of states.
///
/// ```
/// # let my_game = plyforge_core::toys::Pile { seats: 2, dice: false };
/// let solution = plyforge::solve(&plyforge::Position::new(my_game))?;
/// assert!(solution.score().is_some() && solution.best.is_some());
/// # Ok::<(), plyforge::InputError>(())
/// ```
pub fn solve<G: Playable>(position: &Position<G>) -> Result<Solution<G::Move>, InputError> {
    ExactSolver::new(position.game(), 256)?.solve(position, Goal::Score, &plyforge_search::Clock::unlimited())
}

/// Runs the `plyforge` command with this program's arguments. It knows the games that have been [`register`]ed.
pub fn run_command() -> std::process::ExitCode {
    let run = || plyforge_cli::main(std::env::args_os().skip(1), None);
    if cfg!(windows) {
        // There the main thread has an eighth of the stack that a deep search has elsewhere.
        let thread =
            std::thread::Builder::new().stack_size(8 << 20).spawn(run).expect("a first thread starts");
        return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).into();
    }
    run().into()
}
