//! What Connect Four brings to the commands.

use std::sync::Arc;

use plyforge_core::simd::Level;
use plyforge_core::{Result, Spec, shipped};
use plyforge_plugin::{AnyPlugin, Plugin};

use crate::opening_index::Openings;
use crate::{Board, ConnectFour, Variant, solver};

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    open_on(spec, Level::chosen()?)
}

/// The same on a given vector path.
pub fn open_on(spec: &mut Spec, simd: Level) -> Result<AnyPlugin> {
    Ok(match Variant::from_spec(spec, simd)? {
        Variant::Standard(game) => plugin(game),
        Variant::Small(game) => plugin(game),
        Variant::Large(game) => plugin(game),
    })
}

fn plugin<B: Board>(game: ConnectFour<B>) -> AnyPlugin {
    let plugin = Plugin {
        board_ui: Some(Arc::new(game.clone())),
        lines: Arc::new(game.clone()),
        book: B::IS_STANDARD.then_some(|| shipped!("learned/7x6-book.safetensors")),
        opening_index: Some(Arc::new(Openings::new(game.board))),
        best: |best| Ok(best.with_mistakes(best.solver_before(solver::new, best.guided_search()?)?)),
        solver: solver::new,
        ..Plugin::new(game)
    };
    plugin.into()
}
