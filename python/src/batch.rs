//! Many games that are stepped at once.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use plyforge_core::{InputError, Inputs, Position, Rng, Turn};
use plyforge_search::net::encoding;
use plyforge_search::{AnyPosition, Playable, memory};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use crate::errors::OrRaise;
use crate::game::Game;
use crate::state::State;

/// A batch without its game's types. Each slice that it fills has a row for each game, and starts as zeros.
pub trait Stepper: Send + Sync {
    fn step(&mut self, actions: &[i64], payoffs: &mut [f32], ended: &mut [bool]) -> Result<(), InputError>;
    fn action_masks(&self, masks: &mut [bool]);
    fn encode(&self, inputs: &mut [f32]);
    fn to_move(&self) -> Vec<i64>;
    fn random_actions(&mut self) -> Vec<i64>;
    fn position(&self, index: usize) -> AnyPosition;
}

/// In each of its games, a seat is to move.
pub struct Boards<G: Playable> {
    game: G,
    positions: Vec<Position<G>>,
    /// Each game's legal moves with their actions, one game after the other, and where each game's begin.
    legal: Vec<(u32, G::Move)>,
    starts: Vec<usize>,
    dice: Rng,
    /// Apart from the dice, so that asking for random actions changes no roll.
    choices: Rng,
}

impl<G: Playable> Boards<G> {
    pub fn new(game: &G, size: usize, seed: u64) -> Result<Self, InputError> {
        let row = (4 * encoding(game)?.inputs() + encoding(game)?.actions()).max(1024);
        memory::check(size.saturating_mul(row) >> 20).map_err(|error| error.at(format!("{size} games")))?;
        let (mut dice, choices) = (Rng::stream(seed, 0), Rng::stream(seed, 1));
        let mut positions = vec![Position::new(game.clone()); size];
        positions.iter_mut().for_each(|position| _ = roll(position, &mut dice));
        let mut boards =
            Boards { game: game.clone(), positions, legal: Vec::new(), starts: Vec::new(), dice, choices };
        boards.list_moves();
        Ok(boards)
    }

    fn list_moves(&mut self) {
        let Some(encoding) = self.game.encoding() else { return };
        self.legal.clear();
        self.starts.clear();
        for position in &self.positions {
            self.starts.push(self.legal.len());
            let state = position.state();
            self.game.moves(state, |mv| self.legal.push((encoding.action(state, mv) as u32, mv)));
        }
        self.starts.push(self.legal.len());
    }

    fn legal(&self) -> impl Iterator<Item = &[(u32, G::Move)]> {
        self.starts.windows(2).map(|ends| &self.legal[ends[0]..ends[1]])
    }
}

/// Plays chance's moves, and gives the turn that follows.
#[inline]
fn roll<G: Playable>(position: &mut Position<G>, dice: &mut Rng) -> Turn {
    loop {
        match position.turn() {
            Turn::Chance => position.play(position.game().roll(position.state(), dice)),
            turn => return turn,
        }
    }
}

impl<G: Playable> Stepper for Boards<G> {
    fn step(&mut self, actions: &[i64], payoffs: &mut [f32], ended: &mut [bool]) -> Result<(), InputError> {
        let mut moves = Vec::with_capacity(actions.len());
        for (index, (legal, &action)) in self.legal().zip(actions).enumerate() {
            // A search without an early exit has no branch to mispredict.
            let at = legal
                .iter()
                .enumerate()
                .fold(usize::MAX, |at, (place, it)| if i64::from(it.0) == action { place } else { at });
            moves.push(
                legal
                    .get(at)
                    .ok_or_else(|| InputError::new(format!("game {index}: {action} is not a legal action")))?
                    .1,
            );
        }
        let rows = payoffs.chunks_exact_mut(self.game.seats()).zip(ended);
        for ((position, mv), (payoffs, ended)) in self.positions.iter_mut().zip(moves).zip(rows) {
            position.play(mv);
            if let Turn::Over(result) = roll(position, &mut self.dice) {
                payoffs.iter_mut().zip(result.as_slice()).for_each(|(payoff, &value)| *payoff = value as f32);
                *ended = true;
                while position.undo().is_some() {}
                roll(position, &mut self.dice);
            }
        }
        self.list_moves();
        Ok(())
    }

    fn action_masks(&self, masks: &mut [bool]) {
        for (mask, legal) in masks.chunks_exact_mut(masks.len() / self.positions.len()).zip(self.legal()) {
            legal.iter().for_each(|&(action, _)| mask[action as usize] = true);
        }
    }

