//! Python functions as players and evaluations.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use plyforge_core::{InputError, Result, Score, Seat};
use plyforge_plugin::{Callback, Chooser};
use plyforge_registry::{AnyGame, Callbacks};
use plyforge_search::AnyPosition;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use send_wrapper::SendWrapper;

use crate::errors::OrRaise;
use crate::finalization::call_or_park;
use crate::game::{Game, State};
use crate::lock::lock;
use crate::task::BackgroundTask;

/// For each spec that has a function, a `Callback` of `plyforge._callbacks`.
pub type Functions = BTreeMap<String, Py<PyAny>>;

pub fn callbacks(py: Python, functions: Functions, task: &Arc<BackgroundTask>) -> PyResult<Callbacks> {
    let callback = |(spec, callback): (String, Py<PyAny>)| {
        let fingerprint = callback.getattr(py, "fingerprint")?.extract(py)?;
        let inner = Inner { function: callback.getattr(py, "function")?, callback, task: task.clone() };
        Ok((spec, Arc::new(Function { fingerprint, inner: Arc::new(inner), game: Default::default() }) as _))
    };
    functions.into_iter().map(callback).collect::<PyResult<_>>().map(Callbacks)
}

#[derive(Debug)]
struct Inner {
    callback: Py<PyAny>,
    function: Py<PyAny>,
    task: Arc<BackgroundTask>,
}

/// The game of the states that a function is shown, made when it sees the first.
type LazyGame = Arc<OnceLock<Py<Game>>>;

#[derive(Debug)]
struct Function {
    fingerprint: String,
    inner: Arc<Inner>,
    game: LazyGame,
}

fn state(py: Python, game: &LazyGame, position: AnyPosition) -> PyResult<State> {
    let known = match game.get() {
        Some(known) => known,
        None => {
            let made = Py::new(py, Game { any: AnyGame::new(&position.game_spec()).or_raise()? })?;
            game.get_or_init(|| made)
        }
    };
    Ok(State { game: known.clone_ref(py), position })
}

/// What stands in for the exception on its way out of the native code.
fn failure() -> InputError {
    InputError::new("a Python function has failed")
}

impl Inner {
    fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        if self.task.has_failed() {
            return None;
        }
        Python::attach(|py| call(py).map_err(|exception| self.task.fail(exception)).ok())
    }
}

impl Callback for Function {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn begin(&self, seed: u64) -> Chooser {
        let (inner, game, mut chooser) = (self.inner.clone(), self.game.clone(), None::<Py<PyAny>>);
        Box::new(move |position| {
            let choose = |py: Python| {
                let chooser = match &chooser {
                    Some(chooser) => chooser,
                    None => chooser.insert(inner.callback.call_method1(py, "begin", (seed,))?),
                };
                let arguments = [state(py, &game, position)?.into_bound_py_any(py)?];
                call_or_park(chooser.bind(py), &arguments)?.extract()
            };
            inner.call(choose).ok_or_else(failure)
        })
    }

    fn evaluate(&self, position: AnyPosition, seat: Seat) -> f64 {
        let evaluate = |py: Python| {
            let state = state(py, &self.game, position)?;
            let arguments = [state.into_bound_py_any(py)?, seat.index().into_bound_py_any(py)?];
            let value = call_or_park(self.inner.function.bind(py), &arguments)?;
            match value.extract::<f64>() {
                Ok(number) if !number.is_nan() => {
                    Ok(number.clamp(-Score::LARGEST_ESTIMATE, Score::LARGEST_ESTIMATE))
                }
                _ => self.inner.callback.call_method1(py, "refuse", (value,)).map(|_| 0.0),
            }
        };
        self.inner.call(evaluate).unwrap_or(0.0)
    }

    fn run_search(&self, search: &mut dyn FnMut()) -> Result<()> {
        let in_python = &self.inner.task.in_python;
        // Python sets up and tears down a thread's state at each call, unless it is kept like this.
        let outcome = self.inner.call(|py| {
            let thread: u64 = py.import("threading")?.call_method0("get_ident")?.extract()?;
            lock(in_python).push(thread);
            // The search stays on this thread.
            let search = SendWrapper::new(search);
            py.detach(move || search.take()());
            lock(in_python).retain(|&other| other != thread);
            Ok(())
        });
        outcome.filter(|()| !self.inner.task.has_failed()).ok_or_else(failure)
    }
}
