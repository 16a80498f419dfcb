//! The rules of a game.

use std::fmt::Debug;
use std::hash::Hash;

use smallvec::SmallVec;

use crate::{Payoffs, Rng, Seat};

/// A list of moves that stays on the stack unless it is very long. Use it as a slice or an iterator: its type may change.
pub type Moves<M> = SmallVec<[M; 64]>;

/// A random game that lasts this long is going round in circles, and counts as a draw.
const LONGEST_PLAYOUT: usize = 10_000;

/// What happens next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// This seat chooses a move.
    Seat(Seat),
    /// Chance chooses a move, such as a roll.
    Chance,
    /// Nothing: the game has ended.
    Over(Payoffs),
}

/// The rules of a game for two to four players, with or without chance.
///
/// The value holds the rules' options; states and moves are small values of their own. Turns need
/// not alternate. Passes and rolls are moves, so a game that is not over always has a move.
///
/// ```
/// # use plyforge_core::{Game, Payoffs, Seat, Turn};
/// /// Take one or two; whoever takes the last one wins.
/// #[derive(Clone)]
/// struct Countdown;
///
/// impl Game for Countdown {
///     type State = (u8, Seat);
///     type Move = u8;
///
///     fn start(&self) -> (u8, Seat) {
///         (10, Seat::FIRST)
///     }
///     fn turn(&self, &(left, seat): &(u8, Seat)) -> Turn {
///         if left == 0 { Turn::Over(Payoffs::win(seat.opponent(), 2)) } else { Turn::Seat(seat) }
///     }
///     fn moves(&self, &(left, _): &(u8, Seat), visit: impl FnMut(u8)) {
///         (1..=left.min(2)).for_each(visit)
///     }
///     fn play(&self, &(left, seat): &(u8, Seat), take: u8) -> (u8, Seat) {
///         (left - take, seat.opponent())
///     }
/// }
///
/// assert_eq!(Countdown.legal_moves(&Countdown.start())[..], [1, 2]);
/// ```
pub trait Game: Clone + Send + Sync + 'static {
    /// Everything that decides what can happen next, but for repetition.
    type State: Clone + Eq + Hash + Debug + Send + Sync + 'static;
    /// A choice by a player, or an outcome of chance.
    type Move: Copy + Eq + Debug + Send + Sync + 'static;

    /// The state that a game starts from.
    fn start(&self) -> Self::State;

    /// Who moves, or how the game ended.
    fn turn(&self, state: &Self::State) -> Turn;

    /// Visits each legal move once, always in the same order. The game is not over.
    fn moves(&self, state: &Self::State, visit: impl FnMut(Self::Move));

    /// The state after a legal move.
    fn play(&self, state: &Self::State, mv: Self::Move) -> Self::State;

    /// The number of players, 2 to 4.
    fn seats(&self) -> usize {
        2
    }

    /// Whether chance can move in this state or a later one.
    fn has_chance(&self, _state: &Self::State) -> bool {
        false
    }

    /// How likely chance is to choose `mv`. All outcomes are equally likely unless overridden.
    fn probability(&self, state: &Self::State, _mv: Self::Move) -> f64 {
        1.0 / self.count_moves(state) as f64
    }

    /// No payoff from this state on is above this number or below its negative.
    fn largest_payoff(&self, _state: &Self::State) -> f64 {
        1.0
    }

    /// The least and the most that the first seat can get, as far as a search may know.
    fn payoff_bounds(&self, state: &Self::State) -> (f64, f64) {
        (-self.largest_payoff(state), self.largest_payoff(state))
    }

    /// What a result is worth to a search. A game that ranks its losers may count only the win.
    #[inline]
    fn aim(&self, payoffs: Payoffs) -> Payoffs {
        payoffs
    }

    /// If states can recur: the game is drawn when one occurs this many times.
    fn repetition_limit(&self) -> Option<usize> {
        None
    }

    /// Whether two states count as one for repetition. A count of moves towards a draw does not matter.
    #[inline]
    fn is_same_position(&self, a: &Self::State, b: &Self::State) -> bool {
        a == b
    }

    /// How many moves back this state can have occurred, at most. A move adds no more than one to it.
    #[inline]
    fn reversible_moves(&self, _state: &Self::State) -> usize {
        usize::MAX
    }

    /// Whether a game that is over still has moves, because a rule such as the fifty moves of chess
    /// ended it. Perft and records go on past such a draw.
    #[inline]
    fn can_play_on(&self, _state: &Self::State) -> bool {
        false
    }

    /// The seat that a score of this state is for: the one to move or, when the game is over, the
    /// one that would be.
    fn viewpoint(&self, state: &Self::State) -> Seat {
        match self.turn(state) {
            Turn::Seat(seat) => seat,
            Turn::Chance | Turn::Over(_) => Seat::FIRST,
        }
    }

    /// Whether the move is the pass of a player who has no other.
    fn is_pass(&self, _mv: Self::Move) -> bool {
        false
    }

    /// The legal moves as a list. The game is not over.
    #[inline]
    fn legal_moves(&self, state: &Self::State) -> Moves<Self::Move> {
        let mut moves = Moves::new();
        self.moves(state, |mv| moves.push(mv));
        moves
    }

    /// The number of legal moves. The game is not over.
    #[inline]
    fn count_moves(&self, state: &Self::State) -> usize {
        let mut count = 0;
        self.moves(state, |_| count += 1);
        count
    }

    /// What [`perft`](crate::perft) gives. A game may override this with a faster loop, or to count by its own custom.
    fn perft(&self, state: &Self::State, depth: u32) -> u64 {
        match depth {
            0 => 1,
            _ if !self.can_play_on(state) && matches!(self.turn(state), Turn::Over(_)) => 0,
            1 => self.count_moves(state) as u64,
            _ => {
                let mut leaves = 0;
                self.moves(state, |mv| leaves += self.perft(&self.play(state, mv), depth - 1));
                leaves
            }
        }
    }

    /// One of the legal moves, each as likely as another.
    #[inline]
    fn random_move(&self, state: &Self::State, rng: &mut Rng) -> Self::Move {
        let moves = self.legal_moves(state);
        moves[rng.below(moves.len())]
    }

    /// Chance's move, drawn by its probability.
    fn roll(&self, state: &Self::State, rng: &mut Rng) -> Self::Move {
        let outcomes = self.legal_moves(state);
        let mut left = rng.unit();
        let drawn = outcomes.iter().find(|&&outcome| {
            left -= self.probability(state, outcome);
            left < 0.0
        });
        *drawn.unwrap_or(&outcomes[outcomes.len() - 1])
    }

    /// Plays random moves to the end. A game may override this with a faster loop.
    fn playout(&self, state: &Self::State, rng: &mut Rng) -> Payoffs {
        let mut state = state.clone();
        for _ in 0..LONGEST_PLAYOUT {
            let mv = match self.turn(&state) {
                Turn::Seat(_) => self.random_move(&state, rng),
                Turn::Chance => self.roll(&state, rng),
                Turn::Over(payoffs) => return payoffs,
            };
            state = self.play(&state, mv);
        }
        Payoffs::draw(self.seats())
    }
}

/// The number of move sequences of exactly `depth` moves, ignoring draws by rule. It tests a move generator
/// against known figures.
///
/// ```
/// # use plyforge_core::{Game, perft, toys::Ring};
/// assert_eq!(perft(&Ring, &Ring.start(), 1), 3);
/// ```
pub fn perft<G: Game>(game: &G, state: &G::State, depth: u32) -> u64 {
    game.perft(state, depth)
}
