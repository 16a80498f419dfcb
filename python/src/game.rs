//! A game and its states. Each makes the other, so they are one module.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use numpy::PyArray1;
use plyforge_analysis::PositionFile;
use plyforge_cluster::PackedPosition;
use plyforge_core::{InputError, Turn};
use plyforge_plugin::Scene;
use plyforge_registry::AnyGame;
use plyforge_search::AnyPosition;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use crate::errors::OrRaise;

/// The rules that a spec such as "othello:size=6" names.
#[pyclass(frozen, module = "plyforge")]
pub struct Game {
    pub any: AnyGame,
}

impl Game {
    /// The numbers of inputs and of actions.
    pub fn shape(&self) -> PyResult<[usize; 2]> {
        self.any.plugin.encoding.shape().or_raise()
    }

    /// A game, or the one that a spec names.
    pub fn from_argument(game: &Bound<PyAny>) -> PyResult<Py<Game>> {
        match game.cast::<PyString>() {
            Ok(spec) => Py::new(game.py(), Game::new(&spec.to_cow()?)?),
            Err(_) => {
                game.extract().map_err(|_| PyTypeError::new_err("a game is a Game, or its spec as a str"))
            }
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(spec: &str) -> PyResult<Game> {
        Ok(Game { any: AnyGame::new(spec).or_raise()? })
    }

    /// Its name, with the options that differ from their defaults.
    #[getter]
    fn spec(&self) -> &str {
        self.any.spec()
    }

    /// What the player in each seat is called.
    #[getter]
    fn seats(&self) -> Vec<String> {
        self.any.seat_names()
    }

    /// The length of a state's encoding.
    #[getter]
    fn inputs(&self) -> PyResult<usize> {
        Ok(self.shape()?[0])
    }

    /// The number of action indices.
    #[getter]
    fn actions(&self) -> PyResult<usize> {
        Ok(self.shape()?[1])
    }

    /// The state that a game begins in.
    fn start(game: Py<Game>) -> State {
        State { position: game.get().any.start(), game }
    }

    /// The state at a position, or at the start, after any moves. Forced passes may be left out.
    #[pyo3(signature = (position = None, moves = None))]
    fn state(game: Py<Game>, position: Option<&str>, moves: Option<&Bound<PyAny>>) -> PyResult<State> {
        let any = &game.get().any;
        let mut position =
            position.map_or_else(|| Ok(any.start()), |text| PositionFile::read_one(any, text)).or_raise()?;
        let moves = match moves {
            Some(moves) if moves.is_instance_of::<PyString>() => moves.extract()?,
            // The last comma keeps a lone move with spaces in it whole.
            Some(moves) => moves.extract::<Vec<String>>()?.iter().map(|name| format!("{name},")).collect(),
            None => String::new(),
        };
        position.play_text(&moves).or_raise()?;
        Ok(State { game, position })
    }

    fn __eq__(&self, other: &Game) -> bool {
        self.any == other.any
    }

    fn __hash__(&self) -> u64 {
        hash(self.spec())
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Game({})", PyString::new(py, self.spec()).repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str,)) {
        (py.get_type::<Game>(), (self.spec(),))
    }
}

fn hash(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}

/// A position with the moves that led to it. It never changes: `play` gives the next one.
#[pyclass(frozen, module = "plyforge")]
pub struct State {
    /// Its rules.
    #[pyo3(get)]
    pub game: Py<Game>,
    pub position: AnyPosition,
}

impl State {
    pub fn rules(&self) -> &AnyGame {
        &self.game.get().any
    }

    fn scene(&self) -> Option<Scene> {
        self.rules().plugin.board.pick(&self.position, &[]).ok()?.scene
    }
}

#[pymethods]
impl State {
    /// The position in the game's notation.
    #[getter]
    fn position(&self) -> String {
        self.position.text()
    }

    /// The moves so far, with passes and rolls.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.position.move_names()
    }

    /// Whether the game has ended.
    #[getter]
    fn over(&self) -> bool {
        matches!(self.position.turn(), Turn::Over(_))
    }

    /// The seat that chooses, from 0; None if chance moves or the game is over.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        if let Turn::Seat(seat) = self.position.turn() { Some(seat.index()) } else { None }
    }

