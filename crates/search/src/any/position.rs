//! A position whose game is chosen at run time.

use std::any::Any;
use std::fmt;

use plyforge_core::{
    BoardView, Game, Hints, InputError, Notation, Payoffs, Position, Result, Rng, Seat, Turn, bail,
};

use crate::{Clock, Limits, Meter, Watch};

/// Perft reports its progress, and can be stopped, between subtrees of this depth.
const PERFT_STRIDE: u32 = 6;

/// A game in progress, with its moves as names.
///
/// ```
/// # let mut position = plyforge_search::AnyPosition::erase(plyforge_core::Position::new(plyforge_core::toys::Ring));
/// position.play_text("step step")?;
/// assert!(position.undo());
/// assert_eq!(position.move_names(), ["step"]);
/// # Ok::<(), plyforge_core::InputError>(())
/// ```
pub struct AnyPosition(Box<dyn ErasedPosition>);

/// Declares each method once, with its body for a typed [`Position`]. [`AnyPosition`] gets a method of the same
/// name, which calls that body through a trait object.
macro_rules! erased_methods {
    ($($(#[$meta:meta])* fn $name:ident $(<$life:lifetime>)? ($this:ident: $receiver:ty $(, $argument:ident: $kind:ty)*) $(-> $output:ty)? $body:block)+) => {
        trait ErasedPosition: Any + Send + Sync {
            $(fn $name $(<$life>)? ($this: $receiver $(, $argument: $kind)*) $(-> $output)?;)+
        }

        impl<G: Hints + Notation> ErasedPosition for Position<G> {
            $(fn $name $(<$life>)? ($this: $receiver $(, $argument: $kind)*) $(-> $output)? $body)+
        }

        impl AnyPosition {
            $($(#[$meta])* #[inline] pub fn $name $(<$life>)? ($this: $receiver $(, $argument: $kind)*) $(-> $output)? {
                $this.0.$name($($argument),*)
            })+
        }
    };
}

erased_methods! {
    /// The spec of its game.
    fn game_spec(self: &Self) -> String {
        self.game().spec()
    }

    /// The number of players.
    fn seats(self: &Self) -> usize {
        self.game().seats()
    }

    /// The number of moves so far.
    fn plies(self: &Self) -> usize {
        self.moves().len()
    }

    /// The state after the first `plies` moves, as a position that has no moves before it.
    #[doc(hidden)]
    fn state_at(self: &Self, plies: usize) -> AnyPosition {
        AnyPosition::erase(Position::from_state(self.game().clone(), self.states()[plies].clone()))
    }

    #[doc(hidden)]
    fn duplicate(self: &Self) -> AnyPosition {
        AnyPosition::erase(self.clone())
    }

    /// The present state as text.
    fn text(self: &Self) -> String {
        self.game().write_position(self.state())
    }

    /// The board to draw, if the game has one.
    fn view(self: &Self) -> Option<BoardView> {
        self.game().view(self.state())
    }

    /// What happens next.
    fn turn(self: &Self) -> Turn {
        Position::turn(self)
    }

    /// The seat that a score is for: the one to move or, when the game is over, the one that would be.
    fn viewpoint(self: &Self) -> Seat {
        self.game().viewpoint(self.state())
    }

    /// For a game that is over, the score that `solve` gives it.
    #[doc(hidden)]
    fn final_score(self: &Self) -> f64 {
        self.game().final_score(self.state(), self.viewpoint(), 0).points()
    }

    /// The most moves that the game can still last, passes aside, if there is a limit.
    #[doc(hidden)]
    fn moves_left(self: &Self) -> Option<u32> {
        self.game().moves_left(self.state())
    }

    /// The legal moves: none if the game is over.
    fn legal_moves(self: &Self) -> Vec<String> {
        Position::legal_moves(self).iter().map(|&mv| self.game().write_move(self.state(), mv)).collect()
    }

    /// The state after each legal move, as a position that has no moves before it.
    #[doc(hidden)]
    fn successors(self: &Self) -> Vec<AnyPosition> {
        let after = |mv| Position::from_state(self.game().clone(), self.game().play(self.state(), mv));
        Position::legal_moves(self).into_iter().map(after).map(AnyPosition::erase).collect()
    }

    /// The number of legal moves.
    fn count_moves(self: &Self) -> usize {
        Position::legal_moves(self).len()
    }

    /// The moves that there would be but for draws by rule.
    #[doc(hidden)]
    fn moves_past_draws(self: &Self) -> Vec<String> {
        Position::moves_past_draws(self).iter().map(|&mv| self.game().write_move(self.state(), mv)).collect()
    }

    /// If chance is to move, how likely each legal move is.
    fn probabilities(self: &Self) -> Option<Vec<f64>> {
        let probability = |&mv: &G::Move| self.game().probability(self.state(), mv);
        (Position::turn(self) == Turn::Chance).then(|| Position::legal_moves(self).iter().map(probability).collect())
    }

    /// Whether chance can move, now or later.
    fn has_chance(self: &Self) -> bool {
        self.game().has_chance(self.state())
    }

    /// Whether the only legal move is a pass.
    fn must_pass(self: &Self) -> bool {
        Position::legal_moves(self).first().is_some_and(|&mv| self.game().is_pass(mv))
    }

    /// The legal move that a list of moves may leave out, such as the choice not to double.
    #[doc(hidden)]
    fn implied_move(self: &Self) -> Option<String> {
        self.game().implied_move(self.state()).map(|mv| self.game().write_move(self.state(), mv))
    }

    /// What its game says of it besides the board, such as a match's score, as a JSON object.
    fn facts(self: &Self) -> Option<serde_json::Value> {
        self.game().facts(self.state())
    }

    /// The moves so far.
    fn move_names(self: &Self) -> Vec<String> {
        Position::move_names(self)
    }

    /// Shows `visit` each move so far, as its index among the legal moves. With a seat's move comes the number of
    /// moves that the seat had, which is 0 for a forced pass.
    #[doc(hidden)]
    fn visit_indices(self: &Self, visit: &mut dyn FnMut(usize, Option<usize>)) {
        let game = self.game();
        for (state, &mv) in self.states().iter().zip(self.moves()) {
            let (mut count, mut index) = (0, 0);
            game.moves(state, |legal| (index, count) = (if legal == mv { count } else { index }, count + 1));
            let is_roll = game.has_chance(state) && game.turn(state) == Turn::Chance;
            visit(index, (!is_roll).then(|| if game.is_pass(mv) { 0 } else { count }));
        }
    }

    /// The name that the game itself gives the legal move that a text means.
    #[doc(hidden)]
    fn legal_name(self: &Self, text: &str) -> Result<String> {
        Ok(self.game().write_move(self.state(), self.game().read_move(self.state(), text.trim())?))
    }

    /// The moves of a list, one by one.
    #[doc(hidden)]
    fn split_moves<'a>(self: &Self, text: &'a str) -> Vec<&'a str> {
        self.game().split_moves(text)
    }

    /// Plays a list of moves, in which forced passes may be left out. On an error none is played.
    fn play_text(self: &mut Self, text: &str) -> Result<()> {
        Position::play_text(self, text)
    }

    /// Plays one move, given by its name.
    fn play(self: &mut Self, name: &str) -> Result<()> {
        if let Turn::Over(_) = Position::turn(self) {
            bail!("the game is over");
        }
        self.game().read_move(self.state(), name.trim()).map(|mv| Position::play(self, mv))
    }

    /// Plays one move of a record, even past a draw by rule, and says whether it went past one.
    #[doc(hidden)]
    fn play_on(self: &mut Self, name: &str) -> Result<bool> {
        Position::play_on(self, name)
    }

    /// Plays the move with this index in the game's own order, even past a draw by rule, if there is one.
    #[doc(hidden)]
    fn play_index(self: &mut Self, index: usize) -> Option<()> {
        Position::moves_past_draws(self).get(index).map(|&mv| Position::play(self, mv))
    }

    /// Plays up to `plies` random moves, none of which ends the game.
    #[doc(hidden)]
    fn play_randomly(self: &mut Self, plies: usize, rng: &mut Rng) {
        Position::play_randomly(self, plies, rng);
    }

    /// Plays chance's moves for as long as it has the turn, and gives the turn that follows.
    #[doc(hidden)]
    fn play_rolls(self: &mut Self, rng: &mut Rng) -> Turn {
        Position::play_rolls(self, rng)
    }

    /// Takes back the last move, and says whether there was one.
    fn undo(self: &mut Self) -> bool {
        Position::undo(self).is_some()
    }

    /// If chance is to move, draws its move by its probability.
    fn roll(self: &Self, rng: &mut Rng) -> Option<String> {
        let (game, state) = (self.game(), self.state());
        (Position::turn(self) == Turn::Chance).then(|| game.write_move(state, game.roll(state, rng)))
    }

    /// The number of move sequences of exactly `depth` moves, unless `watch` stops the count.
    fn perft(self: &Self, depth: u32, watch: &Watch) -> Option<u64> {
        let clock = Clock::start(&Limits::default(), watch);
        watched_perft(self.game(), self.state(), depth, &mut clock.meter())?;
        Some(clock.nodes())
    }
}

