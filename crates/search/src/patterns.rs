//! Learned pattern evaluations (Buro, "From Simple Features to Sophisticated Evaluation Functions",
//! 1998): what a game has to say about its patterns, and opening the tables that fit them.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use plyforge_core::{Game, InputError, Inputs, Result, Spec, bail, input_error, quoted};
use plyforge_eval::{Purpose, Tables, read_file};

use crate::{Evaluation, Playable};

/// The shape of a game's tables.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// Goes up whenever the features change their meaning, so that older tables are refused.
    pub version: u32,
    /// The number of features, those that a symmetry makes equal counted once.
    pub features: usize,
    /// The phases at which each has a weight.
    pub knots: usize,
    /// A stored weight's steps to a sum of 1.
    pub resolution: f32,
    /// If the `tanh` of the weights' sum is the expected payoff: the points of evaluation for a sum of 1. Otherwise the
    /// sum is the expected final score.
    pub unit: Option<f64>,
}

/// A game's patterns.
pub trait Patterns: Playable {
    /// The shape of their tables, unless the game has no patterns under these rules.
    fn layout(&self) -> Option<Layout>;

    /// Adds the state's features, for the side to move, and gives its phase, from 0 to 1.
    fn features(&self, state: &Self::State, features: &mut Inputs) -> f32;

    /// The evaluation with tables of that shape.
    fn learned(&self, tables: Tables) -> Arc<dyn Learned<Self>>;

    /// The file of the tables that come with the game.
    fn shipped_tables(&self) -> Option<&'static [u8]>;
}

/// An evaluation by patterns.
pub trait Learned<G: Game>: Evaluation<G> + Any {
    /// For the game's [selective search](Evaluation::selective), the [spreads](Tables::spreads) over these states.
    fn measure_spreads(self: Arc<Self>, _game: &G, _states: &[G::State]) -> Result<Vec<f32>> {
        Ok(Vec::new())
    }
}

/// The shape of the game's tables, unless it has no patterns.
pub fn layout<G: Patterns>(game: &G) -> Result<Layout> {
    game.layout().ok_or_else(|| absent(game))
}

/// The error for a game without patterns.
pub fn absent<G: Playable>(game: &G) -> InputError {
    input_error!("{} has no patterns", game.spec())
}

/// What the game's tables have to be made for.
pub fn purpose<G: Patterns>(game: &G) -> Result<Purpose> {
    Ok(Purpose { game: game.spec(), encoding: layout(game)?.version })
}

/// The tables in a file, if they are for this game.
pub fn read<G: Patterns>(game: &G, file: &[u8]) -> Result<Tables> {
    let (tables, layout) = (Tables::read(file)?, layout(game)?);
    purpose(game)?.check(&tables.notes)?;
    if (tables.knots, tables.weights.len()) != (layout.knots, layout.features * layout.knots) {
        bail!("the tables' size does not fit the game");
    }
    Ok(tables)
}

fn load<G: Patterns>(game: &G, path: &Path) -> Result<Tables> {
    read_file(path)
        .and_then(|file| read(game, &file))
        .map_err(|error| error.at(quoted(&path.to_string_lossy())))
}

/// The evaluation with the tables of a spec's `model`, or else with those that come with the game.
pub fn open<G: Patterns>(game: &G, options: &mut Spec) -> Result<Arc<dyn Learned<G>>> {
    /// All of a game's players share its own tables.
    static SHIPPED: Mutex<BTreeMap<String, Box<dyn Any + Send>>> = Mutex::new(BTreeMap::new());
    layout(game)?;
    if let Some(path) = options.text("model") {
        return Ok(game.learned(load(game, Path::new(&path))?));
    }
    let mut shipped = SHIPPED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = shipped.get(&game.spec()).and_then(|it| it.downcast_ref::<Arc<dyn Learned<G>>>()) {
        return Ok(known.clone());
    }
    let file = game.shipped_tables().ok_or_else(|| {
        input_error!("no tables come with {}; train some, and give them as model=FILE", game.spec())
    })?;
    let learned = game.learned(read(game, file)?);
    shipped.insert(game.spec(), Box::new(learned.clone()));
    Ok(learned)
}
