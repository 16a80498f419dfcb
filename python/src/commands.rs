//! The commands, run for Python or for the terminal, and players that last from move to move.

use std::ffi::OsString;
use std::sync::{Arc, Mutex};

use plyforge_cli::{Caller, Message};
use plyforge_core::InputError;
use plyforge_engine::cluster::Site;
use plyforge_engine::{AnyPlayer, cores};
use plyforge_search::Request;
use pyo3::prelude::*;

use crate::cluster::connector;
use crate::errand::{Errand, lock};
use crate::errors::OrRaise;
use crate::game::Game;
use crate::guest::{Functions, guests};
use crate::state::State;

/// Runs the `plyforge` command in the terminal, and gives its exit status.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>, connect: Py<PyAny>) -> u8 {
    py.detach(|| plyforge_cli::main(words, Some(connector(connect, None))))
}

/// Runs a command. `hear` is given the kind and the text of each message, and now and then the progress.
#[pyfunction]
pub fn call(
    words: Vec<OsString>,
    functions: Functions,
    states: Option<Vec<Py<State>>>,
    results: Option<Vec<Vec<Vec<String>>>>,
    connect: Py<PyAny>,
    hear: &Bound<PyAny>,
) -> PyResult<()> {
    let (py, errand) = (hear.py(), Arc::<Errand>::default());
    let caller = Caller {
        watch: errand.watch.clone(),
        guests: guests(py, functions, &errand)?,
        positions: states.map(|states| states.iter().map(|state| state.get().position.clone()).collect()),
        results,
        connect: Some(connector(connect, Some(errand.clone()))),
        listener: None,
    };
    let work = move |listener| plyforge_cli::call(words, Caller { listener: Some(listener), ..caller });
    errand.run(py, work, |message| {
        let heard = match message {
            Some(Message::Answer(text)) => ("answer", text),
            Some(Message::Warning(text)) => ("warning", text),
            Some(Message::Remark(text)) => ("remark", text),
            None => ("progress", errand.watch.note()),
        };
        hear.call1(heard).map(drop)
    })
}

/// Does a task on a worker of a cluster.
#[pyfunction]
pub fn perform(py: Python, brief: Vec<u8>, part: Vec<u8>, functions: Functions) -> PyResult<Vec<u8>> {
    let errand = Arc::<Errand>::default();
    let (guests, watch) = (guests(py, functions, &errand)?, errand.watch.clone());
    errand.run(
        py,
        move |_| plyforge_cli::perform(&brief, &part, &Site { guests: &guests, watch: &watch }),
        |_| Ok(()),
    )
}

/// A player of one game, which keeps its tables and its random numbers from move to move.
#[pyclass(frozen, module = "plyforge._native")]
pub struct Engine {
    player: Arc<Mutex<AnyPlayer>>,
    errand: Arc<Errand>,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python, game: &Game, spec: &str, functions: Functions, seed: u64) -> PyResult<Engine> {
        let errand = Arc::<Errand>::default();
        let guests = guests(py, functions, &errand)?;
        let build = || {
            let mut player = game.any.build(&guests.player(spec)?, cores())?;
            player.new_game(seed);
            Ok::<_, InputError>(player)
        };
        Ok(Engine { player: Arc::new(Mutex::new(py.detach(build).or_raise()?)), errand })
    }

    /// One thread at a time may ask, and none may again after an exception.
    fn choose(&self, py: Python, state: &State) -> PyResult<String> {
        let (player, position, watch) =
            (self.player.clone(), state.position.clone(), self.errand.watch.clone());
        let choose = move |_| {
            let mut request = Request::default();
            request.watch = watch;
            Ok(lock(&player).choose(&position, &request)?.best)
        };
        self.errand.run(py, choose, |_| Ok(()))
    }
}