impl AnyPosition {
    /// The same position without its types.
    #[doc(hidden)]
    pub fn erase<G: Hints + Notation>(position: Position<G>) -> AnyPosition {
        AnyPosition(Box::new(position))
    }

    /// The position with its own types, unless it is of another game.
    #[doc(hidden)]
    pub fn typed<G: Game>(&self) -> Result<&Position<G>> {
        (&*self.0 as &dyn Any).downcast_ref().ok_or_else(another_game)
    }

    /// The same, to play in.
    #[doc(hidden)]
    pub fn typed_mut<G: Game>(&mut self) -> Result<&mut Position<G>> {
        (&mut *self.0 as &mut dyn Any).downcast_mut().ok_or_else(another_game)
    }

    /// The position before the first of the moves so far.
    pub fn first(&self) -> AnyPosition {
        self.state_at(0)
    }

    /// The game loop. It rolls the dice, and has `take_turn` play each move of a seat, until the game is over or
    /// `take_turn` gives a reason to stop.
    #[doc(hidden)]
    pub fn play_to_end<Stop>(
        &mut self,
        rng: &mut Rng,
        mut take_turn: impl FnMut(&mut AnyPosition, Seat, &mut Rng) -> Result<(), Stop>,
    ) -> Result<Payoffs, Stop> {
        loop {
            match self.play_rolls(rng) {
                Turn::Over(payoffs) => return Ok(payoffs),
                Turn::Seat(seat) => take_turn(self, seat, rng)?,
                Turn::Chance => {}
            }
        }
    }
}

/// The error for a position that is given to another game's player, solver or book.
pub fn another_game() -> InputError {
    InputError::new("the position belongs to another game")
}

impl Clone for AnyPosition {
    fn clone(&self) -> AnyPosition {
        self.duplicate()
    }
}

impl fmt::Debug for AnyPosition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("AnyPosition").field(&self.text()).finish()
    }
}

/// Adds the leaves to the meter, unless its clock runs out.
fn watched_perft<G: Game>(game: &G, state: &G::State, depth: u32, meter: &mut Meter) -> Option<()> {
    if depth <= PERFT_STRIDE || !game.can_play_on(state) && matches!(game.turn(state), Turn::Over(_)) {
        meter.add(game.perft(state, depth));
        meter.report();
        (!meter.clock().is_out()).then_some(())
    } else {
        game.legal_moves(state)
            .into_iter()
            .try_for_each(|mv| watched_perft(game, &game.play(state, mv), depth - 1, meter))
    }
}
