//! A game's rules, and the numbers that a network sees.

use std::hash::{DefaultHasher, Hash, Hasher};

use plyforge_core::{InputError, Inputs, Position};
use plyforge_engine::{AnyGame, AnyPosition, PositionFile, catalogue};
use plyforge_search::net::encoding;
use plyforge_search::{GameVisitor, Playable};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyType};

use crate::batch::{Boards, Stepper};
use crate::errors::OrRaise;
use crate::state::State;

/// A game's [`Encoding`](plyforge_core::Encoding), without its types.
pub trait Numbers: Send + Sync {
    /// The numbers of inputs and of actions.
    fn shape(&self) -> Result<[usize; 2], InputError>;
    fn inputs(&self, position: &AnyPosition) -> Result<Inputs, InputError>;
    /// The action of each legal move.
    fn actions(&self, position: &AnyPosition) -> Result<Vec<usize>, InputError>;
    fn stepper(&self, size: usize, seed: u64) -> Result<Box<dyn Stepper>, InputError>;
}

fn typed<G: Playable>(position: &AnyPosition) -> Result<&Position<G>, InputError> {
    position.typed().ok_or_else(|| InputError::new("the state belongs to another game"))
}

impl<G: Playable> Numbers for G {
    fn shape(&self) -> Result<[usize; 2], InputError> {
        encoding(self).map(|encoding| [encoding.inputs(), encoding.actions()])
    }

    fn inputs(&self, position: &AnyPosition) -> Result<Inputs, InputError> {
        let mut inputs = Inputs::default();
        encoding(self)?.encode(typed::<G>(position)?.state(), &mut inputs);
        Ok(inputs)
    }

    fn actions(&self, position: &AnyPosition) -> Result<Vec<usize>, InputError> {
        let (encoding, position) = (encoding(self)?, typed::<G>(position)?);
        Ok(position.legal_moves().iter().map(|&mv| encoding.action(position.state(), mv)).collect())
    }

    fn stepper(&self, size: usize, seed: u64) -> Result<Box<dyn Stepper>, InputError> {
        Ok(Box::new(Boards::new(self, size, seed)?))
    }
}

struct Erase;

impl GameVisitor for Erase {
    type Output = Box<dyn Numbers>;

    fn visit<G: Playable>(self, game: G) -> Box<dyn Numbers> {
        Box::new(game)
    }
}

/// The rules that a spec such as "othello:size=6" names.
#[pyclass(frozen, module = "plyforge")]
pub struct Game {
    pub any: AnyGame,
    pub numbers: Box<dyn Numbers>,
    /// In one spelling.
    pub spec: String,
}

impl Game {
    pub fn of(any: AnyGame) -> PyResult<Game> {
        Ok(Game {
            numbers: catalogue::visit(any.spec(), Erase).or_raise()?,
            spec: any.spec().to_owned(),
            any,
        })
    }

    /// A game, or the one that a spec names.
    pub fn given(game: &Bound<PyAny>) -> PyResult<Py<Game>> {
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
        Game::of(AnyGame::new(spec).or_raise()?)
    }

    /// Its name, with the options that differ from their defaults.
    #[getter]
    fn spec(&self) -> &str {
        &self.spec
    }

    /// What the player in each seat is called.
    #[getter]
    fn seats(&self) -> Vec<String> {
        self.any.seat_names()
    }

    /// The length of a state's encoding.
    #[getter]
    fn inputs(&self) -> PyResult<usize> {
        Ok(self.numbers.shape().or_raise()?[0])
    }

    /// The number of action indices.
    #[getter]
    fn actions(&self) -> PyResult<usize> {
        Ok(self.numbers.shape().or_raise()?[1])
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
        self.spec == other.spec
    }

    fn __hash__(&self) -> u64 {
        hash(&self.spec)
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!("Game({})", PyString::new(py, &self.spec).repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (&str,)) {
        (py.get_type::<Game>(), (&self.spec,))
    }
}

pub fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
