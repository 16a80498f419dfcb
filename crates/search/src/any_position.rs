//! A position whose game is chosen at run time.

use std::any::Any;
use std::fmt;

use crate::{Clock, Limits, Meter, Playable, Watch};
use plyforge_core::{BoardView, Game, InputError, Position, Rng, Seat, Turn, perft};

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

impl AnyPosition {
    /// The same position without its types.
    #[doc(hidden)]
    pub fn erase<G: Playable>(position: Position<G>) -> AnyPosition {
        AnyPosition(Box::new(position))
    }

    /// The position with its own types, if it is one of a `G`.
    #[doc(hidden)]
    pub fn typed<G: Game>(&self) -> Option<&Position<G>> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The spec of its game.
    pub fn game_spec(&self) -> String {
        self.0.game_spec()
    }

    /// The number of players.
    pub fn seats(&self) -> usize {
        self.0.seats()
    }

    /// The position before the first of the moves so far.
    pub fn first(&self) -> AnyPosition {
        let mut first = self.clone();
        while first.undo() {}
        first
    }

    /// The present state as text.
    pub fn text(&self) -> String {
        self.0.text()
    }

    /// The board to draw, if the game has one.
    pub fn view(&self) -> Option<BoardView> {
        self.0.view()
    }

    /// What happens next.
    pub fn turn(&self) -> Turn {
        self.0.turn()
    }

    /// The seat that a score is for: the one to move or, when the game is over, the one that would be.
    pub fn viewpoint(&self) -> Seat {
        self.0.viewpoint()
    }

    /// For a game that is over, the score that `solve` gives it.
    #[doc(hidden)]
    pub fn final_score(&self) -> f64 {
        self.0.final_score()
    }

    /// The most moves that the game can still last, passes aside, if there is a limit.
    #[doc(hidden)]
    pub fn moves_left(&self) -> Option<u32> {
        self.0.moves_left()
    }

    /// The legal moves: none if the game is over.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves()
    }

    /// If chance is to move, how likely each legal move is.
    pub fn probabilities(&self) -> Option<Vec<f64>> {
        (self.turn() == Turn::Chance).then(|| self.0.probabilities())
    }

    /// Whether chance can move, now or later.
    pub fn has_chance(&self) -> bool {
        self.0.has_chance()
    }

    /// Whether the only legal move is a pass.
    pub fn must_pass(&self) -> bool {
        self.0.must_pass()
    }

    /// The moves so far.
    pub fn move_names(&self) -> Vec<String> {
        self.0.move_names()
    }

    /// Plays a list of moves, in which forced passes may be left out. On an error none is played.
    pub fn play_text(&mut self, text: &str) -> Result<(), InputError> {
        self.0.play_text(text)
    }

    /// The moves of a list, one by one.
    #[doc(hidden)]
    pub fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        self.0.split_moves(text)
    }

    /// Plays one move, given by its name.
    pub fn play(&mut self, name: &str) -> Result<(), InputError> {
        self.0.play(name)
    }

    /// Plays one move of a record, even past a draw by rule, and says whether it went past one.
    #[doc(hidden)]
    pub fn play_on(&mut self, name: &str) -> Result<bool, InputError> {
        self.0.play_on(name)
    }

    /// The moves that there would be but for draws by rule.
    #[doc(hidden)]
    pub fn moves_past_draws(&self) -> Vec<String> {
        self.0.moves_past_draws()
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    /// If chance is to move, draws its move by its probability.
    pub fn roll(&self, rng: &mut Rng) -> Option<String> {
        (self.turn() == Turn::Chance).then(|| self.0.roll(rng))
    }

    /// The number of move sequences of exactly `depth` moves, unless `watch` stops the count.
    pub fn perft(&self, depth: u32, watch: &Watch) -> Option<u64> {
        self.0.perft(depth, watch)
    }

    /// Plays up to `plies` random moves, none of which ends the game.
    #[doc(hidden)]
    pub fn play_randomly(&mut self, plies: usize, rng: &mut Rng) {
        self.0.play_randomly(plies, rng);
    }
}

impl Clone for AnyPosition {
    fn clone(&self) -> AnyPosition {
        self.0.duplicate()
    }
}

impl fmt::Debug for AnyPosition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("AnyPosition").field(&self.text()).finish()
    }
}

