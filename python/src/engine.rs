//! Our players, for Python to call from move to move.

use std::sync::{Arc, Mutex};

use plyforge_core::{InputError, cores};
use plyforge_search::{AnyPlayer, Request};
use pyo3::prelude::*;

use crate::callback::{Functions, callbacks};
use crate::errors::{OrRaise, guarded};
use crate::game::{Game, State};
use crate::lock::lock;
use crate::task::BackgroundTask;

/// A player of one game, which keeps its tables and its random numbers from move to move.
#[pyclass(frozen, module = "plyforge._native")]
pub struct Engine {
    player: Arc<Mutex<AnyPlayer>>,
    task: Arc<BackgroundTask>,
}

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python, game: &Game, spec: &str, functions: Functions, seed: u64) -> PyResult<Engine> {
        game.any.make_current(None);
        let task = Arc::<BackgroundTask>::default();
        let callbacks = callbacks(py, functions, &task)?;
        let build = || {
            let mut player = game.any.build(&callbacks.player(spec)?, cores())?;
            player.new_game(seed);
            Ok::<_, InputError>(player)
        };
        Ok(Engine { player: Arc::new(Mutex::new(guarded(|| py.detach(build).or_raise())?)), task })
    }

    /// One thread at a time may ask, and none may again after an exception.
    fn choose(&self, py: Python, state: &State) -> PyResult<String> {
        let (player, position, watch) =
            (self.player.clone(), state.position.clone(), self.task.watch.clone());
        let choose = move |_| Ok(lock(&player).choose(&position, &Request::watched(&watch))?.best);
        self.task.run(py, choose, |_| Ok(()))
    }
}
