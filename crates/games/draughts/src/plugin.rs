//! What draughts brings to the commands.

use std::sync::Arc;

use plyforge_core::simd::Level;
use plyforge_core::{Result, Spec};
use plyforge_plugin::{AnyPlugin, Plugin};
use plyforge_selfplay::learn_patterns;

use crate::Draughts;
use crate::endgames::EndgameTables;
use crate::evaluation::learn_nnue;
use crate::pdn::PDN;

/// The game that a spec's options describe.
pub fn open(spec: &mut Spec) -> Result<AnyPlugin> {
    open_on(spec, Level::chosen()?)
}

/// The same on a given vector path.
pub fn open_on(spec: &mut Spec, simd: Level) -> Result<AnyPlugin> {
    let game = Draughts::from_spec(spec, simd)?;
    let tables = Arc::new(EndgameTables::new(&game));
    let plugin = Plugin {
        board_ui: Some(Arc::new(game.clone())),
        lines: Arc::new(game.clone()),
        formats: &[PDN],
        conventions: crate::conventions::conventions(),
        best: |best| {
            Ok(best
                .with_mistakes(best.tables_before(Arc::new(EndgameTables::new(best.game)), best.search()?)))
        },
        endgames: Some(tables.clone()),
        tablebase: Some(tables),
        lower_levels_evaluation: Some("patterns"),
        learn_patterns,
        learn_nnue,
        ..Plugin::new(game)
    };
    Ok(plugin.into())
}