trait ErasedPosition: Any + Send + Sync {
    fn duplicate(&self) -> AnyPosition;
    fn game_spec(&self) -> String;
    fn seats(&self) -> usize;
    fn text(&self) -> String;
    fn view(&self) -> Option<BoardView>;
    fn turn(&self) -> Turn;
    fn viewpoint(&self) -> Seat;
    fn final_score(&self) -> f64;
    fn moves_left(&self) -> Option<u32>;
    fn legal_moves(&self) -> Vec<String>;
    fn probabilities(&self) -> Vec<f64>;
    fn has_chance(&self) -> bool;
    fn must_pass(&self) -> bool;
    fn move_names(&self) -> Vec<String>;
    fn play_text(&mut self, text: &str) -> Result<(), InputError>;
    fn play(&mut self, name: &str) -> Result<(), InputError>;
    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str>;
    fn play_on(&mut self, name: &str) -> Result<bool, InputError>;
    fn moves_past_draws(&self) -> Vec<String>;
    fn undo(&mut self) -> bool;
    fn roll(&self, rng: &mut Rng) -> String;
    fn perft(&self, depth: u32, watch: &Watch) -> Option<u64>;
    fn play_randomly(&mut self, plies: usize, rng: &mut Rng);
}

impl<G: Playable> ErasedPosition for Position<G> {
    fn duplicate(&self) -> AnyPosition {
        AnyPosition::erase(self.clone())
    }

    fn game_spec(&self) -> String {
        self.game().spec()
    }

    fn seats(&self) -> usize {
        self.game().seats()
    }

    fn text(&self) -> String {
        self.game().write_position(self.state())
    }

    fn view(&self) -> Option<BoardView> {
        self.game().view(self.state())
    }

    fn turn(&self) -> Turn {
        Position::turn(self)
    }

    fn viewpoint(&self) -> Seat {
        self.game().viewpoint(self.state())
    }

    fn final_score(&self) -> f64 {
        self.game().final_score(self.state(), self.viewpoint(), 0).points()
    }

    fn moves_left(&self) -> Option<u32> {
        self.game().moves_left(self.state())
    }

    fn legal_moves(&self) -> Vec<String> {
        Position::legal_moves(self).iter().map(|&mv| self.game().write_move(self.state(), mv)).collect()
    }

    fn probabilities(&self) -> Vec<f64> {
        Position::legal_moves(self).iter().map(|&mv| self.game().probability(self.state(), mv)).collect()
    }

    fn has_chance(&self) -> bool {
        self.game().has_chance(self.state())
    }

    fn must_pass(&self) -> bool {
        Position::legal_moves(self).first().is_some_and(|&mv| self.game().is_pass(mv))
    }

    fn move_names(&self) -> Vec<String> {
        Position::move_names(self)
    }

    fn play_text(&mut self, text: &str) -> Result<(), InputError> {
        Position::play_text(self, text)
    }

    fn play(&mut self, name: &str) -> Result<(), InputError> {
        if let Turn::Over(_) = Position::turn(self) {
            return Err(InputError::new("the game is over"));
        }
        let mv = self.game().read_move(self.state(), name.trim())?;
        Position::play(self, mv);
        Ok(())
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        self.game().split_moves(text)
    }

    fn play_on(&mut self, name: &str) -> Result<bool, InputError> {
        Position::play_on(self, name)
    }

    fn moves_past_draws(&self) -> Vec<String> {
        Position::moves_past_draws(self).iter().map(|&mv| self.game().write_move(self.state(), mv)).collect()
    }

    fn undo(&mut self) -> bool {
        Position::undo(self).is_some()
    }

    fn roll(&self, rng: &mut Rng) -> String {
        self.game().write_move(self.state(), self.game().roll(self.state(), rng))
    }

    fn perft(&self, depth: u32, watch: &Watch) -> Option<u64> {
        let clock = Clock::start(&Limits::default(), watch);
        watched_perft(self.game(), self.state(), depth, &mut clock.meter())?;
        Some(clock.nodes())
    }

    fn play_randomly(&mut self, plies: usize, rng: &mut Rng) {
        Position::play_randomly(self, plies, rng);
    }
}

/// Adds the leaves to the meter, unless its clock runs out.
fn watched_perft<G: Game>(game: &G, state: &G::State, depth: u32, meter: &mut Meter) -> Option<()> {
    if depth <= PERFT_STRIDE || !game.can_play_on(state) && matches!(game.turn(state), Turn::Over(_)) {
        meter.add(perft(game, state, depth));
        meter.report();
        (!meter.clock().is_out()).then_some(())
    } else {
        game.legal_moves(state)
            .into_iter()
            .try_for_each(|mv| watched_perft(game, &game.play(state, mv), depth - 1, meter))
    }
}
