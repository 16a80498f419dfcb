//! What draughts brings to the commands.

use std::sync::Arc;

use plyforge_core::simd::Level;
use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};
use plyforge_selfplay::learn_patterns;

use crate::Draughts;
use crate::pdn::PDN;

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    open_on(spec, Level::chosen()?)
}

/// The same on a given vector path.
pub fn open_on(spec: &mut Spec, simd: Level) -> Result<AnyPlugin> {
    let game = Draughts::from_spec(spec, simd)?;
    let plugin = Plugin {
        board_ui: Some(Arc::new(game.clone())),
        lines: Arc::new(game.clone()),
        formats: &[PDN],
        best: |best| Ok(best.with_mistakes(best.tables_before(Arc::new(best.game.clone()), best.search()?))),
        endgames: Some(Arc::new(game.clone())),
        learn_patterns,
        ..Plugin::new(game)
    };
    Ok(plugin.into())
}
