//! A game from the catalogue.

use std::fmt;
use std::sync::Arc;

use plyforge_core::{InputError, Position, Seat};
use plyforge_search::solve::{Exact, SolverSettings};
use plyforge_search::{Analysis, GameVisitor, Playable, Unit};

use super::{AnyPlayer, AnyPosition, AnySolver};
use crate::board_ui::ErasedBoardUi;
use crate::{MAX_THREADS, PlayerSpec, catalogue, cores};

/// One of plyforge's own games, named by a spec.
///
/// ```
/// # use plyforge_engine::AnyGame;
/// let game = AnyGame::new("connect4:width=5,height=4")?;
/// assert_eq!(game.position("33")?.legal_moves(), ["1", "2", "3", "4", "5"]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
#[derive(Clone)]
pub struct AnyGame {
    spec: String,
    /// Whether it was named with any options, even the default ones. Those then rule out the others.
    pub(crate) has_options: bool,
    pub(crate) rules: Arc<dyn ErasedGame>,
}

impl AnyGame {
    /// The game that a spec such as `othello:size=6` names.
    pub fn new(spec: &str) -> Result<AnyGame, InputError> {
        let rules = catalogue::visit(spec, Erase)?;
        Ok(AnyGame { spec: rules.start().game_spec(), has_options: spec.contains(':'), rules })
    }

    /// Its name, with the options that differ from their defaults.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// The number of players.
    pub fn seats(&self) -> usize {
        self.rules.seats()
    }

    /// Whether its payoffs are points that a match adds up.
    #[doc(hidden)]
    pub fn counts_points(&self) -> bool {
        self.rules.counts_points()
    }

    /// The scale on which its proofs and estimates are compared.
    #[doc(hidden)]
    pub fn unit(&self) -> Unit {
        self.rules.unit()
    }

    /// Each seat's chance of winning by an analysis for `mover`, in a game whose scores tell that.
    #[doc(hidden)]
    pub fn chances(&self, mover: Seat, analysis: &Analysis<String>) -> Option<Vec<f64>> {
        if !self.rules.has_one_winner() {
            return None;
        }
        let score = analysis.verdict?.score;
        let payoffs = match (self.seats(), mover) {
            (2, Seat::FIRST) => &[score, -score][..],
            (2, _) => &[-score, score],
            _ => &analysis.scores,
        };
        (!payoffs.is_empty())
            .then(|| payoffs.iter().map(|payoff| ((1.0 + payoff) / 2.0).clamp(0.0, 1.0)).collect())
    }

    /// What the player in a seat is called, such as `Black`.
    pub fn seat_name(&self, seat: Seat) -> String {
        self.rules.seat_name(seat)
    }

    /// The same for each seat.
    pub fn seat_names(&self) -> Vec<String> {
        (0..self.seats()).map(|seat| self.seat_name(Seat::new(seat))).collect()
    }

    /// The start of a game.
    pub fn start(&self) -> AnyPosition {
        self.rules.start()
    }

    /// Reads a position.
    pub fn position(&self, text: &str) -> Result<AnyPosition, InputError> {
        self.rules.position(text)
    }

    /// The player that a spec such as `mcts:sims=1000` names.
    pub fn player(&self, spec: &str) -> Result<AnyPlayer, InputError> {
        self.build(&PlayerSpec::parse(spec)?, cores())
    }

    /// The same, for a player that may count on so many cores.
    #[doc(hidden)]
    pub fn build(&self, spec: &PlayerSpec, cores: usize) -> Result<AnyPlayer, InputError> {
        self.rules.player(spec, cores)
    }

    /// An exact solver with this many threads and a table of `hash` megabytes.
    pub fn solver(&self, threads: usize, hash: usize) -> Result<AnySolver, InputError> {
        self.rules
            .solver(&SolverSettings { threads: threads.clamp(1, MAX_THREADS), hash: hash.clamp(1, 1 << 40) })
    }
}

/// Games are equal if their rules are, however their specs were written.
impl PartialEq for AnyGame {
    fn eq(&self, other: &AnyGame) -> bool {
        self.spec == other.spec
    }
}

impl fmt::Debug for AnyGame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("AnyGame").field(&self.spec).finish()
    }
}

/// What is asked of a game, without its types.
pub(crate) trait ErasedGame: Send + Sync {
    fn counts_points(&self) -> bool;
    fn has_one_winner(&self) -> bool;
    fn unit(&self) -> Unit;
    fn seats(&self) -> usize;
    fn board_ui(&self) -> &dyn ErasedBoardUi;
    fn seat_name(&self, seat: Seat) -> String;
    fn start(&self) -> AnyPosition;
    fn position(&self, text: &str) -> Result<AnyPosition, InputError>;
    fn player(&self, spec: &PlayerSpec, cores: usize) -> Result<AnyPlayer, InputError>;
    fn solver(&self, settings: &SolverSettings) -> Result<AnySolver, InputError>;
    fn strip_answer<'a>(&self, line: &'a str) -> &'a str;
    fn is_unfinished_board(&self, lines: &str) -> bool;
    fn continues_board(&self, line: &str) -> bool;
}

struct Erased<G>(G);

impl<G: Playable> ErasedGame for Erased<G> {
    fn counts_points(&self) -> bool {
        self.0.counts_points()
    }

    fn has_one_winner(&self) -> bool {
        self.0.has_one_winner()
    }

    fn unit(&self) -> Unit {
        Unit::of(&self.0)
    }

    fn seats(&self) -> usize {
        self.0.seats()
    }

    fn board_ui(&self) -> &dyn ErasedBoardUi {
        &self.0
    }

    fn seat_name(&self, seat: Seat) -> String {
        self.0.seat_name(seat)
    }

    fn start(&self) -> AnyPosition {
        AnyPosition::erase(Position::new(self.0.clone()))
    }

    fn position(&self, text: &str) -> Result<AnyPosition, InputError> {
        Position::parse(self.0.clone(), text).map(AnyPosition::erase)
    }

    fn player(&self, spec: &PlayerSpec, cores: usize) -> Result<AnyPlayer, InputError> {
        Ok(AnyPlayer::erase(&self.0, spec.name(), spec.build(&self.0, cores)?))
    }

    fn solver(&self, settings: &SolverSettings) -> Result<AnySolver, InputError> {
        Ok(AnySolver::erase(&self.0, Exact::new(&self.0, settings)?))
    }

    fn strip_answer<'a>(&self, line: &'a str) -> &'a str {
        self.0.strip_answer(line)
    }

    fn is_unfinished_board(&self, lines: &str) -> bool {
        self.0.is_unfinished_board(lines)
    }

    fn continues_board(&self, line: &str) -> bool {
        self.0.continues_board(line)
    }
}

struct Erase;

impl GameVisitor for Erase {
    type Output = Arc<dyn ErasedGame>;

    fn visit<G: Playable>(self, game: G) -> Arc<dyn ErasedGame> {
        Arc::new(Erased(game))
    }
}
