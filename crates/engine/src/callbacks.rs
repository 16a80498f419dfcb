//! Players and evaluations that a program in another language brings.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use plyforge_core::{InputError, Position, Seat, quoted};
use plyforge_search::{Analysis, AnyPosition, Playable, Player, Request, SharedEvaluation, chooser};

use crate::PlayerSpec;

/// What a spec calls a callback: as a player, or as `eval`.
pub(crate) const CALLBACK: &str = "python";

/// Names a move for each position of one game.
pub type Chooser = Box<dyn FnMut(AnyPosition) -> Result<String, InputError> + Send>;

/// A function of the caller's, which chooses moves or evaluates positions.
pub trait Callback: Debug + Send + Sync {
    /// Text that changes when the function does.
    fn fingerprint(&self) -> &str;

    /// As a player, begins a game.
    fn begin(&self, seed: u64) -> Chooser;

    /// As an evaluation, says how good a position is for a seat. If it fails, it stops the search.
    fn evaluate(&self, position: AnyPosition, seat: Seat) -> f64;

    /// Runs a search that may call it, and fails if a call has.
    fn run_search(&self, search: &mut dyn FnMut()) -> Result<(), InputError>;
}

/// The callbacks, each under the very text of the spec that stands for it.
#[derive(Clone, Debug, Default)]
pub struct Callbacks(pub BTreeMap<String, Arc<dyn Callback>>);

impl Callbacks {
    /// Reads a spec, and gives it its callback if it has one.
    pub fn player(&self, text: &str) -> Result<PlayerSpec, InputError> {
        let mut spec = PlayerSpec::parse(text)?;
        spec.callback = self.0.get(text).cloned();
        Ok(spec)
    }
}

fn absent() -> InputError {
    InputError::new(
        "a player is a Python function, which only the Python package can give; to resume, give it again",
    )
}

/// The callback as an evaluation.
pub(crate) fn evaluation<G: Playable>(
    callback: Option<&Arc<dyn Callback>>,
) -> Result<SharedEvaluation<G>, InputError> {
    let callback = callback.ok_or_else(absent)?.clone();
    Ok(Arc::new(move |game: &G, state: &G::State, seat| {
        callback.evaluate(AnyPosition::erase(Position::from_state(game.clone(), state.clone())), seat)
    }))
}

/// The callback as a player.
pub(crate) struct CallbackPlayer {
    name: String,
    callback: Arc<dyn Callback>,
    chooser: Chooser,
}

impl CallbackPlayer {
    pub fn new(name: &str, callback: Option<&Arc<dyn Callback>>) -> Result<CallbackPlayer, InputError> {
        let callback = callback.ok_or_else(absent)?.clone();
        Ok(CallbackPlayer { name: quoted(name), chooser: callback.begin(0), callback })
    }
}

impl<G: Playable> Player<G> for CallbackPlayer {
    fn choose(&mut self, position: &Position<G>, _: &Request) -> Result<Analysis<G::Move>, InputError> {
        chooser(position)?;
        let name = (self.chooser)(AnyPosition::erase(position.clone()))?;
        let (game, state) = (position.game(), position.state());
        let place = || format!("{} in {}", self.name, quoted(&game.write_position(state)));
        game.read_move(state, name.trim()).map(Analysis::of).map_err(|error| error.at(place()))
    }

    fn new_game(&mut self, seed: u64) {
        self.chooser = self.callback.begin(seed);
    }
}

/// A player that calls a callback, and so gives no move if the callback has failed.
pub(crate) struct WithCallback<G>(pub Box<dyn Player<G>>, pub Arc<dyn Callback>);

impl<G: Playable> Player<G> for WithCallback<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>, InputError> {
        let mut chosen = None;
        self.1.run_search(&mut || chosen = Some(self.0.choose(position, request)))?;
        chosen.unwrap_or_else(|| Err(absent()))
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }
}
