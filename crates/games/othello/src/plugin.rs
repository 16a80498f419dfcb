//! What Othello brings to the commands.

use std::sync::Arc;

use plyforge_core::simd::Level;
use plyforge_core::{Result, Spec, shipped};
use plyforge_plugin::{AnyPlugin, Plugin};
use plyforge_selfplay::learn_patterns;

use crate::names::OPENINGS;
use crate::records::{GGF, PGN, TRANSCRIPT, WTHOR};
use crate::{Othello, solver};

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    open_on(spec, Level::chosen()?)
}

/// The same on a given vector path.
pub fn open_on(spec: &mut Spec, simd: Level) -> Result<AnyPlugin> {
    let game = Othello::from_spec(spec, simd)?;
    let plugin = Plugin {
        board_ui: Some(Arc::new(game.clone())),
        lines: Arc::new(game.clone()),
        formats: &[GGF, TRANSCRIPT, PGN],
        archives: &[WTHOR],
        conventions: crate::conventions::conventions(),
        book: game.is_standard().then_some(|| shipped!("learned/book.safetensors")),
        named_openings: if game.board.size == 8 { OPENINGS } else { &[] },
        best: |best| Ok(best.with_mistakes(best.solver_before(solver::new, best.selective_search()?)?)),
        lower_levels_evaluation: game.is_standard().then_some("patterns"),
        solver: solver::new,
        learn_patterns,
        ..Plugin::new(game)
    };
    Ok(plugin.into())
}
