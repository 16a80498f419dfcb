//! A player whose game is chosen at run time.

use std::any::Any;
use std::time::Duration;

use plyforge_core::{InputError, Position, Result, quoted};

use super::{AnyPosition, another_game};
use crate::running_time::Stopwatch;
use crate::{Analysis, Playable, Player, Request};

/// A player of one game, whose moves are names. `AnyGame::player` makes one.
pub struct AnyPlayer {
    name: String,
    player: Box<dyn ErasedPlayer>,
}

/// Why a player made no move.
#[derive(Debug)]
pub enum PlayError {
    /// It chose a move that is not legal.
    Illegal(InputError),
    /// It could not choose.
    Failed(InputError),
}

impl From<PlayError> for InputError {
    fn from((PlayError::Illegal(error) | PlayError::Failed(error)): PlayError) -> InputError {
        error
    }
}

/// A [`Player`] that needs no types of the game's. [`AnyPlayer`] explains its methods.
#[allow(missing_docs)]
pub trait ErasedPlayer: Any + Send {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>>;

    fn new_game(&mut self, seed: u64);

    fn play(&mut self, position: &mut AnyPosition, request: &Request) -> Result<Duration, PlayError> {
        if position.count_moves() == 1 {
            position.play_index(0);
            return Ok(Duration::ZERO);
        }
        let stopwatch = Stopwatch::start();
        let best = self.choose(position, request).map_err(PlayError::Failed)?.best;
        let spent = stopwatch.elapsed();
        position.play(&best).map(|()| spent).map_err(PlayError::Illegal)
    }
}

impl AnyPlayer {
    /// A player under this name.
    #[doc(hidden)]
    pub fn new(name: &str, player: impl ErasedPlayer) -> AnyPlayer {
        AnyPlayer { name: name.to_owned(), player: Box::new(player) }
    }

    /// The same for a typed player.
    #[doc(hidden)]
    pub fn erase<G: Playable>(game: &G, name: &str, player: Box<dyn Player<G>>) -> AnyPlayer {
        AnyPlayer::new(name, Typed { spec: game.spec(), player })
    }

    /// The player with the game's own types.
    #[doc(hidden)]
    pub fn into_typed<G: Playable>(self) -> Box<dyn Player<G>> {
        if !(&*self.player as &dyn Any).is::<Typed<G>>() {
            return Box::new(ByName(self));
        }
        (self.player as Box<dyn Any>).downcast::<Typed<G>>().expect("its type was checked").player
    }

    /// Its spec's `name`, or else the whole spec.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Chooses a move for the seat whose turn it is.
    pub fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>> {
        self.player.choose(position, request)
    }

    /// Plays a move in a game that it was made for, and gives the time that it thought. It is not asked about a
    /// forced move: with dice most turns have no choice, and asking would take most of the time.
    #[doc(hidden)]
    pub fn play(&mut self, position: &mut AnyPosition, request: &Request) -> Result<Duration, PlayError> {
        self.player.play(position, request)
    }

    /// Forgets every earlier search, and seeds the player's random choices.
    pub fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }
}

struct Typed<G> {
    /// Variants of a game may share a type, and a table made for one would give wrong answers for another.
    spec: String,
    player: Box<dyn Player<G>>,
}

impl<G: Playable> ErasedPlayer for Typed<G> {
    fn choose(&mut self, position: &AnyPosition, request: &Request) -> Result<Analysis<String>> {
        if position.game_spec() != self.spec {
            return Err(another_game());
        }
        let position = position.typed()?;
        Ok(self.player.choose(position, request)?.named(position.game(), position.state()))
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
    }

    /// No move is ever named here, so that cheap players keep their speed.
    fn play(&mut self, position: &mut AnyPosition, request: &Request) -> Result<Duration, PlayError> {
        let position = position.typed_mut::<G>().map_err(PlayError::Failed)?;
        let moves = position.game().legal_moves(position.state());
        if let [only] = moves[..] {
            position.play(only);
            return Ok(Duration::ZERO);
        }
        let stopwatch = Stopwatch::start();
        let best = self.player.choose(position, request).map_err(PlayError::Failed)?.best;
        let spent = stopwatch.elapsed();
        if !moves.contains(&best) {
            let message = format!("{} is not a legal move", quoted(&format!("{best:?}")));
            return Err(PlayError::Illegal(InputError::new(message)));
        }
        position.play(best);
        Ok(spent)
    }
}

/// A player that knows moves only by their names, such as a bot or a book, in a typed game.
struct ByName(AnyPlayer);

impl<G: Playable> Player<G> for ByName {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>> {
        let game = position.game();
        let analysis = self.0.choose(&AnyPosition::erase(position.clone()), request)?;
        let read = |state: &mut G::State, name: &String| {
            game.read_move(state, name).ok().inspect(|&mv| *state = game.play(state, mv))
        };
        Ok(analysis.map_lines(&|line| line.iter().scan(position.state().clone(), read).collect()))
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }
}
