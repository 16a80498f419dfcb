//! A subclass of `plyforge.Rules` as a game. `plyforge._adapter` is the other half.

mod board;
mod encoding;
mod game;
mod interpreter;
mod key;
mod notation;
mod state;

use std::sync::Arc;

use plyforge_core::{About, Encoding, InputError, Result, Seat, Spec};
use plyforge_plugin::{Interpreted, Plugin};
use plyforge_registry::AnyGame;
use plyforge_search::{AnyPosition, Playable, SharedEvaluation};
use pyo3::prelude::*;

use self::board::Cells;
use self::game::PythonGame;
pub use self::interpreter::stuck_threads;

/// What specs call the author's `evaluate`.
const EVALUATION: &str = "rules";

impl Playable for PythonGame {
    fn evaluation(&self, name: Option<&str>, _: &mut Spec) -> Result<SharedEvaluation<Self>> {
        match (name, self.has_evaluation()) {
            (None | Some(EVALUATION), true) => Ok(Arc::new(PythonGame::evaluate)),
            (None, false) => Ok(Arc::new(|_: &Self, _: &Self::State, _: Seat| 0.0)),
            (Some(name), has) => Err(InputError::unknown("evaluation", name, has.then_some(EVALUATION))),
        }
    }

    fn encoding(&self) -> Option<&dyn Encoding<Self>> {
        self.can_be_learned().then_some(self)
    }
}

/// The game of an `Adapter`. Specs can name it from now on.
pub fn register(adapter: &Bound<PyAny>) -> PyResult<AnyGame> {
    let text = |name: &str| adapter.getattr(name)?.extract::<String>();
    let game = PythonGame::new(adapter, plyforge_registry::free_name(&text("name")?))?;
    let position = format!("as in {}", adapter.getattr("start_text")?);
    // A description lasts as long as the program, and is a few words.
    let about = About {
        title: text("title")?.leak(),
        summary: text("summary")?.leak(),
        position: position.leak(),
        score: if game.largest_payoff.is_some() { "the payoff" } else { "1, 0 or -1" },
        evaluations: if game.has_evaluation() { &[(EVALUATION, "the class's own evaluate")] } else { &[] },
        ..About::named(game.spec.clone().leak())
    };
    let plugin = Plugin {
        board_ui: game.has_board.then(|| Arc::new(Cells(game.clone())) as _),
        interpreted: Some(Interpreted { fingerprint: text("fingerprint")?, hold: interpreter::hold }),
        ..Plugin::new(game)
    };
    Ok(AnyGame::provide(about, plugin.into()))
}

/// The `Adapter` of a game that is written in Python.
pub fn adapter_of<'a, 'py>(py: Python<'py>, game: &'a AnyGame) -> Option<&'a Bound<'py, PyAny>> {
    Some(game.plugin.start.typed::<PythonGame>().ok()?.game().adapter.bind(py))
}

/// The state as the rules of such a game have made it.
pub fn value_of(py: Python, position: &AnyPosition) -> Option<Py<PyAny>> {
    Some(position.typed::<PythonGame>().ok()?.state().value.clone_ref(py))
}