    fn encode(&self, dense: &mut [f32]) {
        let (Some(encoding), mut inputs) = (self.game.encoding(), Inputs::default()) else { return };
        for (row, position) in dense.chunks_exact_mut(encoding.inputs()).zip(&self.positions) {
            inputs.0.clear();
            encoding.encode(position.state(), &mut inputs);
            inputs.0.iter().for_each(|&(index, value)| row[index as usize] = value);
        }
    }

    fn to_move(&self) -> Vec<i64> {
        self.positions.iter().map(|position| self.game.viewpoint(position.state()).index() as i64).collect()
    }

    fn random_actions(&mut self) -> Vec<i64> {
        let draw = |ends: &[usize]| self.legal[ends[0] + self.choices.below(ends[1] - ends[0])].0.into();
        self.starts.windows(2).map(draw).collect()
    }

    fn position(&self, index: usize) -> AnyPosition {
        AnyPosition::erase(self.positions[index].clone())
    }
}

/// Many games, stepped at once by action indices. It rolls the dice itself, and a game that ends begins again.
#[pyclass(module = "plyforge", sequence)]
pub struct Batch {
    /// Its rules.
    #[pyo3(get)]
    game: Py<Game>,
    size: usize,
    stepper: Box<dyn Stepper>,
}

impl Batch {
    /// An array with a row of this length for each game, filled without the GIL.
    fn table<'py, T: numpy::Element + Default + Clone>(
        &self,
        py: Python<'py>,
        columns: usize,
        fill: impl FnOnce(&mut [T]) + Send,
    ) -> Bound<'py, PyArray2<T>> {
        let mut table = Array2::from_elem((self.size, columns), T::default());
        py.detach(|| table.as_slice_mut().map(fill));
        table.into_pyarray(py)
    }
}

type Step<'py> = (Bound<'py, PyArray2<f32>>, Bound<'py, PyArray1<bool>>);

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (game, size, *, seed = None))]
    fn new(game: &Bound<PyAny>, size: i64, seed: Option<u64>) -> PyResult<Batch> {
        let size = usize::try_from(size).ok().filter(|&size| size > 0);
        let size = size.ok_or_else(|| InputError::new("a batch has at least one game")).or_raise()?;
        let game = Game::given(game)?;
        let stepper = game.get().numbers.stepper(size, seed.unwrap_or_else(Rng::fresh_seed)).or_raise()?;
        Ok(Batch { game, size, stepper })
    }

    /// Makes one move in each game. Gives each seat's payoff, which is 0 unless the game ended, and which games did.
    /// If an action is not legal, no game moves.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Step<'py>> {
        let py = actions.py();
        let array: PyReadonlyArray1<i64> = match actions.extract() {
            Ok(array) => array,
            Err(_) => py.import("plyforge._arrays")?.call_method1("as_actions", (actions,))?.extract()?,
        };
        let actions = array.as_array().to_vec();
        if actions.len() != self.size {
            let message = format!("there are {} games, and {} actions", self.size, actions.len());
            return Err(InputError::new(message)).or_raise();
        }
        let (mut payoffs, mut ended) =
            (Array2::zeros((self.size, self.game.get().any.seats())), vec![false; self.size]);
        py.detach(|| self.stepper.step(&actions, payoffs.as_slice_mut().unwrap_or_default(), &mut ended))
            .or_raise()?;
        Ok((payoffs.into_pyarray(py), ended.into_pyarray(py)))
    }

    /// For each game, whether each action index is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        Ok(self.table(py, self.game.get().numbers.shape().or_raise()?[1], |masks| {
            self.stepper.action_masks(masks)
        }))
    }

    /// For each game, the inputs of a network, as the side to move sees them.
    fn encode<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        Ok(self
            .table(py, self.game.get().numbers.shape().or_raise()?[0], |inputs| self.stepper.encode(inputs)))
    }

    /// For each game, the seat to move.
    #[getter]
    fn to_move<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        self.stepper.to_move().into_pyarray(py)
    }

    /// For each game, one of its legal actions, each as likely as another.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        py.detach(|| self.stepper.random_actions()).into_pyarray(py)
    }

    fn __len__(&self) -> usize {
        self.size
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let state = |index| State { game: self.game.clone_ref(py), position: self.stepper.position(index) };
        PyList::new(py, (0..self.size).map(state))?.try_iter()
    }

    fn __getitem__(&self, py: Python, index: isize) -> PyResult<State> {
        let index = if index < 0 { self.size.checked_add_signed(index) } else { Some(index as usize) };
        let index = index.filter(|&index| index < self.size);
        let index =
            index.ok_or_else(|| pyo3::exceptions::PyIndexError::new_err("the batch has no such game"))?;
        Ok(State { game: self.game.clone_ref(py), position: self.stepper.position(index) })
    }
}