    /// What each seat gets, once the game is over.
    #[getter]
    fn payoffs(&self) -> Option<Vec<f64>> {
        if let Turn::Over(payoffs) = self.position.turn() { Some(payoffs.as_slice().to_vec()) } else { None }
    }

    /// The names of the legal moves or, if chance moves, of the rolls.
    fn legal_moves(&self) -> Vec<String> {
        self.position.legal_moves()
    }

    /// If chance moves, how likely each of the legal moves is.
    fn probabilities(&self) -> Option<Vec<f64>> {
        self.position.probabilities()
    }

    /// The state after the move of this name.
    #[pyo3(signature = (name, /))]
    fn play(&self, py: Python, name: &str) -> PyResult<State> {
        let mut position = self.position.clone();
        position.play(name).or_raise()?;
        Ok(State { game: self.game.clone_ref(py), position })
    }

    /// The state before the last move.
    fn undo(&self, py: Python) -> PyResult<State> {
        let mut position = self.position.clone();
        if !position.undo() {
            return Err(InputError::new("there is no move to take back")).or_raise();
        }
        Ok(State { game: self.game.clone_ref(py), position })
    }

    /// The seat that owns each square, or None, by rows from the top.
    fn board(&self) -> Vec<Vec<Option<usize>>> {
        let rows = self.position.view().map(|view| view.squares).unwrap_or_default();
        rows.iter().map(|row| row.iter().map(|piece| piece.map(|it| it.seat.index())).collect()).collect()
    }

    /// Each piece's place, seat and kind.
    fn pieces(&self) -> Vec<(String, usize, String)> {
        let Scene { tokens, spots, .. } = self.scene().unwrap_or_default();
        tokens.into_iter().map(|it| (spots[it.spot].name.clone(), it.seat.index(), it.kind)).collect()
    }

    /// The inputs of a network, as the side to move sees the state.
    fn encode<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let encoding = &self.rules().plugin.encoding;
        let mut dense = vec![0.0; encoding.shape().or_raise()?[0]];
        for (index, value) in encoding.inputs(&self.position).or_raise()?.0 {
            dense[index as usize] = value;
        }
        Ok(PyArray1::from_vec(py, dense))
    }

    /// The action index of each of the legal moves, in their order.
    fn legal_actions(&self) -> PyResult<Vec<usize>> {
        self.rules().plugin.encoding.actions(&self.position).or_raise()
    }

    /// Whether each action index is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; self.game.get().shape()?[1]];
        self.legal_actions()?.into_iter().for_each(|action| mask[action] = true);
        Ok(PyArray1::from_vec(py, mask))
    }

    fn __eq__(&self, other: &State) -> bool {
        self.rules() == other.rules() && self.position() == other.position() && self.over() == other.over()
    }

    fn __hash__(&self) -> u64 {
        hash(&self.position())
    }

    fn __str__(&self) -> String {
        plyforge_api::drawing::plain(self.rules(), &self.position)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("{}.state({})", self.game.bind(py).repr()?, PyString::new(py, &self.position()).repr()?))
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<Option<String>> {
        let Some(scene) = self.scene() else { return Ok(None) };
        let status = plyforge_analysis::words::status(self.rules(), &self.position);
        let scene = serde_json::json!(scene).to_string();
        py.import("plyforge._drawing")?.call_method1("draw", (scene, status))?.extract()
    }

    /// The state that began at `first` and has had these moves.
    #[new]
    fn new(game: Py<Game>, first: String, moves: Vec<String>) -> PyResult<State> {
        Ok(State { position: PackedPosition { first, moves }.unpack(&game.get().any).or_raise()?, game })
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let PackedPosition { first, moves } = PackedPosition::of(&self.position);
        (&self.game, first, moves).into_pyobject(py)
    }
}
