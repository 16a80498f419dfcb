//! What every player can be asked.

use std::time::Duration;

use plyforge_core::{Game, Hints, InputError, Moves, Position, Result, Seat, Turn, bail};

use crate::{Analysis, DepthRow, Limits, Watch};

/// A clock's time is shared out as if this many moves were always still to come.
const MOVES_AHEAD: u32 = 16;
/// A player keeps more in hand if nothing is ever added to its clock, and the game's length has no limit.
const MOVES_AHEAD_WITHOUT_INCREMENT: u32 = 32;
/// In a game of limited length, this many moves at the end take next to no time.
const QUICK_ENDING: u32 = 18;

/// A player's clock for the whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameClock {
    /// The time that is left.
    pub left: Duration,
    /// What is added after each move.
    pub increment: Duration,
}

impl GameClock {
    /// A clock with this time left, which gains `increment` after each move.
    pub fn new(left: Duration, increment: Duration) -> GameClock {
        GameClock { left, increment }
    }

    /// The time to spend on the next move.
    pub fn budget(self) -> Duration {
        self.share(MOVES_AHEAD)
    }

    fn share(self, moves: u32) -> Duration {
        (self.left / moves + self.increment).min(self.left / 5 * 4).max(Duration::from_millis(1))
    }
}

/// What is wanted from a player besides a move. The default is nothing.
#[derive(Default)]
#[non_exhaustive]
pub struct Request<'a> {
    /// Follows or stops the search.
    pub watch: Watch,
    /// Spend a little more for a full account: every depth from 1, and a solver's whole line.
    pub explain: bool,
    /// Score every move, not only the best.
    pub all_moves: bool,
    /// With `all_moves`, only this many of the best moves are wanted. The tuned search then scores no others, and
    /// other players may.
    pub lines: Option<usize>,
    /// Skip and reduce no move, so that no win within the depth is missed. The tuned search heeds this.
    pub exhaustive: bool,
    /// Search a forced move like any other, for the sake of its score.
    pub score_forced_move: bool,
    /// The names of the only moves to choose among, unless it is empty. The tuned search keeps to them,
    /// and other players may not.
    pub root_moves: &'a [String],
    /// Record the searched tree down to this many moves from the root.
    pub trace: Option<u32>,
    /// Called as each depth is completed.
    #[allow(clippy::type_complexity)]
    pub on_depth: Option<&'a dyn Fn(&DepthRow<String>)>,
    /// The most time for this move. Like `clock`, `depth` and `nodes`, it tightens the player's own limits.
    pub time: Option<Duration>,
    /// The player's clock.
    pub clock: Option<GameClock>,
    /// The most moves to look ahead.
    pub depth: Option<u32>,
    /// The most nodes to visit.
    pub nodes: Option<u64>,
}

impl Request<'_> {
    /// A request for nothing but a move, from a search that `watch` follows.
    pub fn watched(watch: &Watch) -> Self {
        Request { watch: watch.clone(), ..Request::default() }
    }

    /// Whether the only legal move may be played without a search.
    pub(crate) fn skips_forced_move(&self) -> bool {
        !self.explain && !self.score_forced_move
    }

    /// A player's limits for this move: its own, tightened, or a second if that leaves none.
    #[doc(hidden)]
    pub fn limits(&self, own: Limits) -> Limits {
        self.limits_over(MOVES_AHEAD, own)
    }

    fn limits_over(&self, moves: u32, own: Limits) -> Limits {
        let by_clock = Limits { time: self.clock.map(|clock| clock.share(moves)), ..Limits::default() };
        own.within(Limits { depth: self.depth, time: self.time, nodes: self.nodes })
            .within(by_clock)
            .or_one_second()
    }
}

/// A move to be chosen.
pub struct MoveTask<'a, G: Game> {
    /// The position.
    pub position: &'a Position<G>,
    /// What is wanted besides the move.
    pub request: &'a Request<'a>,
    /// What may be spent.
    pub limits: Limits,
    /// The moves to choose among, which are some or all of the position's.
    pub moves: Moves<G::Move>,
}

impl<'a, G: Hints> MoveTask<'a, G> {
    /// The choice among all the position's moves, for a player with these limits of its own.
    pub(crate) fn new(position: &'a Position<G>, request: &'a Request<'a>, own: Limits) -> Self {
        // Where the game's length is known, a clock is shared among the moves that need thought.
        let left = position.game().moves_left(position.state());
        let is_sudden_death = request.clock.is_some_and(|clock| clock.increment.is_zero());
        let usual = if is_sudden_death { MOVES_AHEAD_WITHOUT_INCREMENT } else { MOVES_AHEAD };
        let ahead = left.map_or(usual, |left| (3 + left.saturating_sub(QUICK_ENDING) / 3).min(MOVES_AHEAD));
        MoveTask { position, request, limits: request.limits_over(ahead, own), moves: position.legal_moves() }
    }

    /// Whether there is only one move, for which nobody wants to wait on a clock.
    pub(crate) fn is_forced(&self) -> bool {
        self.moves.len() == 1 && self.request.skips_forced_move() && self.limits.time.is_some()
    }
}

/// Anything that chooses moves.
///
/// ```
/// # use plyforge_core::{Game, InputError, Position, toys::Ring};
/// # use plyforge_search::{Analysis, Player, Request};
/// struct LastMove;
///
/// impl<G: Game> Player<G> for LastMove {
///     fn choose(&mut self, position: &Position<G>, _: &Request) -> Result<Analysis<G::Move>, InputError> {
///         position.legal_moves().pop().map(Analysis::of).ok_or(InputError::new("the game is over"))
///     }
/// }
///
/// assert_eq!(LastMove.choose(&Position::new(Ring), &Request::default())?.best, "step");
/// # Ok::<(), InputError>(())
/// ```
pub trait Player<G: Game>: Send {
    /// Chooses a move for the seat whose turn it is. It is an error if there is no such seat, or if
    /// the player does not suit the game.
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>>;

    /// Forgets every earlier search, and seeds the player's random choices.
    fn new_game(&mut self, _seed: u64) {}
}

/// The seat that has to choose.
pub fn chooser<G: Game>(position: &Position<G>) -> Result<Seat> {
    seat_to_choose(position.turn())
}

/// The same, from the position's turn.
pub fn seat_to_choose(turn: Turn) -> Result<Seat> {
    match turn {
        Turn::Seat(seat) => Ok(seat),
        Turn::Chance => {
            Err(InputError::new("chance moves next, so there is no move to choose; give its roll"))
        }
        Turn::Over(_) => Err(InputError::new("the game is over, so there is no move to choose")),
    }
}

/// Whether this is a game for minimax: two players and no chance.
pub(crate) fn suits_minimax<G: Game>(game: &G, state: &G::State) -> bool {
    game.seats() == 2 && !game.has_chance(state)
}

/// The seat that has to choose, in a game for minimax.
pub(crate) fn minimax_chooser<G: Game>(position: &Position<G>, player: &str) -> Result<Seat> {
    if !suits_minimax(position.game(), position.state()) {
        bail!("{player} needs two players and no chance; expectimax and mcts suit this game");
    }
    chooser(position)
}
