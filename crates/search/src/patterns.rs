//! Learned pattern evaluations (Buro, "From Simple Features to Sophisticated Evaluation Functions",
//! 1998): what a game has to say about its patterns, and opening the tables that fit them.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use plyforge_core::{Evaluation, Game, InputError, Inputs, Spec, quoted};
use plyforge_eval::{Purpose, Tables, read_file};

use crate::{Playable, Selective};

/// The shape of a game's tables.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Goes up whenever the features change their meaning, so that older tables are refused.
    pub version: u32,
    /// The number of features, those that a symmetry makes equal counted once.
    pub features: usize,
    /// The phases at which each has a weight.
    pub knots: usize,
    /// A stored weight's steps to a point of value.
    pub resolution: f32,
    /// Whether the value is the final score that is expected. If not, its `tanh` is the payoff.
    pub is_final_score: bool,
}

/// A game's patterns.
pub trait Patterns<G: Game = Self>: Send + Sync {
    /// Their tables' shape.
    fn layout(&self) -> Layout;

    /// Adds the state's features, for the side to move, and gives its phase, from 0 to 1.
    fn features(&self, state: &G::State, features: &mut Inputs) -> f32;

    /// The evaluation with tables of that shape.
    fn learned(&self, tables: Tables) -> Arc<dyn Learned<G>>;

    /// The file of the tables that come with the game.
    fn shipped_tables(&self) -> Option<&'static [u8]>;
}

/// An evaluation by patterns.
pub trait Learned<G: Game>: Evaluation<G> + Any {
    /// The game's own search with it, if it has one.
    fn selective(self: Arc<Self>, _game: &G) -> Result<Option<Box<dyn Selective<G>>>, InputError> {
        Ok(None)
    }

    /// For that search, the [spreads](Tables::spreads) over these states.
    fn measure_spreads(self: Arc<Self>, _game: &G, _states: &[G::State]) -> Result<Vec<f32>, InputError> {
        Ok(Vec::new())
    }
}

/// The game's patterns, unless it has none.
pub fn patterns<G: Playable>(game: &G) -> Result<&dyn Patterns<G>, InputError> {
    game.patterns().ok_or_else(|| absent(game))
}

/// The error for a game without patterns.
pub fn absent<G: Playable>(game: &G) -> InputError {
    InputError::new(format!("{} has no patterns", game.spec()))
}

/// What the game's tables have to be made for.
pub fn purpose<G: Playable>(game: &G) -> Result<Purpose, InputError> {
    Ok(Purpose { game: game.spec(), encoding: patterns(game)?.layout().version })
}

fn read<G: Playable>(game: &G, file: &[u8]) -> Result<Tables, InputError> {
    let (tables, layout) = (Tables::read(file)?, patterns(game)?.layout());
    purpose(game)?.check(&tables.notes)?;
    if (tables.knots, tables.weights.len()) != (layout.knots, layout.features * layout.knots) {
        return Err(InputError::new("the tables' size does not fit the game"));
    }
    Ok(tables)
}

/// The tables in a file, if they are for this game.
pub fn load<G: Playable>(game: &G, path: &Path) -> Result<Tables, InputError> {
    read_file(path)
        .and_then(|file| read(game, &file))
        .map_err(|error| error.at(quoted(&path.to_string_lossy())))
}

/// Whether tables come with the game.
pub fn are_shipped<G: Playable>(game: &G) -> bool {
    game.patterns().is_some_and(|patterns| patterns.shipped_tables().is_some())
}

/// The evaluation with the tables of a spec's `model`, or else with those that come with the game.
pub fn open<G: Playable>(game: &G, options: &mut Spec) -> Result<Arc<dyn Learned<G>>, InputError> {
    /// All of a game's players share its own tables.
    static SHIPPED: Mutex<BTreeMap<String, Box<dyn Any + Send>>> = Mutex::new(BTreeMap::new());
    let patterns = patterns(game)?;
    if let Some(path) = options.text("model") {
        return Ok(patterns.learned(load(game, Path::new(&path))?));
    }
    let mut shipped = SHIPPED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = shipped.get(&game.spec()).and_then(|it| it.downcast_ref::<Arc<dyn Learned<G>>>()) {
        return Ok(known.clone());
    }
    let file = patterns.shipped_tables().ok_or_else(|| {
        InputError::new(format!(
            "no tables come with {}; train some, and give them as model=FILE",
            game.spec()
        ))
    })?;
    let learned = patterns.learned(read(game, file)?);
    shipped.insert(game.spec(), Box::new(learned.clone()));
    Ok(learned)
}
