//! Many games that are stepped at once.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use plyforge_core::{InputError, Rng};
use plyforge_plugin::AnyBatch;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

use crate::errors::{OrRaise, guarded};
use crate::game::{Game, State};

/// Many games, stepped at once by action indices. It rolls the dice itself, and a game that ends begins again.
#[pyclass(module = "plyforge", sequence)]
pub struct Batch {
    /// Its rules.
    #[pyo3(get)]
    game: Py<Game>,
    size: usize,
    games: Box<dyn AnyBatch>,
}

impl Batch {
    /// An array with a row of this length for each game, filled without the GIL.
    fn table<'py, T: numpy::Element + Default + Clone>(
        &self,
        py: Python<'py>,
        columns: usize,
        fill: impl FnOnce(&mut [T]) + Send,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        let mut table = Array2::from_elem((self.size, columns), T::default());
        guarded(|| Ok(py.detach(|| table.as_slice_mut().map(fill))))?;
        Ok(table.into_pyarray(py))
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
        let game = Game::from_argument(game)?;
        let seed = seed.unwrap_or_else(Rng::fresh_seed);
        let games = guarded(|| game.get().any.plugin.encoding.batch(size, seed).or_raise())?;
        Ok(Batch { game, size, games })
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
        let step = || self.games.step(&actions, payoffs.as_slice_mut().unwrap_or_default(), &mut ended);
        guarded(|| py.detach(step).or_raise())?;
        Ok((payoffs.into_pyarray(py), ended.into_pyarray(py)))
    }

    /// For each game, whether each action index is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        self.table(py, self.game.get().shape()?[1], |masks| self.games.action_masks(masks))
    }

    /// For each game, the inputs of a network, as the side to move sees them.
    fn encode<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        self.table(py, self.game.get().shape()?[0], |inputs| self.games.encode(inputs))
    }

    /// For each game, the seat to move.
    #[getter]
    fn to_move<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        self.games.to_move().into_pyarray(py)
    }

    /// For each game, one of its legal actions, each as likely as another.
    fn random_actions<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        py.detach(|| self.games.random_actions()).into_pyarray(py)
    }

    fn __len__(&self) -> usize {
        self.size
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let state = |index| State { game: self.game.clone_ref(py), position: self.games.position(index) };
        PyList::new(py, (0..self.size).map(state))?.try_iter()
    }

    fn __getitem__(&self, py: Python, index: isize) -> PyResult<State> {
        let index = if index < 0 { self.size.checked_add_signed(index) } else { Some(index as usize) };
        let index = index.filter(|&index| index < self.size);
        let index =
            index.ok_or_else(|| pyo3::exceptions::PyIndexError::new_err("the batch has no such game"))?;
        Ok(State { game: self.game.clone_ref(py), position: self.games.position(index) })
    }
}
