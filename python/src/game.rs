//! A game and its states. Each makes the other, so they are one module.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use numpy::PyArray1;
use plyforge_analysis::PositionFile;
use plyforge_cluster::PackedPosition;
use plyforge_core::{InputError, Turn};
use plyforge_plugin::Scene;
use plyforge_registry::{AnyGame, is_rules_file};
use plyforge_search::AnyPosition;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple, PyType};

use crate::errors::{OrRaise, guarded};
use crate::rules::{adapter_of, register, value_of};

/// The rules that a spec such as "othello:size=6" names, or those of a class of `Rules` or of its file.
#[pyclass(frozen, module = "plyforge")]
pub struct Game {
    pub any: AnyGame,
}

impl Game {
    /// The numbers of inputs and of actions.
    pub fn shape(&self) -> PyResult<[usize; 2]> {
        guarded(|| self.any.plugin.encoding.shape().or_raise())
    }

    /// The game of a class of `Rules`, an instance of one, or the file that holds one.
    pub fn of_rules(source: &Bound<PyAny>) -> PyResult<AnyGame> {
        let game = source.py().import("plyforge._loading")?.call_method1("open_game", (source,))?;
        Ok(game.cast::<Game>()?.get().any.clone())
    }

    /// A game, or the one that its constructor makes of the argument.
    pub fn from_argument(game: &Bound<PyAny>) -> PyResult<Py<Game>> {
        game.extract().or_else(|_| Py::new(game.py(), Game::new(game)?))
    }
}

/// The game of an `Adapter` of `plyforge._adapter`.
#[pyfunction]
pub fn game_of_rules(adapter: &Bound<PyAny>) -> PyResult<Game> {
    guarded(|| Ok(Game { any: register(adapter)? }))
}

#[pymethods]
impl Game {
    #[new]
    fn new(spec: &Bound<PyAny>) -> PyResult<Game> {
        let any = match spec.extract::<String>() {
            Ok(text) if !is_rules_file(&text) => AnyGame::new(&text).or_raise()?,
            _ => Game::of_rules(spec)?,
        };
        Ok(Game { any })
    }

    /// The instance of `Rules`, if the game is written in Python.
    #[getter]
    fn rules<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        adapter_of(py, &self.any).map(|adapter| adapter.getattr("rules")).transpose()
    }

    /// Has its spec name this game, and no other version of the same rules. No output may replace its `file`.
    #[pyo3(signature = (file=None))]
    fn _make_current(&self, file: Option<&str>) {
        self.any.make_current(file);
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
        let read = |text| guarded(|| PositionFile::read_one(any, text).or_raise());
        let mut position = position.map_or_else(|| Ok(any.start()), read)?;
        let moves = match moves {
            Some(moves) if moves.is_instance_of::<PyString>() => moves.extract()?,
            // The last comma keeps a lone move with spaces in it whole.
            Some(moves) => moves.extract::<Vec<String>>()?.iter().map(|name| format!("{name},")).collect(),
            None => String::new(),
        };
        guarded(|| position.play_text(&moves).or_raise())?;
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

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyAny>,))> {
        let source = match adapter_of(py, &self.any) {
            Some(adapter) => adapter.getattr("source")?,
            None => PyString::new(py, self.spec()).into_any(),
        };
        Ok((py.get_type::<Game>(), (source,)))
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

    /// Asks about the position. Rules that are written in Python may raise.
    #[inline]
    fn ask<T>(&self, question: impl FnOnce(&AnyPosition) -> T) -> PyResult<T> {
        guarded(|| Ok(question(&self.position)))
    }

    fn scene(&self) -> PyResult<Option<Scene>> {
        self.ask(|position| self.rules().plugin.board.pick(position, &[]).ok()?.scene)
    }
}

#[pymethods]
impl State {
    /// The position in the game's notation.
    #[getter]
    fn position(&self) -> PyResult<String> {
        self.ask(AnyPosition::text)
    }

    /// The state as the game's `Rules` have made it, or None if the game is not written in Python.
    #[getter]
    fn value(&self, py: Python) -> Option<Py<PyAny>> {
        value_of(py, &self.position)
    }

    /// The moves so far, with passes and rolls.
    #[getter]
    fn moves(&self) -> PyResult<Vec<String>> {
        self.ask(AnyPosition::move_names)
    }

    /// Whether the game has ended.
    #[getter]
    fn over(&self) -> PyResult<bool> {
        Ok(matches!(self.ask(AnyPosition::turn)?, Turn::Over(_)))
    }

