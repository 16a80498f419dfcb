//! Players and evaluations that a program in another language brings.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

use plyforge_core::{InputError, Position, Seat, quoted};
use plyforge_search::{Analysis, AnyPosition, Playable, Player, Request, SharedEvaluation, chooser};

use crate::PlayerSpec;

/// What a spec calls a guest: as a player, or as `eval`.
pub(crate) const GUEST: &str = "python";

/// Names a move for each position of one game.
pub type Chooser = Box<dyn FnMut(AnyPosition) -> Result<String, InputError> + Send>;

/// A function of the caller's, which chooses moves or evaluates positions.
pub trait Guest: Debug + Send + Sync {
    /// Text that changes when the function does.
    fn fingerprint(&self) -> &str;

    /// As a player, begins a game.
    fn begin(&self, seed: u64) -> Chooser;

    /// As an evaluation, says how good a position is for a seat. If it fails, it stops the search.
    fn evaluate(&self, position: AnyPosition, seat: Seat) -> f64;

    /// Runs a search that may call it, and fails if a call has.
    fn attend(&self, search: &mut dyn FnMut()) -> Result<(), InputError>;
}

/// The guests, each under the very text of the spec that stands for it.
#[derive(Clone, Debug, Default)]
pub struct Guests(pub BTreeMap<String, Arc<dyn Guest>>);

impl Guests {
    /// Reads a spec, and gives it its guest if it has one.
    pub fn player(&self, text: &str) -> Result<PlayerSpec, InputError> {
        let mut spec = PlayerSpec::parse(text)?;
        spec.guest = self.0.get(text).cloned();
        Ok(spec)
    }
}

fn absent() -> InputError {
    InputError::new(
        "a player is a Python function, which only the Python package can give; to resume, give it again",
    )
}

/// The guest as an evaluation.
pub(crate) fn evaluation<G: Playable>(
    guest: Option<&Arc<dyn Guest>>,
) -> Result<SharedEvaluation<G>, InputError> {
    let guest = guest.ok_or_else(absent)?.clone();
    Ok(Arc::new(move |game: &G, state: &G::State, seat| {
        guest.evaluate(AnyPosition::erase(Position::from_state(game.clone(), state.clone())), seat)
    }))
}

/// The guest as a player.
pub(crate) struct Visitor {
    name: String,
    guest: Arc<dyn Guest>,
    chooser: Chooser,
}

impl Visitor {
    pub fn new(name: &str, guest: Option<&Arc<dyn Guest>>) -> Result<Visitor, InputError> {
        let guest = guest.ok_or_else(absent)?.clone();
        Ok(Visitor { name: quoted(name), chooser: guest.begin(0), guest })
    }
}

impl<G: Playable> Player<G> for Visitor {
    fn choose(&mut self, position: &Position<G>, _: &Request) -> Result<Analysis<G::Move>, InputError> {
        chooser(position)?;
        let name = (self.chooser)(AnyPosition::erase(position.clone()))?;
        let (game, state) = (position.game(), position.state());
        let place = || format!("{} in {}", self.name, quoted(&game.write_position(state)));
        game.read_move(state, name.trim()).map(Analysis::of).map_err(|error| error.at(place()))
    }

    fn new_game(&mut self, seed: u64) {
        self.chooser = self.guest.begin(seed);
    }
}

/// A player that calls a guest, and so gives no move if the guest has failed.
pub(crate) struct Attended<G>(pub Box<dyn Player<G>>, pub Arc<dyn Guest>);

impl<G: Playable> Player<G> for Attended<G> {
    fn choose(&mut self, position: &Position<G>, request: &Request) -> Result<Analysis<G::Move>, InputError> {
        let mut chosen = None;
        self.1.attend(&mut || chosen = Some(self.0.choose(position, request)))?;
        chosen.unwrap_or_else(|| Err(absent()))
    }

    fn new_game(&mut self, seed: u64) {
        self.0.new_game(seed);
    }
}
