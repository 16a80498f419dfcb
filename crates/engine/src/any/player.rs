//! Players and solvers of a game from the catalogue.

use plyforge_core::{InputError, Position};
use plyforge_search::solve::{Exact, Goal, Solution};
use plyforge_search::{Analysis, Clock, Limits, Playable, Player, Request, Watch};

use super::AnyPosition;

/// A player of one game, whose moves are names.
///
/// ```
/// # use plyforge_engine::AnyGame;
/// # use plyforge_search::Request;
/// let game = AnyGame::new("connect4")?;
/// let analysis = game.player("alphabeta:depth=4")?.choose(&game.position("112233")?, &Request::default())?;
/// assert_eq!(analysis.best, "4");
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub struct AnyPlayer {
    name: String,
    player: Box<dyn ErasedPlayer>,
}

impl AnyPlayer {
    pub(super) fn erase<G: Playable>(game: &G, name: &str, player: Box<dyn Player<G>>) -> AnyPlayer {
        AnyPlayer { name: name.to_owned(), player: Box::new(Bound { game: game.clone(), worker: player }) }
    }

    /// Its spec's `name`, or else the whole spec.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Chooses a move for the seat whose turn it is.
    pub fn choose(
        &mut self,
        position: &AnyPosition,
        request: &Request,
    ) -> Result<Analysis<String>, InputError> {
        self.player.choose(position, request)
    }

    /// Forgets every earlier search, and seeds the player's random choices.
    pub fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }
}

/// An exact solver of one game. It keeps its table from one position to the next.
///
/// ```
/// # use plyforge_engine::AnyGame;
/// # use plyforge_search::Watch;
/// let game = AnyGame::new("othello:size=4")?;
/// assert_eq!(game.solver(1, 16)?.solve(&game.start(), &Watch::default())?.score(), Some(-10.0));
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub struct AnySolver(Box<dyn ErasedSolver>);

impl AnySolver {
    pub(super) fn erase<G: Playable>(game: &G, solver: Exact<G>) -> AnySolver {
        AnySolver(Box::new(Bound { game: game.clone(), worker: solver }))
    }

    /// Solves a position, or as much of it as it can before `watch` stops it.
    pub fn solve(&mut self, position: &AnyPosition, watch: &Watch) -> Result<Solution<String>, InputError> {
        self.solve_within(position, &Clock::start(&Limits::default(), watch))
    }

    /// Solves as much of a position as the clock allows.
    pub(crate) fn solve_within(
        &mut self,
        position: &AnyPosition,
        clock: &Clock,
    ) -> Result<Solution<String>, InputError> {
        self.0.solve(position, Goal::Score, clock)
    }

    /// As [`solve`](Self::solve), and often much faster, with 1 for any win and -1 for any loss.
    pub fn solve_weakly(
        &mut self,
        position: &AnyPosition,
        watch: &Watch,
    ) -> Result<Solution<String>, InputError> {
        self.0.solve(position, Goal::Outcome, &Clock::start(&Limits::default(), watch))
    }
}

/// A player or a solver, with the game that it was made for.
struct Bound<G, W> {
    game: G,
    worker: W,
}

impl<G: Playable, W> Bound<G, W> {
    /// Variants may share a type, and a table made for one would give wrong answers for another.
    fn accept<'a>(&self, position: &'a AnyPosition) -> Result<&'a Position<G>, InputError> {
        let typed = position.typed::<G>().filter(|typed| typed.game().spec() == self.game.spec());
        typed.ok_or_else(|| InputError::new("the position belongs to another game"))
    }
}

trait ErasedPlayer: Send {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>, InputError>;
    fn new_game(&mut self, seed: u64);
}

impl<G: Playable> ErasedPlayer for Bound<G, Box<dyn Player<G>>> {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>, InputError> {
        let position = self.accept(position)?;
        Ok(self.worker.choose(position, request)?.named(&self.game, position.state()))
    }

    fn new_game(&mut self, seed: u64) {
        self.worker.new_game(seed);
    }
}

trait ErasedSolver: Send {
    fn solve(
        &mut self,
        position: &AnyPosition,
        goal: Goal,
        clock: &Clock,
    ) -> Result<Solution<String>, InputError>;
}

impl<G: Playable> ErasedSolver for Bound<G, Exact<G>> {
    fn solve(
        &mut self,
        position: &AnyPosition,
        goal: Goal,
        clock: &Clock,
    ) -> Result<Solution<String>, InputError> {
        let position = self.accept(position)?;
        let solution = self.worker.solve(position, goal, clock)?;
        Ok(solution.map(|mv| self.game.write_move(position.state(), mv)))
    }
}