    /// The seat that chooses, from 0; None if chance moves or the game is over.
    #[getter]
    fn to_move(&self) -> PyResult<Option<usize>> {
        Ok(if let Turn::Seat(seat) = self.ask(AnyPosition::turn)? { Some(seat.index()) } else { None })
    }

    /// What each seat gets, once the game is over.
    #[getter]
    fn payoffs(&self) -> PyResult<Option<Vec<f64>>> {
        let Turn::Over(payoffs) = self.ask(AnyPosition::turn)? else { return Ok(None) };
        Ok(Some(payoffs.as_slice().to_vec()))
    }

    /// What its game says of it besides the board, such as backgammon's cube and score.
    #[getter]
    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let facts = self.ask(AnyPosition::facts)?;
        facts.map(|facts| py.import("json")?.call_method1("loads", (facts.to_string(),))).transpose()
    }

    /// The names of the legal moves or, if chance moves, of the rolls.
    fn legal_moves(&self) -> PyResult<Vec<String>> {
        self.ask(AnyPosition::legal_moves)
    }

    /// If chance moves, how likely each of the legal moves is.
    fn probabilities(&self) -> PyResult<Option<Vec<f64>>> {
        self.ask(AnyPosition::probabilities)
    }

    /// The state after the move of this name.
    #[pyo3(signature = (name, /))]
    fn play(&self, py: Python, name: &str) -> PyResult<State> {
        let mut position = self.position.clone();
        guarded(|| position.play(name).or_raise())?;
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
    fn board(&self) -> PyResult<Vec<Vec<Option<usize>>>> {
        let rows = self.ask(AnyPosition::view)?.map(|view| view.squares).unwrap_or_default();
        Ok(rows.iter().map(|row| row.iter().map(|piece| piece.map(|it| it.seat.index())).collect()).collect())
    }

    /// Each piece's place, seat and kind.
    fn pieces(&self) -> PyResult<Vec<(String, usize, String)>> {
        let Scene { tokens, spots, .. } = self.scene()?.unwrap_or_default();
        Ok(tokens.into_iter().map(|it| (spots[it.spot].name.clone(), it.seat.index(), it.kind)).collect())
    }

    /// The inputs of a network, as the side to move sees the state.
    fn encode<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let encoding = &self.rules().plugin.encoding;
        let mut dense = vec![0.0; self.game.get().shape()?[0]];
        for (index, value) in self.ask(|position| encoding.inputs(position))?.or_raise()?.0 {
            dense[index as usize] = value;
        }
        Ok(PyArray1::from_vec(py, dense))
    }

    /// The action index of each of the legal moves, in their order.
    fn legal_actions(&self) -> PyResult<Vec<usize>> {
        self.ask(|position| self.rules().plugin.encoding.actions(position))?.or_raise()
    }

    /// Whether each action index is legal.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; self.game.get().shape()?[1]];
        self.legal_actions()?.into_iter().for_each(|action| mask[action] = true);
        Ok(PyArray1::from_vec(py, mask))
    }

    fn __eq__(&self, other: &State) -> PyResult<bool> {
        Ok(self.rules() == other.rules()
            && self.position()? == other.position()?
            && self.over()? == other.over()?)
    }

    fn __hash__(&self) -> PyResult<u64> {
        Ok(hash(&self.position()?))
    }

    fn __str__(&self) -> PyResult<String> {
        self.ask(|position| plyforge_api::drawing::plain(self.rules(), position))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("{}.state({})", self.game.bind(py).repr()?, PyString::new(py, &self.position()?).repr()?))
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<Option<String>> {
        let Some(scene) = self.scene()? else { return Ok(None) };
        let status = self.ask(|position| plyforge_analysis::words::status(self.rules(), position))?;
        let scene = serde_json::json!(scene).to_string();
        py.import("plyforge._drawing")?.call_method1("draw", (scene, status))?.extract()
    }

    /// The state that began at `first` and has had these moves.
    #[new]
    fn new(game: Py<Game>, first: String, moves: Vec<String>) -> PyResult<State> {
        let position = guarded(|| PackedPosition { first, moves }.unpack(&game.get().any).or_raise())?;
        Ok(State { position, game })
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let PackedPosition { first, moves } = self.ask(PackedPosition::of)?;
        (&self.game, first, moves).into_pyobject(py)
    }
}
